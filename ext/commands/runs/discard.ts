import * as z from 'zod/mini';
import { BoardError } from '../../model/errors';
import { runFolder } from '../../store/claims';
import { withLock } from '../../store/lock';
import { RunStates } from '../../store/run-states';
import { rememberCarried, writeBoardFile } from '../../store/versions/carried';
import { type Context, defineCommand, optional, taskRef } from '../command';
import { removeBranch } from '../git/cleanup';
import { alreadyRunning, boardWith, findTaskInGit, requireBranch, type TaskInGit } from '../git/task-branch';
import { RunCheckout } from './run-checkout';
import { saveInterrupted } from './run-task';

interface Discarded {
  id: string;
  branch: string;
  commit: string;
}

/** A task that only its branch has is kept on the user's board. */
async function removeWork(context: Context, found: TaskInGit, isForced = false): Promise<Discarded> {
  const { path } = found.task;
  const { name, commit, remote } = requireBranch(found);
  if (remote) throw new BoardError('git', `${name} is only on ${remote}, and nothing is removed there.`);
  const board = found.boardRepository;
  const [onlyThere] = board && !context.store.readFile(path) ? await board.textsAt(path, [commit]) : [];
  await removeBranch(found, isForced ? [] : await (await RunCheckout.existing(context, found))?.changes.all());
  if (board && onlyThere !== undefined) await writeBoardFile(board, path, onlyThere);
  if (board) rememberCarried(board, path, undefined);
  return { id: found.task.id, branch: name, commit };
}

export const discard = defineCommand({
  summary:
    "Delete a task's branch and worktree without merging. The task stays, and the commit is named so that it can be brought back",
  effect: 'execute',
  input: {
    id: taskRef(),
    force: optional(z.boolean(), "Also delete the worktree's uncommitted files, which cannot be brought back"),
  },
  cli: { positional: ['id'], examples: ['discard TASK-1'] },
  async run({ id: ref, force }, context): Promise<Discarded> {
    const { store } = context;
    const board = await boardWith(store, ref);
    const { id, path } = board.resolve(ref);
    const states = new RunStates(store.location);
    const claimed = async (): Promise<Discarded> => {
      await saveInterrupted(context, states.of(id));
      const discarded = await store.inGitTurn(async () =>
        removeWork(context, await findTaskInGit(context, path, board), force),
      );
      states.forget(id);
      return discarded;
    };
    return withLock(runFolder(store.location, id), claimed, alreadyRunning(id));
  },
});
