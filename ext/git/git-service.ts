import { existsSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { isValidBranchName } from '../model/branch-name';
import { BoardError } from '../model/errors';
import { gitFailure } from './failures';
import { literal, parseRaw, RAW, type RawChange, splitOutput } from './raw';
import { Refs } from './refs';
import { findRepository, type Operation, operationIn, type Repository } from './repository';
import { type GitResult, type RunOptions, tryGit } from './run';

export interface FileStatus {
  /** The two letters of `git status --short`. */
  code: string;
  path: string;
}

/** A revision as a user typed it. One that starts with a dash would be an option. */
export function checkedRevision(revision: string): string {
  if (/^[^\s-]\S*$/.test(revision) && !revision.includes('..') && !revision.includes(':')) return revision;
  throw new BoardError('invalid', `"${revision}" is not the name of a branch or a commit.`);
}

export function checkedBranch(name: string): string {
  if (isValidBranchName(name)) return name;
  throw new BoardError(
    'invalid',
    `"${name}" cannot be a branch's name. Check "git.branch" and "git.base" in board.yaml.`,
  );
}

/** One checkout. Paths are from its root, with forward slashes. */
export class GitService {
  readonly root: string;

  constructor(
    readonly repository: Repository,
    private readonly options: RunOptions = {},
  ) {
    this.root = repository.root;
  }

  static at(folder: string): GitService {
    const repository = findRepository(folder);
    if (!repository) throw new BoardError('git', `${folder} is not in a git repository. Run "git init" there first.`);
    return new GitService(repository);
  }

  withoutHooks(): GitService {
    return new GitService(this.repository, { withoutHooks: true });
  }

  try(args: string[], options?: RunOptions): Promise<GitResult> {
    return tryGit(this.root, args, { ...this.options, ...options });
  }

  async bytes(args: string[], options?: RunOptions): Promise<Buffer> {
    const { exitCode, stdout, stderr } = await this.try(args, options);
    if (exitCode === 0) return stdout;
    // What a reading command printed before it failed is data, not a reason.
    const isReading = /^(cat-file|diff|log|ls-|rev-list)/.test(args[0] as string);
    throw gitFailure(args[0] as string, isReading ? stderr : `${stdout.subarray(-2000)}\n${stderr}`);
  }

  async run(args: string[], options?: RunOptions): Promise<string> {
    return (await this.bytes(args, options)).toString();
  }

  /** One line of output, or undefined where git has none to give. */
  async ask(...args: string[]): Promise<string | undefined> {
    const { exitCode, stdout, stderr } = await this.try(args);
    if (stderr.includes('dubious ownership')) throw gitFailure(args[0] as string, stderr);
    return exitCode === 0 ? stdout.toString().trim() : undefined;
  }

  /** Runs a command on exactly these paths, however many there are. */
  onPaths(args: string[], paths: readonly string[]): Promise<string> {
    return this.run([...args, '--pathspec-from-file=-', '--pathspec-file-nul'], {
      input: paths.map(literal).join('\0'),
    });
  }

  async refs(): Promise<Refs> {
    return new Refs(await this.run(Refs.LISTING));
  }

  get operation(): Operation | undefined {
    return operationIn(this.repository);
  }

  requireNoOperation(): void {
    const { operation } = this;
    if (operation) {
      throw new BoardError(
        'git',
        `A ${operation} is in progress. Finish it with "git ${operation} --continue" or give it up with "git ${operation} --abort". "agent-board resolve" repairs conflicted tasks.`,
      );
    }
  }

  /** Works before the first commit too. */
  currentBranch(): Promise<string | undefined> {
    return this.ask('symbolic-ref', 'HEAD').then((ref) => ref?.replace(/^refs\/heads\//, ''));
  }

  /** The folder of the worktree that holds a branch, even if that folder has been deleted. */
  private async worktreeOf(branch: string): Promise<string | undefined> {
    const entry = (await this.run(['worktree', 'list', '--porcelain']))
      .split('\n\n')
      .find((lines) => lines.split('\n').includes(`branch refs/heads/${branch}`));
    const folder = entry && resolve(entry.slice('worktree '.length, entry.indexOf('\n')));
    if (!folder || !existsSync(folder)) return folder;
    // Git has the path as it was once typed: through a link, or in another letter case.
    const real = realpathSync.native(folder);
    const { gitDir, commonDir } = this.repository;
    if (relative(real, realpathSync.native(commonDir)) !== '') return real;
    // For a submodule, or after --separate-git-dir, git lists its own folder in place of the main checkout.
    if (gitDir === commonDir) return this.root;
    const main = await this.ask('config', '--file', join(commonDir, 'config'), 'core.worktree');
    return main && resolve(commonDir, main);
  }

  /** The checkout in which a branch is open, if there is one. */
  async checkoutOf(branch: string): Promise<GitService | undefined> {
    const root = await this.worktreeOf(branch);
    return root && existsSync(join(root, '.git')) ? GitService.at(root) : undefined;
  }

  /** For a branch that no checkout has open: a worktree whose folder was deleted by hand still holds it. */
  async release(branch: string): Promise<void> {
    const gone = await this.worktreeOf(branch);
    if (gone && !existsSync(gone)) await this.run(['worktree', 'remove', gone]);
  }

  /** A path that git cannot tell about counts as ignored. */
  async isIgnored(path: string): Promise<boolean> {
    const { exitCode, stdout } = await this.try(['check-ignore', '--stdin', '-z', '--verbose', '--non-matching'], {
      input: `./${path}\0`,
    });
    return exitCode > 1 || /^[^!]/.test(stdout.toString().split('\0')[2] ?? '');
  }

  async status(folder = ''): Promise<FileStatus[]> {
    // With the branch line git always prints something, and simple-git waits 50 ms after a silent command.
    const output = await this.run([
      'status',
      '--porcelain',
      '-z',
      '--branch',
      '--no-ahead-behind',
      '--untracked-files=all',
      '--no-renames',
      '--',
      literal(folder),
    ]);
    return splitOutput(output, '\0')
      .slice(1)
      .map((line) => ({ code: line.slice(0, 2), path: line.slice(3) }));
  }

  async changes(revisions: string[], folder = ''): Promise<RawChange[]> {
    return parseRaw(await this.run(['diff', ...RAW, '--no-renames', ...revisions, '--', literal(folder)]))[0].changes;
  }

  /** The blob of each file at or below these paths in a commit. */
  async tree(revision: string, paths: readonly string[]): Promise<Map<string, string>> {
    const lines = splitOutput(
      await this.run(['ls-tree', '-r', '-z', revision, '--', ...paths.map((path) => path || '.')]),
      '\0',
    );
    return new Map(
      lines.map((line) => [
        line.slice(line.indexOf('\t') + 1),
        line.slice(line.indexOf(' ', 7) + 1, line.indexOf('\t')),
      ]),
    );
  }

  /** The contents for names such as a blob's id or `HEAD:path`, in one process. Missing ones are left out. */
  async blobs(names: readonly (string | undefined)[]): Promise<Map<string | undefined, Buffer>> {
    const wanted = [...new Set(names)].filter((name) => name !== undefined && !/[\r\n]/.test(name));
    const blobs = new Map<string | undefined, Buffer>();
    if (wanted.length === 0) return blobs;
    const output = await this.bytes(['cat-file', '--batch'], { input: `${wanted.join('\n')}\n` });
    let at = 0;
    for (const name of wanted) {
      const start = output.indexOf('\n', at) + 1;
      const [, type, size] = /^\w+ (\w+) (\d+)\n$/.exec(output.toString('utf8', at, start)) ?? [];
      at = size === undefined ? start : start + Number(size) + 1;
      if (type === 'blob') blobs.set(name, output.subarray(start, at - 1));
    }
    return blobs;
  }

  /** Those of these objects that are here. Only a partial clone lacks any, and it is not made to fetch them. */
  async present(ids: readonly (string | undefined)[]): Promise<Set<string | undefined>> {
    const input = ids.flatMap((id) => (id ? `${id}\n` : [])).join('');
    const list = ['rev-list', '--objects', '--no-object-names', '--ignore-missing', '--missing=allow-any', '--stdin'];
    return new Set(splitOutput(await this.run(list, { input, offline: true })));
  }

  /** Commits these paths as they are in the work tree. Whatever else is staged stays staged. */
  async commitOnly(files: readonly FileStatus[], message: string): Promise<string> {
    const untracked = files.filter(({ code }) => code === '??').map(({ path }) => path);
    if (untracked.length > 0) await this.onPaths(['add', '--verbose', '--intent-to-add'], untracked);
    // A message may be longer than a command line.
    const messageFile = join(this.repository.gitDir, `agent-board-message-${process.pid}`);
    try {
      writeFileSync(messageFile, message);
      await this.onPaths(
        ['commit', '--only', '--cleanup=whitespace', `--file=${messageFile}`],
        files.map(({ path }) => path),
      );
    } catch (error) {
      if (untracked.length > 0) await this.onPaths(['rm', '--cached', '--force'], untracked);
      throw error;
    } finally {
      rmSync(messageFile, { force: true });
    }
    return (await this.ask('rev-parse', 'HEAD')) as string;
  }
}
