import { lstatSync, readFileSync, type Stats } from 'node:fs';
import { relative } from 'node:path';
import { BoardError } from '../../model/errors';
import { Corpus } from '../../model/retrieval/corpus';
import { indexFile } from '../../model/retrieval/documents';
import { type Role, roleOf } from '../../model/retrieval/roles';
import { type BoardLocation, toPosix } from '../../store/location';
import { Workspace } from '../workspace';
import { type Entry, type History, loadIndex, type SavedIndex, saveIndex } from './index-file';
import { updateHistory } from './index-history';
import { inSlices } from './pace';

const MOST_FILES = 100_000;
const MOST_BYTES = 512 * 1024;
/** Progress is told only of work that a person would notice. */
const PROGRESS_MS = 250;
const SAVE_AFTER_MS = 2000;

export interface Watch {
  signal?: AbortSignal;
  onProgress?(message: string): void;
}

function statsOf(file: string): Stats | undefined {
  try {
    return lstatSync(file);
  } catch {
    return undefined;
  }
}

/** A source file's text. Undefined for a link, a folder, or what is binary, too large or gone. */
export function readSource(file: string, stats = statsOf(file)): string | undefined {
  try {
    const text = stats?.isFile() && stats.size <= MOST_BYTES ? readFileSync(file, 'utf8') : undefined;
    return text?.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}

/** A file may change again within its clock's tick, which on some disks is two seconds. */
const isSettled = ({ ctimeMs }: Stats): boolean => Date.now() - ctimeMs > (ctimeMs % 1000 === 0 ? 2000 : 50);

function indexable(paths: readonly string[], isWanted: (path: string) => boolean): string[] {
  const wanted = paths.filter(isWanted);
  if (wanted.length <= MOST_FILES) return wanted;
  throw new BoardError(
    'invalid',
    `The coach indexes up to ${MOST_FILES} files, and this project has ${wanted.length}. Turn it off here, or use a sparse checkout.`,
  );
}

let latest: CodeIndex | undefined;

/** The words of a project's files and commits. It is checked against the disk at each use, so it needs no watcher. */
export class CodeIndex {
  readonly workspace: Workspace;
  /** Every file that a model may see, and what was indexed of them, as of the last refresh. */
  paths: string[] | undefined;
  corpus: Corpus | undefined;
  private entries: Map<string, Entry> | undefined;
  /** The listing that `entries` follows, in its order. Unset by a refresh that did not finish. */
  private listed: string[] | undefined;
  private history: History = { changes: [] };
  private unsaved = 0;
  private hasServed = false;
  private saveTimer: NodeJS.Timeout | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(private readonly location: BoardLocation) {
    this.workspace = new Workspace(location.projectRoot);
  }

  /** Only the latest project's is kept in memory. */
  static of(location: BoardLocation): CodeIndex {
    if (latest?.location.folder !== location.folder) latest = new CodeIndex(location);
    return latest;
  }

  absolute(path: string): string {
    return `${this.workspace.root}/${path}`;
  }

  /** Only a file that a model may see is read, whoever names it. */
  read(path: string): string | undefined {
    return this.paths?.includes(path) ? readSource(this.absolute(path)) : undefined;
  }

  refresh(watch: Watch = {}): Promise<Corpus> {
    const result = this.queue.then(() => this.update(watch));
    this.queue = result.catch(() => {});
    return result;
  }

  private async load(): Promise<Map<string, Entry>> {
    const { entries, history } = await loadIndex(this.location);
    this.history = history;
    this.entries = new Map(entries.map((entry) => [entry.path, entry]));
    return this.entries;
  }

  private async findTouched(entries: Map<string, Entry>): Promise<Set<string>> {
    const touched = new Set<string>();
    await inSlices([...entries.values()], ({ path, changedAt, size }) => {
      const stats = statsOf(this.absolute(path));
      if (stats ? stats.ctimeMs !== changedAt || stats.size !== size : size >= 0) touched.add(path);
    });
    return touched;
  }

  private entryOf(path: string, role: Role): Entry {
    const stats = statsOf(this.absolute(path));
    const changedAt = stats && isSettled(stats) ? stats.ctimeMs : 0;
    const text = readSource(this.absolute(path), stats);
    return { path, changedAt, size: stats?.size ?? -1, file: text ? indexFile(path, role, text) : undefined };
  }

  private noteChanges(count: number): void {
    this.unsaved += count;
    if (count > 0) this.corpus = undefined;
  }

  /** A command may end after its one request. A host that asks again has time to save between requests. */
  private async save(index: SavedIndex): Promise<void> {
    this.unsaved = 0;
    if (!this.hasServed) return saveIndex(this.location, index);
    clearTimeout(this.saveTimer);
    this.saveTimer = setTimeout(() => {
      this.queue = this.queue.then(() => saveIndex(this.location, index));
    }, SAVE_AFTER_MS).unref();
  }

  private async update({ signal, onProgress }: Watch): Promise<Corpus> {
    // Git lists the files and new commits while this process looks at the files that it knows.
    const loaded = Promise.resolve(this.entries ?? this.load());
    const newHistory = loaded.then(() => updateHistory(this.history, this.location.repository));
    // Its failure is thrown below, unless another comes first.
    newHistory.catch(() => {});
    const [paths, entries, touched] = await Promise.all([
      this.workspace.files(),
      loaded,
      loaded.then((entries) => this.findTouched(entries)),
    ]);
    this.paths = paths;
    const { listed, corpus } = this;
    const isSameList = paths === listed;
    this.listed = undefined;
    const board = toPosix(relative(this.workspace.root, this.location.folder));
    const wanted = isSameList ? undefined : indexable(paths, (path) => entries.has(path) || !!roleOf(path, board));
    const stale = wanted?.filter((path) => touched.has(path) || !entries.has(path)) ?? [...touched];
    this.noteChanges(stale.length);
    let toldAt = performance.now();
    const tell = (done: number): void => {
      if (performance.now() - toldAt < PROGRESS_MS) return;
      toldAt = performance.now();
      onProgress?.(`Indexing the code: ${done} of ${stale.length} files`);
    };
    await inSlices(stale, (path) => entries.set(path, this.entryOf(path, roleOf(path, board) as Role)), signal, tell);
    const history = await newHistory;
    const current = wanted?.map((path) => entries.get(path) as Entry) ?? [...entries.values()];
    if (wanted) this.entries = new Map(current.map((entry) => [entry.path, entry]));
    const hasNewCommits = history.head !== this.history.head;
    this.noteChanges(entries.size - current.length + Number(hasNewCommits));
    this.history = history;
    if (hasNewCommits || this.unsaved * 200 > current.length) await this.save({ entries: current, history });
    this.corpus ??= new Corpus(
      current.map(({ file }) => file).filter((file) => file !== undefined),
      history.changes,
      corpus,
    );
    this.listed = paths;
    this.hasServed = true;
    return this.corpus;
  }
}
