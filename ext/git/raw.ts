/** One file in git's raw diff format. A side that lacks the file has no blob; so has a work tree's side. */
export interface RawChange {
  status: string;
  path: string;
  /** Differs from `path` for a rename or a copy. */
  oldPath: string;
  before: string | undefined;
  after: string | undefined;
}

export interface RawCommit {
  header: string;
  changes: RawChange[];
}

const blobOf = (id: string | undefined): string | undefined => (/[^0]/.test(id ?? '') ? id : undefined);

/** Reads `--raw -z --no-abbrev`, from a log too. The first entry holds what comes before any header. */
export function parseRaw(output: string): [RawCommit, ...RawCommit[]] {
  const commits: [RawCommit, ...RawCommit[]] = [{ header: '', changes: [] }];
  const parts = output.split('\0');
  for (let at = 0; at < parts.length; at++) {
    const part = (parts[at] as string).replace(/^\n/, '');
    if (part[0] !== ':') {
      if (part) commits.push({ header: part, changes: [] });
      continue;
    }
    // A merge has a mode and a blob for each parent. The first parent stands for them.
    const words = part.split(' ');
    const [before, after, status = ''] = [words[words.length >> 1], words.at(-2), words.at(-1)?.[0]];
    const oldPath = parts[++at] as string;
    const path = status === 'R' || status === 'C' ? (parts[++at] as string) : oldPath;
    commits.at(-1)?.changes.push({ status, path, oldPath, before: blobOf(before), after: blobOf(after) });
  }
  return commits;
}

/** Options that give `parseRaw` its format whatever the user's configuration is. */
export const RAW = ['--raw', '-z', '--no-abbrev', '--no-color', '--no-ext-diff', '--no-relative'];

export const literal = (path: string): string => `:(literal)${path || '.'}`;

/** Windows allows a command line 32,767 characters. */
export const fitsCommandLine = (args: readonly string[]): boolean => args.join('" "').length < 30_000;

export const splitOutput = (output: string, separator = '\n'): string[] => output.split(separator).filter(Boolean);

/** A new file in the work tree, which `git diff` does not list. */
export const newFile = (path: string, before?: string): RawChange => ({
  status: 'A',
  path,
  oldPath: path,
  before,
  after: undefined,
});

export interface CommitInfo {
  commit: string;
  author: string;
  date: string;
  subject: string;
}

export const COMMIT_FORMAT = '--format=%H%n%aN%n%aI%n%s';

export function parseCommitInfo(header: string): CommitInfo {
  const [commit = '', author = '', date = '', subject = ''] = header.split('\n');
  return { commit, author, date, subject };
}
