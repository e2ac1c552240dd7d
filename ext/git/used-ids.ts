import { idInFileName, numberInSeries } from '../model/ids';
import { isPartial, type Repository } from './repository';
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
  const log = async (options: string[]): Promise<string | undefined> => {
    const { exitCode, stdout } = await tryGit(
      repository.root,
      ['log', '--ignore-missing', '--all', '--stdin', ...options],
      {
        input: counted.map((tip) => `^${tip}\n`).join(''),
        offline: true,
      },
    );
    return exitCode === 0 ? stdout.toString() : undefined;
  };
  const added = await log([
    '--full-history',
    '-c',
    '--no-renames',
    '--diff-filter=A',
    '--name-only',
    '-z',
    '--format=',
    '--',
    `:(literal)${folder || '.'}`,
  ]);
  // A clone without trees has no old file names, but it has the messages, in which `commit` names each task.
  const messages = added === undefined && isPartial(repository) ? await log(['--format=%B']) : undefined;
  const names =
    added?.split('\0') ?? messages?.split(/[^\w-]+/).flatMap((word) => (/^[a-z]+-\d/i.test(word) ? `${word}.md` : []));
  if (!names) return undefined;
  return {
    highest: highestInNames(names, series),
    tips: [...new Set(refs.stdout.toString().trim().split('\n').slice(1))],
  };
}

export function highestInNames(paths: readonly string[], series: string): number {
  return paths.reduce(
    (highest, path) => (/\.md$/i.test(path) ? Math.max(highest, numberInSeries(idInFileName(path), series)) : highest),
    0,
  );
}
