import { GitService } from '../../git/git-service';
import { COMMIT_FORMAT, type CommitInfo, parseCommitInfo, splitOutput } from '../../git/raw';
import { labelOf } from '../../git/refs';
import type { Board } from '../../model/board';
import type { Criterion } from '../../model/body';
import type { Task } from '../../model/task';
import { BoardRepository } from '../../store/versions/board-repository';
import { scanBranches } from '../../store/versions/branch-scan';
import { addBranchStatus, type BranchStatus } from '../../store/versions/branch-status';
import { Workspaces } from '../../store/workspaces';
import { type Context, defineCommand, taskRef } from '../command';
import { readBody } from '../show';
import { findTaskInGit, requireBranch } from './task-branch';

/** The other repository that each task's code goes in, by the task's `workspace`. */
export function codeRepositories({ store, hostFolders }: Context, board: Board): Map<string, string> {
  const roots = new Map<string, string>();
  const names = new Set(board.tasks.flatMap(({ workspace }) => workspace ?? []));
  const workspaces = names.size > 0 ? new Workspaces(store.location, board, hostFolders) : undefined;
  for (const name of names) {
    try {
      const workspace = workspaces?.resolve(name);
      if (workspace && !workspace.isCurrent) roots.set(name, workspace.root);
    } catch {
      // Starting such a task says what is wrong.
    }
  }
  return roots;
}

export async function readBranchStatus(context: Context, board: Board): Promise<BranchStatus> {
  const { store } = context;
  const status: BranchStatus = { branches: {}, advanced: {}, onlyElsewhere: [] };
  const roots = codeRepositories(context, board);
  const rootOf = ({ workspace }: Task): string | undefined => roots.get(workspace ?? '');
  for (const root of new Set(roots.values())) {
    addBranchStatus(
      status,
      board,
      await scanBranches(GitService.at(root), store.location, null),
      (task) => rootOf(task) === root,
    );
  }
  if (!store.location.repository) return status;
  const repository = new BoardRepository(store);
  const scan = await scanBranches(repository.git, store.location, board.settings.git.base, repository);
  addBranchStatus(status, board, scan, (task) => rootOf(task) === undefined);
  return status;
}

export const branches = defineCommand({
  summary: 'Show what is under way on task branches and on other branches, local and fetched',
  effect: 'read',
  input: {},
  cli: { examples: ['branches'] },
  async run(_, context) {
    const board = await context.store.read();
    const { branches: own, advanced, onlyElsewhere } = await readBranchStatus(context, board);
    const tasks = board.sort(board.tasks.filter(({ path }) => own[path] ?? advanced[path]));
    return {
      tasks: tasks.map(({ id, title, stage, path }) => ({
        id,
        title,
        stage,
        branch: own[path] ?? null,
        advanced: advanced[path] ?? null,
      })),
      onlyElsewhere,
    };
  },
});

export const branchNames = defineCommand({
  summary: 'The names of local and fetched branches, the base first',
  effect: 'read',
  input: {},
  async run(_, { store }): Promise<string[]> {
    const refs = await new BoardRepository(store).git.refs();
    return [...new Set([...refs.findBase(store.settings.read().git.base), ...refs.branches].map(labelOf))];
  },
});

export interface BranchWork {
  /** The repository that the commits are in. */
  root: string;
  worktree: string | null;
  fork: string;
  tip: string;
  commits: CommitInfo[];
  files: { path: string; status: string }[];
  /** As the branch has them. */
  criteria: Criterion[];
}

const RECENT_COMMITS = 20;

export const branchWork = defineCommand({
  summary: "The recent commits and changed files on a task's branch",
  effect: 'read',
  input: { id: taskRef() },
  async run({ id }, context): Promise<BranchWork> {
    const found = await findTaskInGit(context, id);
    const { git, refs, base, task, boardRepository } = found;
    const { commit: tip, name } = requireBranch(found);
    const fork = (await git.run(['merge-base', tip, ...refs.named(base.name).map(({ commit }) => commit)])).trim();
    const [log, changes, open, [text = ''] = []] = await Promise.all([
      git.run(['log', `--max-count=${RECENT_COMMITS}`, '-z', COMMIT_FORMAT, `${fork}..${tip}`]),
      git.changes([fork, tip]),
      git.checkoutOf(name),
      boardRepository?.textsAt(task.path, [tip]),
    ]);
    const commits = splitOutput(log, '\0').map(parseCommitInfo);
    const isElsewhere = open && open.root !== context.store.location.repository?.root;
    return {
      root: git.root,
      worktree: isElsewhere ? open.root : null,
      fork,
      tip,
      commits,
      files: changes.map(({ path, status }) => ({ path, status })),
      criteria: readBody(text).criteria,
    };
  },
});
