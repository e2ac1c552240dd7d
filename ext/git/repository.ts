import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

/** Where git keeps things. Found without starting git, because every command needs it. */
export interface Repository {
  root: string;
  gitDir: string;
  /** Shared by all linked worktrees. */
  commonDir: string;
}

/** A file of git's that may be absent. */
export function readGitFile(...path: string[]): string | undefined {
  try {
    return readFileSync(join(...path), 'utf8').trim();
  } catch {
    return undefined;
  }
}

export function* ancestors(folder: string): Generator<string> {
  for (let at = resolve(folder); ; at = dirname(at)) {
    yield at;
    if (at === dirname(at)) return;
  }
}

export function findRepository(folder: string): Repository | undefined {
  for (const root of ancestors(folder)) {
    const dotGit = join(root, '.git');
    const stats = statSync(dotGit, { throwIfNoEntry: false });
    if (!stats) continue;
    const gitDir = stats.isFile() ? resolve(root, readGitFile(dotGit)?.replace(/^gitdir: */, '') ?? '') : dotGit;
    if (readGitFile(gitDir, 'HEAD') === undefined) continue;
    return { root, gitDir, commonDir: resolve(gitDir, readGitFile(gitDir, 'commondir') ?? '') };
  }
  return undefined;
}

/** A clone made with `--filter`, which fetches files when git first needs them. */
export const isPartial = ({ commonDir }: Repository): boolean =>
  /^\s*(promisor\s*=\s*true|partialclone\s*=)/im.test(readGitFile(commonDir, 'config') ?? '');

export type Operation = 'merge' | 'rebase' | 'cherry-pick' | 'revert';

const OPERATION_FILES: [string, Operation][] = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
];

/** What has stopped halfway in this checkout. */
export function operationIn({ gitDir }: Repository): Operation | undefined {
  const has = (name: string): boolean => existsSync(join(gitDir, name));
  const operation = OPERATION_FILES.find(([name]) => has(name))?.[1];
  if (operation || !has('reftable') || has('SQUASH_MSG')) return operation;
  // With reftable the last two are not files, but the message that waits for the commit is.
  const message = readGitFile(gitDir, 'MERGE_MSG') ?? '';
  if (!/^\S+ Conflicts:$/m.test(message)) return undefined;
  return message.startsWith('Revert ') ? 'revert' : 'cherry-pick';
}

/** The git directory of each linked worktree. */
function linkedGitDirs({ commonDir }: Repository): string[] {
  const folder = join(commonDir, 'worktrees');
  return statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

/** The root of every checkout but this one. */
export function otherCheckouts(repository: Repository): string[] {
  const linked = linkedGitDirs(repository).flatMap((gitDir) => {
    const dotGit = readGitFile(gitDir, 'gitdir');
    return dotGit ? [dirname(resolve(gitDir, dotGit))] : [];
  });
  const main = basename(repository.commonDir) === '.git' ? [dirname(repository.commonDir)] : [];
  return [...main, ...linked].filter(
    (root) => root !== repository.root && statSync(join(root, '.git'), { throwIfNoEntry: false }),
  );
}

/** Text that changes whenever a ref does. Git replaces a ref by renaming, which touches its folder. */
export function refsFingerprint(repository: Repository): string {
  const { commonDir } = repository;
  const stamps: string[] = [];
  const visit = (path: string): void => {
    const stats = statSync(path, { throwIfNoEntry: false });
    stamps.push(`${stats?.mtimeMs}/${stats?.ino}`);
    if (!stats?.isDirectory()) return;
    for (const entry of readdirSync(path, { withFileTypes: true }))
      if (entry.isDirectory()) visit(join(path, entry.name));
  };
  for (const name of ['refs', 'packed-refs', 'shallow']) visit(join(commonDir, name));
  for (const gitDir of [commonDir, ...linkedGitDirs(repository)])
    for (const name of ['HEAD', 'reftable']) visit(join(gitDir, name));
  return stamps.join();
}
