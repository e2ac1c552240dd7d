import { labelOf } from '../../git/refs';
import type { Board } from '../../model/board';
import { branchMatcher } from '../../model/branch-name';
import { findStage, isFinished, type Stage, stageIdFor, stageNamed } from '../../model/stages';
import { isArchived, type Task } from '../../model/task';
import { STAGE_KINDS } from '../../model/vocabulary';
import type { BranchScan, BranchTask, DiffStat, ScannedBranch } from './branch-scan';

export interface TaskBranch extends DiffStat {
  name: string;
  ahead: number;
  behind: number;
  isCurrent: boolean;
  isLocal: boolean;
  isMerged: boolean;
}

export interface Elsewhere {
  id: string;
  title: string;
  /** The stage's name there. */
  stage: string;
  branch: string;
}

/** What the branches say about a board's tasks. Keys are tasks' paths. */
export interface BranchStatus {
  branches: Record<string, TaskBranch>;
  /** Tasks that are further along on an unmerged branch. */
  advanced: Record<string, Elsewhere>;
  /** Tasks that only another branch has. */
  onlyElsewhere: Elsewhere[];
}

export const taskOfBranch = (board: Board): ((branch: string) => Task | undefined) =>
  branchMatcher(board.settings.git.branch, board.tasks, (id) => board.find(id));

function isMerged(board: Board, task: Task, branch: ScannedBranch): boolean {
  if (branch.ahead > 0) return branch.tasks.some(({ path, hasLanded }) => hasLanded && path === task.path);
  const { kind } = board.stageOf(task);
  return !branch.isOnMainLine || kind === 'review' || isFinished(kind);
}

/** `belongs` says whether a task's code goes in the scanned repository. */
export function addBranchStatus(
  status: BranchStatus,
  board: Board,
  scan: BranchScan,
  belongs: (task: Task) => boolean,
): void {
  const taskOf = taskOfBranch(board);
  const stageThere = ({ stage }: BranchTask): Stage =>
    stage === undefined
      ? (board.settings.stages[0] as Stage)
      : (findStage(board.stages, stage) ?? stageNamed(stageIdFor(stage), stage));
  const progress = (stage: Stage): number =>
    STAGE_KINDS.indexOf(stage.kind) * 1000 + (stage.kind === 'backlog' ? 0 : board.stages.indexOf(stage));
  const furthest = new Map<string, number>();
  const listed = new Set<string>();

  for (const branch of scan.branches.toSorted(
    (a, b) => Number(b.isCurrent) - Number(a.isCurrent) || Number(!b.remote) - Number(!a.remote),
  )) {
    const own = taskOf(branch.name);
    const merged = own !== undefined && isMerged(board, own, branch);
    if (own && belongs(own)) {
      const { ahead, behind, isCurrent, stat } = branch;
      status.branches[own.path] ??= {
        name: labelOf(branch),
        ahead,
        behind,
        isCurrent,
        isLocal: !branch.remote,
        isMerged: merged,
        ...stat,
      };
    }
    for (const there of merged || branch.name === scan.current ? [] : branch.tasks) {
      if (there.hasLanded) continue;
      const stage = stageThere(there);
      const elsewhere = { id: there.id, title: there.title, stage: stage.name, branch: labelOf(branch) };
      const here = board.find(there.id);
      // Another clone may have given the same id to another task.
      if (!here || (there.isNew && here.title !== there.title && here !== own)) {
        if (!isArchived(there.path) && listed.size < listed.add(`${there.id} ${there.title}`).size)
          status.onlyElsewhere.push(elsewhere);
      } else if (progress(stage) > (furthest.get(here.path) ?? progress(board.stageOf(here)))) {
        furthest.set(here.path, progress(stage));
        status.advanced[here.path] = elsewhere;
      }
    }
  }
}
