import { existsSync, mkdirSync } from 'node:fs';
import { BoardError } from '../model/errors';
import { writeAtomically } from './files';
import { type BoardLocation, realPath } from './location';

/** A folder in `local/`, which is this person's and never committed. A link there could lead a transcript into git. */
export function localFolder(location: BoardLocation, name: string, { creates = true } = {}): string {
  const folder = location.absolute(`local/${name}`);
  if (realPath(folder) !== folder)
    throw new BoardError('io', `${folder} is behind a link, so it is not used. Remove the link.`);
  if (!creates) return folder;
  const ignoreFile = location.absolute('local/.gitignore');
  if (!existsSync(ignoreFile)) writeAtomically(ignoreFile, '*\n');
  mkdirSync(folder, { recursive: true });
  return folder;
}
