import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../commands/command';
import { codeRepositories, readBranchStatus } from '../../commands/git/branches';
import { hasMergeDriver } from '../../commands/git/merge-driver';
import { conflicts } from '../../commands/git/resolve';
import { GitService } from '../../git/git-service';
import { refsFingerprint } from '../../git/repository';
import type { Board } from '../../model/board';
import { messageOf } from '../../model/errors';
import { BoardRepository } from '../../store/versions/board-repository';
import type { GitState } from './protocol';

const POLL_MS = 700;

/** What git says about an open board. It follows the board at a distance, so that nothing waits for it. */
export class GitWatcher {
  state: GitState | undefined;
  private readonly listeners = new Set<(state: GitState) => void>();
  private timer: NodeJS.Timeout | undefined;
  private seen: { board: Board; roots: string[]; fingerprint: string } | undefined;
  private reading: Promise<void> = Promise.resolve();

  constructor(private readonly context: Context) {}

  /** The first listener starts the watching. */
  onChange(listener: (state: GitState) => void): () => void {
    this.listeners.add(listener);
    this.timer ??= setInterval(() => void this.check(), POLL_MS).unref();
    return () => this.listeners.delete(listener);
  }

  close(): void {
    clearInterval(this.timer);
  }

  /** Reads again if the board or a ref has changed, or if told to. */
  check({ always = false } = {}): Promise<void> {
    this.reading = this.reading.then(async () => {
      let state: GitState;
      try {
        const board = await this.context.store.refresh([]);
        const roots =
          this.seen?.board === board && !always ? this.seen.roots : [...codeRepositories(this.context, board).values()];
        const fingerprint = this.fingerprint(roots);
        if (!always && this.seen?.board === board && this.seen.fingerprint === fingerprint) return;
        this.seen = { board, roots, fingerprint };
        state = await this.read(board, fingerprint);
      } catch (error) {
        state = { branches: {}, advanced: {}, onlyElsewhere: [], version: '', problem: messageOf(error) };
      }
      if (JSON.stringify(state) === JSON.stringify(this.state)) return;
      this.state = state;
      for (const listener of this.listeners) listener(state);
    });
    return this.reading;
  }

  private fingerprint(roots: string[]): string {
    const { repository } = this.context.store.location;
    const own = repository && new GitService(repository);
    const index = own?.operation && statSync(join(own.repository.gitDir, 'index'), { throwIfNoEntry: false })?.mtimeMs;
    const all = [...(own ? [own] : []), ...roots.map(GitService.at)];
    return `${own?.operation} ${index} ${all.map((git) => refsFingerprint(git.repository))}`;
  }

  private async read(board: Board, version: string): Promise<GitState> {
    const { context } = this;
    const status = { ...(await readBranchStatus(context, board)), version };
    if (!context.store.location.repository)
      return {
        ...status,
        problem: 'This folder is not in a git repository. Run "git init" to get branches and history.',
      };
    const repository = new BoardRepository(context.store);
    const mayConflict = repository.git.operation ?? board.problems.some(({ code }) => code === 'conflict');
    return {
      ...status,
      hasMergeDriver: hasMergeDriver(repository),
      merging: mayConflict ? await conflicts.run({}, context) : undefined,
    };
  }
}
