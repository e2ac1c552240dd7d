import { type Dirent, readdirSync } from 'node:fs';
import { messageOf } from '../model/errors';
import { holdsTasks, isOtherToolConfig, mayBeTask } from '../model/layout';
import { LIMITS } from '../model/limits';
import type { Problem } from '../model/task';
import { errorCode } from './files';
import { type BoardLocation, isFolder } from './location';

export interface Scan {
  /** The Markdown files that may be tasks. */
  paths: string[];
  /** Each ends in a slash, but for the board folder itself, which is empty. */
  folders: string[];
  problems: Problem[];
}

export function scanBoard(location: BoardLocation): Scan {
  const scan: Scan = { paths: [], folders: [], problems: [] };
  const withConfig = new Set<string>();
  const report = (path: string, code: string, message: string): void => {
    scan.problems.push({ path: path || '.', line: 1, severity: 'error', code, message });
  };

  const visit = (folder: string, depth: number): void => {
    let entries: Dirent[];
    try {
      entries = readdirSync(location.absolute(folder), { withFileTypes: true });
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') report(folder, 'unreadable', `The folder cannot be read: ${messageOf(error)}`);
      return;
    }
    scan.folders.push(folder);
    const subfolders: string[] = [];
    for (const entry of entries) {
      const { name } = entry;
      if (entry.isDirectory()) subfolders.push(name);
      else if (mayBeTask(name)) scan.paths.push(folder + name);
      else if (isOtherToolConfig(name)) withConfig.add(folder);
      else if (
        entry.isSymbolicLink() &&
        holdsTasks(folder, name, () => false) &&
        isFolder(location.absolute(folder + name))
      ) {
        report(folder + name, 'outside-link', 'This folder is a link, and links to folders are not followed.');
      }
    }
    for (const name of subfolders) {
      if (!holdsTasks(folder, name, (parent) => withConfig.has(parent))) continue;
      if (depth < LIMITS.folderDepth) visit(`${folder}${name}/`, depth + 1);
      else
        report(
          folder + name,
          'too-deep',
          `This folder is nested over the limit of ${LIMITS.folderDepth} levels, so it is not read.`,
        );
    }
  };
  visit('', 0);

  const [firstLeftOut, ...others] = scan.paths.splice(LIMITS.taskFiles);
  if (firstLeftOut) {
    report(
      firstLeftOut,
      'too-many-files',
      `The board is over the limit of ${LIMITS.taskFiles} files. This one and ${others.length} more are not read.`,
    );
  }
  return scan;
}
