import { existsSync, type FSWatcher, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { isRecordPath, RECORD_FOLDERS } from '../model/layout';
import { toPosix } from './location';
import type { MarkdownStateManager } from './markdown-state-manager';
import { yieldToOthers } from './task-index';

const QUIET_MS = 15;
const LONGEST_DELAY_MS = 1500;
const POLL_MS = 500;
/** Network drives and overflowing event queues lose events, so now and then every file is checked. */
const SWEEP_MS = 20_000;

/** Windows will not remove or rename a folder while one inside it is watched, but one watch there can cover a tree. */
const IS_ONE_WATCH = process.platform === 'win32';
const needsWatch = (folder: string): boolean => !IS_ONE_WATCH || folder === '';

const isBoardText = (path: string): boolean => /\.(md|ya?ml)$/i.test(path);

interface Watch {
  /** Absent where the system refused, as when its watches have run out. */
  handle: FSWatcher | undefined;
  identity: string | undefined;
}

/** `fs.watch` goes dead when its folder is removed and made again, as a branch switch can do. This tells the two apart. */
function identityOf(folder: string): string | undefined {
  try {
    const { ino, birthtimeMs } = statSync(folder);
    return `${ino}/${birthtimeMs}`;
  } catch {
    return undefined;
  }
}

/** Keeps a store up to date with its folder. There is one per store, however many boards show it. */
export class Watcher {
  private readonly watches = new Map<string, Watch>();
  private changed: Set<string> | 'all' | undefined;
  private firstEventAt = 0;
  private sweptAt = Date.now();
  private timer: NodeJS.Timeout | undefined;
  private recordTimer: NodeJS.Timeout | undefined;
  private readonly poll = setInterval(() => this.check(), POLL_MS).unref();
  private isClosed = false;

  constructor(
    private readonly store: MarkdownStateManager,
    private readonly onError: (error: unknown) => void,
  ) {
    store.isWatched = true;
    this.changed = 'all';
    this.rewatch();
    void this.flush();
  }

  close(): void {
    this.isClosed = true;
    this.store.isWatched = false;
    clearInterval(this.poll);
    clearTimeout(this.timer);
    clearTimeout(this.recordTimer);
    for (const { handle } of this.watches.values()) handle?.close();
  }

  /** Takes in what was written just now, without checking every file. */
  async settle(): Promise<void> {
    await yieldToOthers();
    this.check();
    await this.flush();
    await this.store.refresh([]);
  }

  /** Notes one changed file, or with no path that anything may have changed. */
  private notice(path?: string): void {
    if (!this.changed) this.firstEventAt = Date.now();
    this.changed ??= new Set();
    if (path === undefined) this.changed = 'all';
    else if (this.changed !== 'all') this.changed.add(path);
    if (Date.now() - this.firstEventAt > LONGEST_DELAY_MS) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flushUnlessGitIsBusy(), QUIET_MS);
  }

  /** A checkout holds git's index lock while it rewrites files. Waiting for it gives one repaint. */
  private flushUnlessGitIsBusy(): void {
    const { repository } = this.store.location;
    const isBusy = repository && existsSync(join(repository.gitDir, 'index.lock'));
    if (isBusy && Date.now() - this.firstEventAt < LONGEST_DELAY_MS)
      this.timer = setTimeout(() => this.flushUnlessGitIsBusy(), QUIET_MS);
    else void this.flush();
  }

  private async flush(): Promise<void> {
    const { changed } = this;
    if (!changed) return;
    this.changed = undefined;
    try {
      await this.store.refresh(changed === 'all' || changed.size > 200 ? undefined : changed);
      // Files may have appeared in a new folder before it was watched. The next poll looks, after the page has this change.
      if (!this.isClosed && this.rewatch()) this.sweptAt = 0;
    } catch (error) {
      this.onError(error);
    }
  }

  private check(): void {
    const isBlind = [...this.watches].some(
      ([folder, { handle, identity }]) => needsWatch(folder) && identity && !handle,
    );
    if (!this.rewatch() && Date.now() - this.sweptAt < (isBlind ? 4 * POLL_MS : SWEEP_MS)) return;
    this.sweptAt = Date.now();
    this.notice();
    this.store.saveIndex();
  }

  private noticeRecords(): void {
    clearTimeout(this.recordTimer);
    this.recordTimer = setTimeout(() => this.store.noteRecordsChange(), QUIET_MS);
  }

  private onEvent(folder: string, event: string, name: string | null): void {
    const path = folder + toPosix(name ?? '');
    if (path.endsWith('-tmp')) return;
    if (isRecordPath(path)) return void this.noticeRecords();
    // A tree's watch also reports logs and transcripts, and each folder whose files change.
    const parent = path.slice(0, path.lastIndexOf('/') + 1);
    if (IS_ONE_WATCH && (!this.watches.has(parent) || (event === 'change' && name && !isBoardText(path)))) return;
    // Where names ignore letter case, only a new listing shows what a renamed file is called.
    const isEdit = event === 'change' || process.platform === 'linux';
    this.notice(isEdit && isBoardText(path) ? path : undefined);
  }

  /** Watches each folder that holds tasks, and says whether any watch had to change. */
  private rewatch(): boolean {
    const wanted = new Set(['', ...this.store.folders, ...RECORD_FOLDERS.map((name) => `${name}/`)]);
    let renewed = false;
    for (const folder of new Set([...wanted, ...this.watches.keys()])) {
      const absolute = this.store.location.absolute(folder);
      const identity = identityOf(absolute);
      const old = this.watches.get(folder);
      if (old && wanted.has(folder) && old.identity === identity) continue;
      old?.handle?.close();
      this.watches.delete(folder);
      if (!wanted.has(folder)) continue;
      if (!isRecordPath(folder)) renewed = true;
      else if (old) this.noticeRecords();
      const entry: Watch = { handle: undefined, identity };
      this.watches.set(folder, entry);
      if (!needsWatch(folder)) continue;
      try {
        entry.handle = watch(absolute, { persistent: false, recursive: IS_ONE_WATCH }, (event, name) =>
          this.onEvent(folder, event, name),
        ).on('error', () => {
          entry.identity = undefined;
        });
      } catch {
        // The poll covers it.
      }
    }
    return renewed;
  }
}
