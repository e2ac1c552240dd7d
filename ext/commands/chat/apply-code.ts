import { existsSync } from 'node:fs';
import { patchOf } from '../../ai/tools/write-tools';
import { Workspace } from '../../ai/workspace';
import { type Place, placeCode } from '../../model/chat/place-code';
import { BoardError } from '../../model/errors';
import { writeAtomically } from '../../store/files';
import type { UnsavedEditors } from '../../store/transaction';

export interface CodeChange {
  path: string;
  code: string;
  place: Place;
  /** The lines that the question was about. */
  lines?: [number, number];
  /** The difference that the user saw and accepted. Without it nothing is written. */
  accepted?: string;
}

/** Shows, and then makes, the change that a block of code means for a file of the project. */
export async function applyCode(
  root: string,
  change: CodeChange,
  editors?: UnsavedEditors,
): Promise<{ path: string; patch: string; isNew: boolean }> {
  const { path, file } = new Workspace(root).locate(change.path);
  const [unsaved, isNew] = [editors?.textOf(file), !existsSync(file)];
  const before = unsaved ?? (isNew ? '' : await new Workspace(root, [path]).read(path));
  const after = placeCode(before, change.code, change.place, change.lines);
  const patch = patchOf(before, after);
  if (change.accepted === undefined) return { path, patch, isNew };
  if (change.accepted !== patch) throw new BoardError('stale', `${path} has changed. Look at the difference again.`);
  if (unsaved === undefined) writeAtomically(file, after);
  else await editors?.save(file, after);
  return { path, patch, isNew };
}
