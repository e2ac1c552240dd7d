import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { literal } from '../../git/raw';
import { Board } from '../../model/board';
import { BoardError, messageOf } from '../../model/errors';
import { readJson, writeAtomically } from '../files';
import { nameFor } from '../location';
import type { BoardRepository } from './board-repository';

interface Carried {
  branch: string;
  text: string;
}

const recordFile = (board: BoardRepository, path: string): string =>
  join(board.store.location.sharedFolder, 'carried', nameFor(path));

/** The text that went to a branch uncommitted is the common ancestor of the two copies, though git never saw it. */
export function rememberCarried(board: BoardRepository, path: string, carried: Carried | undefined): void {
  if (carried) writeAtomically(recordFile(board, path), JSON.stringify(carried));
  else rmSync(recordFile(board, path), { force: true });
}

export const carriedAt = (board: BoardRepository, path: string): Carried | undefined =>
  readJson<Carried>(recordFile(board, path));

/** For a change to one file's text. A new worktree has no index, and building one would take seconds on a large board. */
const withoutTasks = ({ store }: BoardRepository): { creates: true; known: Board } => ({
  creates: true,
  known: new Board(store.settings.read(), []),
});

export const writeBoardFile = (board: BoardRepository, path: string, text: string | undefined): Promise<unknown> =>
  board.store.change((transaction) => transaction.write(path, text), withoutTasks(board));

/** The task's text as the user sees it, saved first if an editor holds it. */
export async function savedText(board: BoardRepository, path: string): Promise<string | undefined> {
  const { result } = await board.store.change((transaction) => {
    transaction.saveUnsaved(path);
    return transaction.read(path);
  }, withoutTasks(board));
  return result;
}

/**
 * Git will not switch or merge over an uncommitted file. This takes `text` out of its way while `work` runs, which
 * must write it back in some form. If `work` fails the file is as before, and until the end a copy is kept.
 */
export async function withSetAside<T>(
  board: BoardRepository,
  path: string,
  text: string,
  work: () => Promise<T>,
): Promise<T> {
  const gitPath = board.gitPath(path);
  const copy = join(board.store.location.sharedFolder, 'set-aside', `${Date.now()}-${path.replaceAll('/', '-')}`);
  const [committed] = await board.textsAt(path, ['HEAD']);
  writeAtomically(copy, text);
  let result: T;
  let isAside = false;
  try {
    await board.store.change(async (transaction) => {
      if (transaction.read(path) !== text) throw new BoardError('stale', `${path} changed just now. Try again.`);
      isAside = true;
      if (committed !== undefined) await board.git.run(['checkout', 'HEAD', '--', literal(gitPath)]);
      else {
        await board.git.run(['rm', '--cached', '--force', '--ignore-unmatch', '--', literal(gitPath)]);
        transaction.write(path, undefined);
      }
    });
    result = await work();
  } catch (error) {
    if (isAside) {
      await writeBoardFile(board, path, text).catch(() => {
        throw new BoardError('io', `${messageOf(error)}\nYour text of ${path} is kept in ${copy}.`);
      });
    }
    rmSync(copy);
    throw error;
  }
  rmSync(copy);
  return result;
}
