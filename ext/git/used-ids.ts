import { idInFileName, numberInSeries } from '../model/ids';
import type { Repository } from './repository';
import { tryGit } from './run';

export interface HistoryScan {
  highest: number;
  /** The commits whose history is now counted. */
  tips: string[];
}

/** The highest task number in any file name that the folder ever had, on any ref, past the commits already counted. */
export async function scanHistory(
  repository: Repository,
  folder: string,
  series: string,
  counted: string[],
): Promise<HistoryScan | undefined> {
  const refs = await tryGit(repository.root, ['rev-parse', '--git-dir', '--all']);
  if (refs.exitCode !== 0) return undefined;
  const log = await tryGit(
    repository.root,
    [
      'log',
      '--ignore-missing',
      '--all',
      '--stdin',
      '--full-history',
      '-c',
      '--no-renames',
      '--diff-filter=A',
      '--name-only',
      '-z',
      '--format=',
      '--',
      `:(literal)${folder || '.'}`,
    ],
    { input: counted.map((tip) => `^${tip}\n`).join(''), offline: true },
  );
  if (log.exitCode !== 0) return undefined;
  return {
    highest: highestInNames(log.stdout.toString().split('\0'), series),
    tips: [...new Set(refs.stdout.toString().trim().split('\n').slice(1))],
  };
}

export function highestInNames(paths: readonly string[], series: string): number {
  return paths.reduce(
    (highest, path) => (/\.md$/i.test(path) ? Math.max(highest, numberInSeries(idInFileName(path), series)) : highest),
    0,
  );
}
