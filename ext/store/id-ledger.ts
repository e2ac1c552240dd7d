import { join } from 'node:path';
import { otherCheckouts, refsFingerprint } from '../git/repository';
import { highestInNames, scanHistory } from '../git/used-ids';
import { readJson, writeAtomically } from './files';
import { BoardLocation } from './location';
import { scanBoard } from './scan';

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
