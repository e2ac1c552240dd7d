import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { FileStatus, GitService } from '../../git/git-service';
import { isSecretPath } from '../../model/agents/secrets';
import { readJson, writeAtomically } from '../../store/files';

/** A new file that may hold secrets, or a nested repository. */
export const isKeptOutOfGit = ({ code, path }: FileStatus): boolean =>
  code === '??' && (isSecretPath(path) || path.endsWith('/'));

interface SetupRecord {
  hasPassed: boolean;
  left: [path: string, stamp: number][];
}

/** Tells the agent's uncommitted changes in a checkout from those of `setup` and of the user. */
export class RunChanges {
  private readonly setupFile: string;
  private readonly byAgent = new Set<string>();

  /** `isApart` is for a worktree that the user is not working in. */
  constructor(
    private readonly git: GitService,
    private readonly isApart: boolean,
  ) {
    this.setupFile = join(git.repository.gitDir, 'agent-board-setup.json');
  }

  get needsSetup(): boolean {
    return this.isApart && !readJson<SetupRecord>(this.setupFile)?.hasPassed;
  }

  private stampOf(path: string): number {
    try {
      return lstatSync(join(this.git.root, path)).mtimeMs;
    } catch {
      return 0;
    }
  }

  private async stamps(): Promise<Map<string, number>> {
    return new Map((await this.git.status()).map(({ path }) => [path, this.stampOf(path)]));
  }

  /** The paths that changed while `work` ran, however it ended. */
  private async during<T>(work: () => Promise<T>, note: (changed: [string, number][]) => void): Promise<T> {
    const before = await this.stamps();
    try {
      return await work();
    } finally {
      note([...(await this.stamps())].filter(([path, stamp]) => before.get(path) !== stamp));
    }
  }

  /** Runs `setup`, which says whether it passed. What it leaves is not the agent's work. */
  async setUp(work: () => Promise<boolean>): Promise<void> {
    const record = { hasPassed: false, left: readJson<SetupRecord>(this.setupFile)?.left ?? [] };
    await this.during(
      async () => Object.assign(record, { hasPassed: await work() }),
      (changed) => writeAtomically(this.setupFile, JSON.stringify({ ...record, left: [...record.left, ...changed] })),
    );
  }

  /** Runs a tool. In the user's own checkout, only what changes meanwhile is the agent's. */
  act<T>(work: () => Promise<T>): Promise<T> {
    return this.isApart ? work() : this.during(work, (changed) => changed.map(([path]) => this.byAgent.add(path)));
  }

  /** All that is uncommitted, but for what `setup` left. */
  async all(): Promise<FileStatus[]> {
    const fromSetup = new Map(readJson<SetupRecord>(this.setupFile)?.left);
    return (await this.git.status()).filter(({ path }) => fromSetup.get(path) !== this.stampOf(path));
  }

  /** What is uncommitted of the agent's changes and of these paths. */
  async own(paths: string[] = []): Promise<FileStatus[]> {
    return (await this.all()).filter(({ path }) => this.isApart || this.byAgent.has(path) || paths.includes(path));
  }

  /** Commits the agent's changes and these paths. `known` is what `own` has just given, where the paths surely changed. */
  async commit(message: string, paths: string[], known?: readonly FileStatus[]): Promise<void> {
    const { git, isApart } = this;
    // A repository may ignore a name such as "sessions".
    if (paths.length > 0) await git.onPaths(['add', '--force', '--verbose'], paths);
    const staged = paths.map((path) => ({ code: 'M ', path }));
    const changed = known ? [...known.filter(({ path }) => !paths.includes(path)), ...staged] : await this.own(paths);
    const files = changed.filter((file) => !isKeptOutOfGit(file));
    const unstaged = files.filter(({ code }) => code[1] !== ' ').map(({ path }) => path);
    if (isApart && unstaged.length > 0) await git.onPaths(['add', '--all', '--verbose'], unstaged);
    const kept = files.filter(({ code }) => code !== 'AD');
    if (kept.length === 0) return;
    if (isApart) await git.run(['commit', '--cleanup=whitespace', `--message=${message}`]);
    else await git.commitOnly(kept, message);
  }
}
