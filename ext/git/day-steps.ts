import type { GitService } from './git-service';
import { literal, parseRaw, RAW, type RawChange } from './raw';

/** Commits that follow each other without a fork on one day of their authors' calendars, or a merge. */
export interface DayStep {
  /** Its last commit, then the commit before its first if it has several. `git diff-tree --stdin` takes this line. */
  range: string;
  time: number;
  date: string;
}

/**
 * Parents come before their children. Git takes a millisecond to compare a folder of 10,000 files, so comparing once
 * for each day and not for each commit is what makes history quick to read.
 */
export async function listDaySteps(
  git: GitService,
  head: string,
  most: number,
): Promise<{ steps: DayStep[]; isCut: boolean }> {
  const output = await git.run([
    'log',
    '--author-date-order',
    '--reverse',
    '--date=short',
    `--max-count=${most}`,
    '--format=%H %at %ad %P',
    head,
    '--',
  ]);
  const commits = output
    .trim()
    .split('\n')
    .map((line) => line.trim().split(' '));
  const children = new Map<string, number>();
  for (const [, , , ...parents] of commits)
    for (const parent of parents) children.set(parent, (children.get(parent) ?? 0) + 1);

  const byTip = new Map<string, DayStep & { base: string | undefined }>();
  for (const [commit = '', time, date = '', ...parents] of commits) {
    const parent = parents.length === 1 ? parents[0] : undefined;
    const earlier = parent === undefined ? undefined : byTip.get(parent);
    const base = earlier?.date === date && children.get(parent as string) === 1 ? earlier.base : undefined;
    if (base) byTip.delete(parent as string);
    byTip.set(commit, { range: base ? `${commit} ${base}` : commit, time: Number(time), date, base: base ?? parent });
  }
  return {
    steps: [...byTip.values()].map(({ range, time, date }) => ({ range, time, date })),
    isCut: commits.length === most,
  };
}

/** What each step changed in a folder. For a merge, that is the files that differ from all its parents. */
export async function changesIn(git: GitService, steps: readonly DayStep[], folder: string): Promise<RawChange[][]> {
  const output = await git.run(
    ['diff-tree', '--stdin', '-r', '-c', '--root', '--always', '--no-renames', ...RAW, '--', literal(folder)],
    { input: steps.map(({ range }) => `${range}\n`).join('') },
  );
  const byCommit = new Map(parseRaw(output).map(({ header, changes }) => [header.trim(), changes]));
  return steps.map(({ range }) => byCommit.get(range.split(' ')[0] as string) ?? []);
}
