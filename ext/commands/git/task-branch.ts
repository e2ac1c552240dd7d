import { GitService } from '../../git/git-service';
import type { Branch, Refs } from '../../git/refs';
import { Board } from '../../model/board';
import { BoardError } from '../../model/errors';
import { idKey } from '../../model/ids';
import type { Stage } from '../../model/stages';
import type { Task } from '../../model/task';
import type { StageKind } from '../../model/vocabulary';
import { runFolder } from '../../store/claims';
import { isLocked } from '../../store/lock';
import type { MarkdownStateManager } from '../../store/markdown-state-manager';
import { BoardRepository } from '../../store/versions/board-repository';
import { scanBranches } from '../../store/versions/branch-scan';
import { taskOfBranch } from '../../store/versions/branch-status';
import { Workspaces } from '../../store/workspaces';
import type { Context } from '../command';
import { placeTasks } from '../placement';

/** A task and the repository that its code goes in. */
export interface TaskInGit {
  board: Board;
  task: Task;
  git: GitService;
  /** Absent when the code goes in another repository than the board's, or git ignores the board. */
  boardRepository: BoardRepository | undefined;
  refs: Refs;
  base: Branch;
  /** The local one if there is one, else a fetched one. */
  branch: Branch | undefined;
}

/** The board, with the task added if only another branch has it, as when it was started before it was ever committed. */
export async function boardWith(store: MarkdownStateManager, ref: string): Promise<Board> {
  const board = await store.read();
  if (board.at(ref) ?? board.find(ref) ?? !store.location.repository) return board;
  const repository = new BoardRepository(store);
  const { branches } = await scanBranches(repository.git, store.location, board.settings.git.base, repository);
  const there = branches
    .flatMap(({ tasks }) => tasks)
    .find(({ id, path }) => path === ref || [idKey(ref), board.idSeries + idKey(ref)].includes(idKey(id)));
  const version =
    there &&
    repository.version(repository.gitPath(there.path), (await repository.git.blobs([there.blob])).get(there.blob));
  if (!version) return board;
  const extended = new Board(board.settings, [...board.files, version.file]);
  const taskOf = taskOfBranch(extended);
  return branches.some(({ name }) => taskOf(name)?.path === version.file.path) ? extended : board;
}

export async function findTaskInGit({ store, hostFolders }: Context, ref: string, known?: Board): Promise<TaskInGit> {
  const board = known ?? (await boardWith(store, ref));
  const task = board.resolve(ref);
  const workspace = task.workspace
    ? new Workspaces(store.location, board, hostFolders).resolve(task.workspace)
    : undefined;
  const home = !workspace || workspace.isCurrent ? new BoardRepository(store) : undefined;
  const git = home?.git ?? GitService.at(workspace?.root as string);
  const [refs, isPrivate] = await Promise.all([git.refs(), home && git.isIgnored(home.gitPath(task.path))]);
  const boardRepository = isPrivate ? undefined : home;
  const configured = board.settings.git.base;
  const base = refs.base(home || refs.findBase(configured).length > 0 ? configured : null);
  const taskOf = taskOfBranch(board);
  const own = refs.branches.filter(({ name }) => name !== base.name && taskOf(name) === task);
  const branch = own.find(({ isCurrent }) => isCurrent) ?? own.find(({ remote }) => !remote) ?? own[0];
  return { board, task, git, boardRepository, refs, base, branch };
}

export function requireBranch({ task, branch }: TaskInGit): Branch {
  if (branch) return branch;
  throw new BoardError('git', `${task.id} has no branch. Create one with "agent-board start ${task.id}".`);
}

/** The first stage of the first of these kinds that the board has. */
export function stageOfKind(board: Board, ...kinds: StageKind[]): Stage | undefined {
  const stages = [...board.settings.stages, ...board.stages];
  return kinds.map((kind) => stages.find((stage) => stage.kind === kind)).find(Boolean);
}

export function doneStage(board: Board, ...earlier: StageKind[]): Stage {
  const stage = stageOfKind(board, ...earlier, 'done');
  if (!stage)
    throw new BoardError('invalid', 'The board has no stage of the kind "done". Give one "kind: done" in board.yaml.');
  return stage;
}

/** Arguments for `switch` that open a branch, making a local one for one that is only fetched. */
export const switchArguments = ({ name, ref, remote }: Branch): string[] => [
  'switch',
  '--no-overwrite-ignore',
  ...(remote ? ['--create', name, '--track', ref] : [name]),
];

/** Opens the task's branch in a new worktree at `folder`. */
export async function addWorktree({ git, branch, base }: TaskInGit, name: string, folder: string): Promise<GitService> {
  if (branch) await git.release(name);
  const target = !branch
    ? ['--no-track', '-b', name, folder, base.ref]
    : branch.remote
      ? ['--track', '-b', name, folder, branch.ref]
      : [folder, name];
  await git.run(['worktree', 'add', ...target]);
  return GitService.at(folder);
}

/** Finds the task by its path, or by its id where a branch has moved the file. Gives it as it was found. */
export async function moveTask(
  store: MarkdownStateManager,
  { path, id }: Pick<Task, 'path' | 'id'>,
  stage: Stage,
): Promise<Task> {
  const { result } = await store.change((transaction) => {
    const task = transaction.board.at(path) ?? transaction.board.resolve(id);
    placeTasks(transaction, [task], stage);
    return task;
  });
  return result;
}

export const alreadyRunning = (id: string): BoardError =>
  new BoardError('locked', `An agent is already running ${id}. Wait for it, or stop it with "agent-board stop ${id}".`);

export function requireNoRun({ store }: Context, { id }: Task): void {
  if (isLocked(runFolder(store.location, id))) throw alreadyRunning(id);
}
