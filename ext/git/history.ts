import type { GitService } from './git-service';

export interface Commit {
  id: string;
  message: string;
  paths: string[];
}

/** The latest commits and the files that each changed, newest first.  */
export async function recentCommits(git: GitService, range: string, most: number): Promise<Commit[]> {
  const log = await git.run(
    [
      'log',
      `--max-count=${most}`,
      '--no-merges',
      '--no-renames',
      '--name-only',
      '-z',
      '--format=%x00%x00%H%n%B',
      range,
      '--',
    ],
    { offline: true },
  );
  return log.split(/\0{2,}(?=[0-9a-f]{40,64}\n)/).flatMap((entry) => {
    const [head = '', ...paths] = entry.split(/\0\n?/);
    const end = head.indexOf('\n');
    return end < 0 ? [] : { id: head.slice(0, end), message: head.slice(end + 1), paths: paths.filter(Boolean) };
  });
}
