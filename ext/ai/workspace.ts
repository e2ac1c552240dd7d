import { existsSync, lstatSync, readFileSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import ignore from 'ignore';
import { GitService } from '../git/git-service';
import { splitOutput } from '../git/raw';
import { findRepository } from '../git/repository';
import { tryGit } from '../git/run';
import { isSecretPath } from '../model/agents/secrets';
import { BoardError } from '../model/errors';
import { LIMITS } from '../model/limits';
import { decode } from '../store/files';
import { isInside, realPath, toPosix } from '../store/location';
import { refusal } from './tools/tool';

/** Windows takes `.git.`, `GIT~1` and `.git::$INDEX_ALLOCATION` for `.git` too, and macOS ignores some invisible characters. */
const isInGitFolder = (path: string): boolean =>
  /(^|\/)(\.git[. ]*(:[^/]*)?|git~\d)(\/|$)/i.test(
    path.replace(/[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g, ''),
  );

const isPrivate = (path: string): boolean =>
  isSecretPath(path) || isInGitFolder(path) || /(^|\/)\.tasks\/local(\/|$)/i.test(path);

const MOST_FILES_WITHOUT_GIT = 200_000;

/** The files that a model may see: inside one folder, not ignored, and not secret. Paths are from its root, with forward slashes. */
export class Workspace {
  readonly root: string;
  private listed: { output: Buffer; paths: string[] } | undefined;

  /** `attached` are files that the user gave the model themselves, so it may read them whatever they are. */
  constructor(
    root: string,
    private readonly attached: readonly string[] = [],
  ) {
    this.root = realPath(root);
  }

  /** Where a path leads, with its links resolved. It need not exist. */
  locate(given: string): { path: string; file: string } {
    const typed = resolve(this.root, given.replaceAll('\\', '/'));
    const file = realPath(typed);
    if (!isInside(this.root, file))
      throw refusal(`${given} is outside the project. Give a path from the project's root, such as src/app.ts.`);
    const path = toPosix(relative(this.root, file));
    if (isInGitFolder(path) || isInGitFolder(toPosix(relative(this.root, typed))))
      throw refusal(`${given} is inside .git, which no tool may touch.`);
    return { path, file };
  }

  private ownRules(): ReturnType<typeof ignore> {
    const file = join(this.root, '.gitignore');
    return ignore().add(['node_modules', ...(existsSync(file) ? [readFileSync(file, 'utf8')] : [])].join('\n'));
  }

  private async isIgnored(path: string, file: string): Promise<boolean> {
    if (this.listed?.paths.includes(path)) return false;
    // The nearest repository decides, which may be a submodule.
    const repository = findRepository(dirname(file));
    if (!repository) return this.ownRules().ignores(path);
    const { root } = repository;
    if (await new GitService(repository).isIgnored(toPosix(relative(root, file)))) return true;
    return isInside(this.root, root) && root !== this.root && this.isIgnored(toPosix(relative(this.root, root)), root);
  }

  /** Like `locate`, for something whose content the model will see. */
  async visible(given: string): Promise<{ path: string; file: string }> {
    const found = this.locate(given);
    const { path, file } = found;
    if (path === '' || this.attached.includes(path)) return found;
    const why =
      isPrivate(path) || isSecretPath(given)
        ? 'may hold secrets'
        : (await this.isIgnored(path, file)) && 'is ignored by git';
    if (why) throw refusal(`${given} ${why}, so it is withheld. The user can attach it if you need it.`);
    return found;
  }

  async read(given: string): Promise<string> {
    const { file } = await this.visible(given);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) throw new BoardError('not-found', `There is no file ${given}. Look for it with findFiles.`);
    if (!stats.isFile()) throw new BoardError('invalid', `${given} is not a file. A folder is listed with listDir.`);
    if (stats.size > LIMITS.fileBytes)
      throw new BoardError('unreadable', `${given}: The file is over the limit of ${LIMITS.fileBytes / 1024 ** 2} MB.`);
    const { text, error } = decode(readFileSync(file));
    if (error) throw new BoardError('unreadable', `${given}: ${error.message}`);
    return text;
  }

  /** In bytes. A file that is gone has none. */
  sizeOf(path: string): number {
    try {
      return lstatSync(join(this.root, path)).size;
    } catch {
      return 0;
    }
  }

  /** As many of these files, from the first, as have no more than `bytes` together. */
  firstWithin(paths: readonly string[], bytes: number): string[] {
    let left = bytes;
    return paths.filter((path) => {
      left -= this.sizeOf(path);
      return left >= 0;
    });
  }

  private async walk(): Promise<string[]> {
    const rules = this.ownRules();
    const [folders, files] = [[''], [] as string[]];
    for (const folder of folders) {
      if (files.length + folders.length > MOST_FILES_WITHOUT_GIT) break;
      for (const entry of await readdir(join(this.root, folder), { withFileTypes: true }).catch(() => [])) {
        const path = folder + entry.name + (entry.isDirectory() ? '/' : '');
        if (!rules.ignores(path) && !isInGitFolder(path)) (entry.isDirectory() ? folders : files).push(path);
      }
    }
    return files;
  }

  /** Sorted. One may be a link or may have been deleted, so read it with `read` or check it with `lstat`. */
  async files(butFolder = ''): Promise<string[]> {
    const listing =
      findRepository(this.root) &&
      (await tryGit(this.root, [
        'ls-files',
        '-z',
        '--cached',
        '--others',
        '--exclude-standard',
        ...(butFolder ? ['--', '.', `:(exclude,literal)${butFolder}`] : []),
      ]));
    if (listing && this.listed?.output.equals(listing.stdout)) return this.listed.paths;
    const all = listing ? new Set(splitOutput(listing.stdout.toString(), '\0')) : await this.walk();
    const paths = [...all].filter((path) => !isPrivate(path)).sort();
    this.listed = listing && { output: listing.stdout, paths };
    return paths;
  }
}
