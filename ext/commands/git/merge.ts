import { gitFailure } from '../../git/failures';
import type { GitService } from '../../git/git-service';
import { type Branch, labelOf } from '../../git/refs';
import { BoardError, messageOf } from '../../model/errors';
import { mergeTask, type Pick } from '../../model/merge/task';
import { withoutControls } from '../../model/plan/wording';
import type { Task } from '../../model/task';
import { readTask } from '../../model/task-read';
import { RunStates } from '../../store/run-states';
import type { BoardRepository } from '../../store/versions/board-repository';
import { carriedAt, rememberCarried, savedText, withSetAside, writeBoardFile } from '../../store/versions/carried';
import { type Context, defineCommand, taskRef } from '../command';
import { commitBoard, commitOrWarn } from './commit';
import { resolveBoard } from './resolve';
import {
  doneStage,
  findTaskInGit,
  moveTask,
  requireBranch,
  requireNoRun,
  switchArguments,
  type TaskInGit,
} from './task-branch';

/** The task goes to done whichever stage each side had it in. */
const ignoringStage: Pick = ({ field }) => (field === 'stage' ? 'theirs' : undefined);

/** The checkout that has the base open: this one if no other has. */
async function checkOutBase(
  context: Context,
  { git, base, boardRepository, task }: TaskInGit,
  branch: Branch,
): Promise<GitService> {
  const own = await git.checkoutOf(branch.name);
  // What was ticked or typed on the branch belongs to the merge.
  if (own && boardRepository) {
    const there = boardRepository.in(own);
    await savedText(there, task.path);
    await commitBoard(there, { paths: [task.path] });
  }
  if (own && (await own.status()).length > 0)
    context.warn?.(`The uncommitted files in ${own.root} are not part of the merge.`);
  const open = await git.checkoutOf(base.name);
  (open ?? git).requireNoOperation();
  if (!open) await git.run(switchArguments(base));
  return open ?? git;
}

/** Git may then see no conflict, yet give an edit to the wrong task or leave two with one id. */
async function mayMixUpTasks(board: BoardRepository, { ref }: Branch): Promise<boolean> {
  const statusesIn = async (range: string): Promise<Map<string, string>> => {
    const changes = await board.git.changes([range], board.folder);
    return new Map(changes.filter(({ path }) => board.isTask(path)).map(({ path, status }) => [path, status]));
  };
  const [ours, theirs] = await Promise.all([statusesIn(`${ref}...HEAD`), statusesIn(`HEAD...${ref}`)]);
  const adding = [ours, theirs].filter((side) => [...side.values()].includes('A'));
  const shared = [...ours.keys()].filter((path) => theirs.has(path));
  return (
    adding.length > 1 || shared.some((path) => adding.length > 0 || [ours.get(path), theirs.get(path)].includes('D'))
  );
}

/** Gives the task's path afterwards, since it may have had to take another id. */
async function mergeBranch(
  git: GitService,
  board: BoardRepository | undefined,
  branch: Branch,
  task: Task,
  mayStop: boolean,
): Promise<string> {
  const message = withoutControls(`Merge ${task.id}: ${task.title}`);
  const { exitCode, stdout, stderr } = await git.try([
    'merge',
    '--no-ff',
    board && (await mayMixUpTasks(board, branch)) ? '--no-commit' : '--commit',
    '--no-squash',
    '--no-edit',
    '--no-autostash',
    '--no-overwrite-ignore',
    `--message=${message}`,
    branch.ref,
  ]);
  if (git.operation !== 'merge') {
    if (exitCode === 0) return task.path;
    throw gitFailure('merge', `${stdout}\n${stderr}`);
  }
  try {
    const resolution = board && (await resolveBoard(board, (path) => (path === task.path ? ignoringStage : undefined)));
    const conflicted = (await git.status()).filter(({ code }) => /U|AA|DD/.test(code)).map(({ path }) => path);
    if (conflicted.length > 0) {
      const next = mayStop
        ? 'Resolve them, commit, and merge the task again.'
        : `Nothing was merged, because ${task.id} has uncommitted changes here. Commit the board and merge again.`;
      throw new BoardError('conflict', `${labelOf(branch)} conflicts in ${conflicted.join(', ')}. ${next}`);
    }
    await git.run(['commit', '--no-edit', '--cleanup=strip']);
    return resolution?.renumbered.find(({ from, side }) => from === task.id && side === 'theirs')?.path ?? task.path;
  } catch (error) {
    if (!(mayStop && error instanceof BoardError && error.code === 'conflict')) await git.run(['merge', '--abort']);
    throw error;
  }
}

/** Merges, and lays the checkout's uncommitted copy of the task over the result, field by field. */
async function mergeAndReconcile(board: BoardRepository, branch: Branch, task: Task): Promise<string> {
  const { git } = board;
  const text = await savedText(board, task.path);
  if (text === undefined || (await git.status(board.gitPath(task.path))).length === 0)
    return mergeBranch(git, board, branch, task, true);

  const [committed, onBranch = text] = await board.textsAt(task.path, ['HEAD', branch.ref]);
  const carried = carriedAt(board, task.path);
  const ancestor = carried?.branch === branch.name ? carried.text : committed;
  if (ancestor === undefined && readTask(task.path, onBranch).title !== readTask(task.path, text).title) {
    throw new BoardError(
      'git',
      `${labelOf(branch)} has another task with the id ${task.id}. Commit the board and merge again, and one of the two gets a new id.`,
    );
  }
  // With nothing known to be common, every field in which the copies differ is a conflict.
  const common = ancestor ?? '---\nid:\n---\n';
  const { conflicts } = mergeTask(common, text, onBranch, ignoringStage);
  if (conflicts.length > 0) {
    throw new BoardError(
      'conflict',
      `Your uncommitted ${task.id} has another ${conflicts.map(({ field }) => field).join(' and ')} than ${labelOf(branch)}. Make them agree, or commit the board and merge again to pick.`,
    );
  }
  return withSetAside(board, task.path, text, async () => {
    const path = await mergeBranch(git, board, branch, task, false);
    // Against the branch it merged cleanly, so what is left is the base's own, which the user's copy already follows.
    const merged = (await savedText(board, path)) ?? text;
    await writeBoardFile(
      board,
      path,
      mergeTask(common, text, merged, (conflict) => ignoringStage(conflict) ?? 'ours').text,
    );
    return path;
  });
}

interface Merged {
  id: string;
  branch: string;
  base: string;
}

async function mergeIntoBase(context: Context, id: string): Promise<Merged> {
  const found = await findTaskInGit(context, id);
  const { task, base } = found;
  requireNoRun(context, task);
  const [branch, done] = [requireBranch(found), doneStage(found.board)];
  const checkout = await checkOutBase(context, found, branch);
  const board = found.boardRepository?.in(checkout);
  const path = board
    ? await mergeAndReconcile(board, branch, task)
    : await mergeBranch(checkout, undefined, branch, task, true);
  const moved = await moveTask(board?.store ?? context.store, { path, id: task.id }, done);
  if (board) {
    rememberCarried(board, task.path, undefined);
    await commitOrWarn(context, () => commitBoard(board, { paths: [moved.path] }));
  }
  new RunStates(context.store.location).forget(task.id);
  return { id: moved.id, branch: labelOf(branch), base: base.name };
}

export const merge = defineCommand({
  summary: "Merge a task's branch into the base here, and move the task to done",
  effect: 'execute',
  input: { id: taskRef() },
  cli: { positional: ['id'], examples: ['merge TASK-1'] },
  async run({ id }, context): Promise<Merged> {
    const merged = await context.store.inGitTurn(() => mergeIntoBase(context, id));
    if (context.background) {
      const { continueQueue } = await import('../runs/queue');
      continueQueue(context, merged.id).catch((error: unknown) => context.warn?.(messageOf(error)));
    }
    return merged;
  },
});
