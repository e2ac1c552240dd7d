import { appendFileSync, lstatSync, readdirSync, readFileSync, rmSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { type Entry, type Said, Thread, type ThreadLine } from '../model/chat/thread';
import { BoardError } from '../model/errors';
import { writeError } from './files';
import { localFolder } from './local-folder';
import { type BoardLocation, isFolder, nameFor } from './location';
import { isLocked, withLock } from './lock';

const ENDING = '.jsonl';
const MOST_BYTES = 256 * 1024 ** 2;

/** A thread's file. Lines are only ever added, so a crash can cost no more than the last one. */
export class ThreadFile {
  private readonly file: string;
  private readonly lockFolder: string;
  private loaded: Thread | undefined;
  private hasWritten = false;

  constructor(
    private readonly location: BoardLocation,
    readonly id: string,
  ) {
    if (!/^[\w-]{1,80}$/.test(id)) throw new BoardError('not-found', `"${id}" is not a thread's id.`);
    this.file = join(localFolder(location, 'threads', { creates: false }), id + ENDING);
    this.lockFolder = join(location.sharedFolder, 'threads', nameFor(this.file));
  }

  /** Newest first. */
  static all(location: BoardLocation): ThreadFile[] {
    const folder = localFolder(location, 'threads', { creates: false });
    return (isFolder(folder) ? readdirSync(folder, { withFileTypes: true }) : [])
      .filter((entry) => entry.isFile() && /^[\w-]{1,80}\.jsonl$/.test(entry.name))
      .map(({ name }) => new ThreadFile(location, name.slice(0, -ENDING.length)))
      .map((file) => ({ file, time: file.stats?.mtimeMs ?? 0 }))
      .sort((a, b) => b.time - a.time)
      .map(({ file }) => file);
  }

  /** `last` is the one that changed most recently. */
  static require(location: BoardLocation, id: string): ThreadFile {
    const file = id === 'last' ? ThreadFile.all(location)[0] : new ThreadFile(location, id);
    if (!file?.stats)
      throw new BoardError('not-found', `There is no thread "${id}". List them with "agent-board thread list".`);
    return file;
  }

  get stats(): Stats | undefined {
    const stats = lstatSync(this.file, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) throw new BoardError('unreadable', `${this.file} is not a regular file.`);
    return stats;
  }

  /** It can still be listed and deleted. */
  get isTooLarge(): boolean {
    return (this.stats?.size ?? 0) > MOST_BYTES;
  }

  get thread(): Thread {
    if (!this.loaded && this.isTooLarge) throw new BoardError('unreadable', `${this.file} is over 256 MB.`);
    this.loaded ??= Thread.read(this.stats ? readFileSync(this.file, 'utf8') : '');
    return this.loaded;
  }

  get isAnswering(): boolean {
    return isLocked(this.lockFolder);
  }

  /** One window or process at a time changes the conversation. */
  alone<T>(work: () => Promise<T>): Promise<T> {
    const fresh = (): Promise<T> => {
      this.loaded = undefined;
      return work();
    };
    return withLock(
      this.lockFolder,
      fresh,
      new BoardError('locked', 'This thread is still being answered. Stop that first, or wait for it.'),
    );
  }

  write(line: ThreadLine): void {
    const { thread } = this;
    if (!this.hasWritten) localFolder(this.location, 'threads');
    // The line break comes first, so that a line that a crash cut short cannot swallow this one.
    const text = `\n${JSON.stringify(line)}`;
    if ((this.stats?.size ?? 0) + Buffer.byteLength(text) > MOST_BYTES)
      throw new BoardError('invalid', 'This thread has reached 256 MB. Start a new one.');
    try {
      appendFileSync(this.file, text, { mode: 0o600 });
    } catch (error) {
      throw writeError(this.file, error);
    }
    this.hasWritten = true;
    thread.apply(line);
  }

  entryFor(said: Said, parent = this.thread.head): Entry {
    return { id: this.thread.lastId + 1, parent, ...said };
  }

  remove(): void {
    rmSync(this.file, { force: true });
  }
}
