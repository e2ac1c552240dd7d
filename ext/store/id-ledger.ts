import { join } from 'node:path';
import { otherCheckouts, refsFingerprint } from '../git/repository';
import { highestInNames, scanHistory } from '../git/used-ids';
import { readBoardFile, readJson, writeAtomically } from './files';
import { BoardLocation } from './location';
import { scanBoard } from './scan';
import type { Transaction } from './transaction';

interface Ledger {
  /** The highest number given out or seen in git. */
  highest: number;
  /** The state of the refs when history was last counted, and their commits. */
  refs?: string;
  tips?: string[];
}

/** Gives out `count` numbers above every one ever used in the series, and returns the first. Call it under the board's lock. */
export async function reserveNumbers(
  location: BoardLocation,
  series: string,
  highestOnBoard: number,
  count: number,
): Promise<number> {
  const file = join(location.sharedFolder, `ids${series && `-${series}`}.json`);
  const ledger = readJson<Ledger>(file) ?? { highest: 0 };
  let highest = Math.max(ledger.highest, highestOnBoard);

  const { repository, pathInRepository } = location;
  if (repository) {
    for (const root of otherCheckouts(repository)) {
      highest = Math.max(
        highest,
        highestInNames(scanBoard(new BoardLocation(join(root, pathInRepository))).paths, series),
      );
    }
    const refs = refsFingerprint(repository);
    // Where git is missing or refuses the repository, the board still works from its files and this ledger.
    const history =
      refs === ledger.refs
        ? undefined
        : await scanHistory(repository, pathInRepository, series, ledger.tips ?? []).catch(() => undefined);
    if (history) Object.assign(ledger, { refs, tips: history.tips });
    highest = Math.max(highest, history?.highest ?? 0);
  }
  writeAtomically(file, JSON.stringify({ ...ledger, highest: highest + count }), { flush: false });
  return highest + 1;
}

const KANBAN_CONFIG = 'config.yml';
const NEXT_ID = /(?<=^next_id:[ \t]{1,8})\d{1,9}\b/m;

/** The same, and where kanban-md counts ids in its own settings, it stays above that count and moves it on. */
export async function reserveForNewTasks(
  transaction: Transaction,
  location: BoardLocation,
  highest: number,
  count: number,
): Promise<number> {
  const config = readBoardFile(location, KANBAN_CONFIG);
  const next = config?.error ? undefined : NEXT_ID.exec(config?.text ?? '')?.[0];
  const first = await reserveNumbers(
    location,
    transaction.board.idSeries,
    Math.max(highest, Number(next ?? 0) - 1),
    count,
  );
  if (next) transaction.write(KANBAN_CONFIG, transaction.read(KANBAN_CONFIG)?.replace(NEXT_ID, String(first + count)));
  return first;
}
