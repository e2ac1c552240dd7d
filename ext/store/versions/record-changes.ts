import type { RawChange } from '../../git/raw';
import { isRecordPath } from '../../model/layout';
import type { TaskChange } from '../../model/plan/diff';
import { compareRecords } from '../../model/plan/records';
import { decode, readBoardFile } from '../files';
import { recordFrom } from '../records';
import type { Blobs, BoardRepository } from './board-repository';

const ofRecords = (board: BoardRepository, changes: readonly RawChange[]): RawChange[] =>
  changes.filter(({ path }) => isRecordPath(board.pathOf(path)) && /\.md$/i.test(path));

export const recordBlobNames = (board: BoardRepository, changes: readonly RawChange[]): (string | undefined)[] =>
  ofRecords(board, changes).flatMap(({ before, after }) => [before, after]);

/** What some changes do to the records that are not tasks. A side with no blob that is not a deletion is in the work tree. */
export function recordChanges(board: BoardRepository, changes: readonly RawChange[], blobs: Blobs): TaskChange[] {
  return ofRecords(board, changes).flatMap(({ path: gitPath, status, before, after }) => {
    const path = board.pathOf(gitPath);
    const [old, committed] = [before, after].map((blob) => blobs.get(blob)).map((bytes) => bytes && decode(bytes));
    const now = after || status === 'D' ? committed : readBoardFile(board.store.location, path);
    return ((old ?? now) && compareRecords(old && recordFrom(path, old), now && recordFrom(path, now))) ?? [];
  });
}
