import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { checkedBranch, type GitService } from '../../git/git-service';
import { branchNameFor, idInBranch } from '../../model/branch-name';
import { BoardError } from '../../model/errors';
import { mergeTask } from '../../model/merge/task';
import type { Stage } from '../../model/stages';
import type { Task } from '../../model/task';
import { readTask } from '../../model/task-read';
import type { Transaction } from '../../store/transaction';
import type { BoardRepository } from '../../store/versions/board-repository';
import { carriedAt, rememberCarried, savedText, withSetAside, writeBoardFile } from '../../store/versions/carried';
import { type Context, defineCommand, optional, taskRef } from '../command';
import { placeTasks } from '../placement';
import { toTaskEdit } from '../task-fields';
import { commitBoard, commitOrWarn } from './commit';
import { addWorktree, findTaskInGit, stageOfKind, switchArguments, type TaskInGit } from './task-branch';

export interface Started {
  id: string;
  branch: string;
  /** The folder to work in, when it is not the one that the board is in. */
  worktree: string | null;
  resumed: boolean;
}

/** Beside the main checkout, where no build tool or search of the project looks. */
function worktreeFolder({ git, task }: TaskInGit): string {
  const { commonDir } = git.repository;
  const main = basename(commonDir) === '.git' ? dirname(commonDir) : git.root;
  const wanted = join(`${main}.worktrees`, idInBranch(task.id));
  let folder = wanted;
  for (let copy = 2; existsSync(folder); copy++) folder = `${wanted}-${copy}`;
  return folder;
}

async function switchTo({ git, branch, base }: TaskInGit, name: string): Promise<GitService> {
  git.requireNoOperation();
  if (!(await git.currentBranch()) && !(await git.ask('for-each-ref', '--count=1', '--contains=HEAD'))) {
    throw new BoardError(
      'git',
      'HEAD is detached with commits that no branch has, and switching would leave them behind. Keep them with "git switch -c NAME", or start in a worktree.',
    );
  }
  if (branch) await git.release(name);
  await git.run(
    branch ? switchArguments(branch) : ['switch', '--no-overwrite-ignore', '--no-track', '--create', name, base.ref],
  );
  return git;
}

/** The task as the user sees it, with whatever the branch or the base has changed in it too. */
async function textForBranch(
  board: BoardRepository,
  { task, branch, base }: TaskInGit,
  text: string,
  open: BoardRepository | undefined,
): Promise<string> {
  const target = (branch ?? base).commit;
  const [committed, ancestor] = await board.textsAt(task.path, [
    target,
    await board.git.ask('merge-base', 'HEAD', target),
  ]);
  const there = open ? await savedText(open, task.path) : committed;
  if (there === undefined) return text;
  const carried = carriedAt(board, task.path);
  const common = (branch && carried?.branch === branch.name ? carried.text : undefined) ?? ancestor;
  if (common === undefined) {
    if (readTask(task.path, there).title === task.title) return branch ? there : text;
    throw new BoardError(
      'git',
      `${(branch ?? base).name} has another task with the id ${task.id}. Commit yours, merge, and run "agent-board resolve".`,
    );
  }
  const merged = mergeTask(common, text, there, ({ field }) =>
    !branch ? 'ours' : field === 'stage' ? 'theirs' : undefined,
  );
  if (merged.conflicts.length === 0) return merged.text;
  throw new BoardError(
    'git',
    `${task.id} has another ${merged.conflicts.map(({ field }) => field).join(' and ')} here than on ${branch?.name}. Make them agree, then start again.`,
  );
}

/** Opens the branch with the task in it. Gives the checkout where it is. */
export async function openBranch(found: TaskInGit, name: string, inWorktree: boolean): Promise<GitService> {
  const { git, task, boardRepository: board, branch } = found;
  const open = branch && !branch.remote ? await git.checkoutOf(name) : undefined;
  if (open?.root === git.root) {
    if (inWorktree)
      throw new BoardError(
        'git',
        `${name} is open in this checkout. Switch to another branch to move it to a worktree.`,
      );
    return git;
  }
  const checkOut = async (): Promise<GitService> =>
    open ?? (inWorktree ? addWorktree(found, name, worktreeFolder(found)) : switchTo(found, name));
  const text = board && (await savedText(board, task.path));
  if (!board || text === undefined) return checkOut();

  const forBranch = await textForBranch(board, found, text, open && board.in(open));
  const carry = async (): Promise<GitService> => {
    const checkout = await checkOut();
    await writeBoardFile(board.in(checkout), task.path, forBranch);
    return checkout;
  };
  const isUncommitted = (await git.status(board.gitPath(task.path))).length > 0;
  const staysHere = inWorktree || open !== undefined;
  const checkout = await (isUncommitted && !staysHere ? withSetAside(board, task.path, text, carry) : carry());
  if (isUncommitted && staysHere) rememberCarried(board, task.path, { branch: name, text });
  else if (!branch) rememberCarried(board, task.path, undefined);
  return checkout;
}

/** Assigns the task if nobody has it, and moves it to `stage` or else to an active one. */
export function markStarted(transaction: Transaction, path: string, user: string | undefined, stage?: Stage): void {
  const { board } = transaction;
  const task = board.at(path) as Task;
  const target = stage ?? (board.stageOf(task).kind === 'active' ? undefined : stageOfKind(board, 'active'));
  if (user && task.assignees.length === 0)
    transaction.edit(task, toTaskEdit(transaction, task, { assignee: [user.replaceAll(',', '')] }));
  if (target) placeTasks(transaction, [task], target);
}

export function requireStartable({ board, task }: TaskInGit): void {
  if (task.archived) throw new BoardError('invalid', `${task.id} is in the archive. Restore it first.`);
  if (board.fileOf(task).unreadable)
    throw new BoardError('unreadable', `${task.path}:${task.problems[0]?.line}: ${task.problems[0]?.message}`);
}

async function startTask(context: Context, found: TaskInGit, inWorktree: boolean): Promise<Started> {
  const { board, task, git, branch, boardRepository } = found;
  requireStartable(found);
  const name = checkedBranch(branch?.name ?? branchNameFor(board.settings.git.branch, task));
  const checkout = await openBranch(found, name, inWorktree);
  const there = boardRepository?.in(checkout);
  const user = await git.ask('config', 'user.name');
  await (there?.store ?? context.store).change((transaction) => markStarted(transaction, task.path, user));
  // The commit is what lets other branches and, once pushed, other people see that the task is taken.
  if (there) await commitOrWarn(context, () => commitBoard(there, { paths: [task.path] }));
  return {
    id: task.id,
    branch: name,
    worktree: checkout.root === context.store.location.repository?.root ? null : checkout.root,
    resumed: branch !== undefined,
  };
}

export const start = defineCommand({
  summary: "Create or resume a task's branch, and move the task to the first active stage",
  effect: 'execute',
  input: {
    id: taskRef(),
    worktree: optional(z.boolean(), 'Work in a linked worktree and leave this checkout as it is'),
  },
  cli: { positional: ['id'], examples: ['start TASK-1', 'start 2 --worktree'] },
  async run({ id, worktree = false }, context): Promise<Started> {
    return context.store.inGitTurn(async () => startTask(context, await findTaskInGit(context, id), worktree));
  },
});
