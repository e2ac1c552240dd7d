import { join } from 'node:path';
import { Board } from '../model/board';
import { BoardError } from '../model/errors';
import { isRecordPath, isTaskPath } from '../model/layout';
import type { Task, TaskFile } from '../model/task';
import { BoardSettings } from './board-settings';
import { type FileText, readBoardFile } from './files';
import { BoardLocation, isFolder } from './location';
import { withLock } from './lock';
import { SearchIndex } from './search-index';
import { TaskIndex } from './task-index';
import { type FileChange, Transaction, type UnsavedEditors } from './transaction';

export interface Committed<T> {
  result: T;
  changes: FileChange[];
  /** These tasks with the changes in them. */
  tasksAt(paths: readonly string[]): Task[];
}

const mayHoldTask = (path: string): boolean => isTaskPath(path, () => false);

/** One board's task files: the current `Board`, and the one path by which anything is written. */
export class MarkdownStateManager {
  readonly location: BoardLocation;
  readonly settings: BoardSettings;
  /** Set by a watcher, which spares each read from checking every file. */
  isWatched = false;
  /** Goes up with each change that wrote something. */
  writeCount = 0;
  private readonly index: TaskIndex;
  private searchIndex: SearchIndex | undefined;
  private board: Board | undefined;
  private existed = false;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly listeners = new Set<(board: Board) => void>();
  private readonly recordListeners = new Set<() => void>();

  constructor(
    folder: string,
    private readonly editors?: UnsavedEditors,
  ) {
    this.location = new BoardLocation(folder);
    this.settings = new BoardSettings(this.location);
    this.index = new TaskIndex(this.location);
  }

  get exists(): boolean {
    return isFolder(this.location.folder);
  }

  get folders(): readonly string[] {
    return this.index.folders;
  }

  onChange(listener: (board: Board) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** For plans, sprints, agents, memories, templates and `mcp.json`, which are read when asked for. */
  onRecordsChange(listener: () => void): () => void {
    this.recordListeners.add(listener);
    return () => this.recordListeners.delete(listener);
  }

  noteRecordsChange(): void {
    for (const listener of this.recordListeners) listener();
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  private async update(paths?: Iterable<string>): Promise<Board> {
    let changed = false;
    if (paths && this.board)
      for (const path of paths) changed = (mayHoldTask(path) && this.index.update(path)) || changed;
    else changed = await this.index.refresh();
    const settings = this.settings.read();
    const { exists } = this;
    if (this.board && !changed && settings === this.board.settings && exists === this.existed) return this.board;

    const board = new Board(settings, this.index.files, this.index.problems);
    [this.board, this.existed] = [board, exists];
    for (const listener of this.listeners) listener(board);
    return board;
  }

  /** Looks at the files again: all of them, or just `paths`. */
  refresh(paths?: Iterable<string>): Promise<Board> {
    return this.inTurn(() => this.update(paths));
  }

  /** What the files say, without the work of building a board where none is open. */
  async readFiles(): Promise<readonly TaskFile[]> {
    if (this.board) return (await this.refresh()).files;
    await this.inTurn(() => this.index.refresh());
    return this.index.files;
  }

  /** Keeps what was read for the next process. Hosts call it once the user has the answer. */
  saveIndex(): void {
    this.index.save();
  }

  private requireBoard(): void {
    if (!this.exists)
      throw new BoardError(
        'no-board',
        `There is no board at ${this.location.folder}. Create one with "agent-board init", or name one with --dir.`,
      );
  }

  async read(): Promise<Board> {
    this.requireBoard();
    return this.isWatched && this.board ? this.board : this.refresh();
  }

  readFile(path: string): FileText | undefined {
    const file = readBoardFile(this.location, path);
    const unsaved = file && this.editors?.textOf(this.location.absolute(path));
    return unsaved === undefined ? file : { text: unsaved };
  }

  /** Scores by path, for the board as last read. */
  search(query: string): Promise<Map<string, number>> {
    return this.inTurn(() => {
      this.searchIndex ??= new SearchIndex(this.location);
      return this.searchIndex.search(this.index.entries, query);
    });
  }

  /** One git action at a time. This is not the board's lock, so a hook may still change the board. */
  async inGitTurn<T>(work: () => Promise<T>): Promise<T> {
    this.requireBoard();
    try {
      return await withLock(join(this.location.sharedFolder, 'git'), work);
    } finally {
      if (this.isWatched) await this.refresh();
    }
  }

  /** Locks, reads again, lets `work` gather its changes, and writes them atomically. A `known` board spares reading the other tasks. */
  change<T>(
    work: (transaction: Transaction) => T | Promise<T>,
    { creates = false, known }: { creates?: boolean; known?: Board } = {},
  ): Promise<Committed<T>> {
    return this.inTurn(async () => {
      if (!creates) this.requireBoard();
      const [result, { changes, board }] = await withLock(this.location.sharedFolder, async () => {
        const transaction = new Transaction(known ?? (await this.update()), this.location, this.editors);
        const outcome = await work(transaction);
        await transaction.commit();
        return [outcome, transaction] as const;
      });
      if (changes.length > 0) this.writeCount++;
      const paths = changes.flatMap((change) =>
        'movedFrom' in change ? [change.movedFrom, change.path] : change.path,
      );
      if (paths.some(isRecordPath)) this.noteRecordsChange();
      if (this.isWatched) await this.update(paths);
      else {
        for (const path of paths.filter(mayHoldTask)) this.index.update(path);
        this.board = undefined;
      }
      const tasksAt = (wanted: readonly string[]): Task[] =>
        board
          .tasksAfter(
            [...new Set([...wanted, ...paths])].flatMap((path) => this.index.entries.get(path)?.task ?? []),
            paths,
          )
          .slice(0, wanted.length);
      return { result, changes, tasksAt };
    });
  }
}
