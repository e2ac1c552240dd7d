import { changesIn, type DayStep, listDaySteps } from '../../git/day-steps';
import type { RawChange } from '../../git/raw';
import { readGitFile } from '../../git/repository';
import { BoardError } from '../../model/errors';
import { type History, type Step, type Written, writtenIn } from '../../model/insights/timeline';
import { LIMITS } from '../../model/limits';
import type { TaskFile } from '../../model/task';
import { loadCache, saveCache } from '../cache';
import type { BoardRepository } from './board-repository';

interface Stored {
  /** The commit that it was read up to, and where a shallow clone ended then. */
  version: string;
  isCut: boolean;
  states: Written[];
  steps: (Step & DayStep)[];
}

export interface Watching {
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

const STEPS_AT_ONCE = 100;
const FILES_AT_ONCE = 1500;
const GIT_PROCESSES = 2;

/** While git works on one batch, another is parsed. */
async function inBatches<T>(items: readonly T[], size: number, work: (batch: T[]) => Promise<void>): Promise<void> {
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < items.length) {
      next += size;
      await work(items.slice(next - size, next));
    }
  };
  await Promise.all(Array.from({ length: GIT_PROCESSES }, worker));
}

/** The figures are all in the frontmatter, which is a twentieth of a usual file. */
function frontmatterOf(bytes: Buffer | undefined): Buffer | undefined {
  const closing = bytes?.indexOf('\n---', 8) ?? -1;
  return closing < 0 ? bytes : bytes?.subarray(0, closing + 4);
}

/** Reads the versions of task files that steps name, each once. */
class StepReader {
  private readonly indexes: Map<string, number>;
  private readonly versions = new Map<string, { key: string; state: number } | 'unreadable' | undefined>();

  constructor(
    private readonly board: BoardRepository,
    readonly states: Written[],
  ) {
    this.indexes = new Map(states.map((state, index) => [JSON.stringify(state), index]));
  }

  private intern(state: Written): number {
    const text = JSON.stringify(state);
    if (!this.indexes.has(text)) this.indexes.set(text, this.states.push(state) - 1);
    return this.indexes.get(text) as number;
  }

  take(blob: string, path: string, file: TaskFile | undefined): void {
    const version = file?.unreadable ? 'unreadable' : file && { key: file.key, state: this.intern(writtenIn(file)) };
    this.versions.set(blob + path, version);
  }

  async load(files: readonly (readonly [blob: string, path: string])[]): Promise<void> {
    const blobs = await this.board.git.blobs(files.map(([blob]) => blob));
    for (const [blob, path] of files)
      this.take(blob, path, this.board.version(path, frontmatterOf(blobs.get(blob)))?.file);
  }

  /** By key, so that a file that moves to the archive is one task. A version that cannot be read changes nothing. */
  taskChanges(files: readonly RawChange[]): Step['changes'] {
    const changes = new Map<string, Step['changes'][number]>();
    for (const { path, before, after } of files) {
      const sides = [before, after].map((blob) => this.versions.get(blob + path));
      for (const [side, version] of sides[1] === 'unreadable' ? [] : sides.entries()) {
        if (typeof version !== 'object') continue;
        const change = changes.get(version.key) ?? [version.key, -1, -1];
        change[side === 0 ? 1 : 2] = version.state;
        changes.set(version.key, change);
      }
    }
    return [...changes.values()].filter(([, before, after]) => before !== after);
  }
}

/** Only steps that are not in the cache are compared, after a rebase or a switch of branches too. */
async function readSteps(
  board: BoardRepository,
  head: string,
  cached: Stored | undefined,
  { signal, onProgress }: Watching,
): Promise<Omit<Stored, 'version'>> {
  const { steps, isCut } = await listDaySteps(board.git, head, LIMITS.commitsScanned);
  const known = new Map(cached?.steps.map(({ range, changes }) => [range, changes]));
  const missing = steps.filter(({ range }) => !known.has(range));
  const changed = new Map<string, RawChange[]>();
  const advance = (share: number): void => {
    if (signal?.aborted) throw new BoardError('stopped', 'Reading history was cancelled.');
    onProgress?.(Math.round(share * 100), 100);
  };
  await inBatches(missing, STEPS_AT_ONCE, async (batch) => {
    advance(changed.size / missing.length / 2);
    const lists = await changesIn(board.git, batch, board.folder);
    for (const [index, { range }] of batch.entries())
      changed.set(range, lists[index]?.filter(({ path }) => board.isTask(path)) ?? []);
  });

  const files = new Map<string, [string, string]>();
  for (const { path, before, after } of [...changed.values()].flat())
    for (const blob of [before, after]) if (blob) files.set(blob + path, [blob, path]);
  const reader = new StepReader(board, cached?.states ?? []);
  for (const { blob, file } of files.size > FILES_AT_ONCE ? (await board.againstWorkTree(head)).same : [])
    if (files.delete(blob + board.gitPath(file.path))) reader.take(blob, board.gitPath(file.path), file);
  let read = 0;
  await inBatches([...files.values()], FILES_AT_ONCE, async (batch) => {
    advance(0.5 + read / files.size / 2);
    await reader.load(batch);
    read += batch.length;
  });
  const changesOf = (range: string): Step['changes'] =>
    known.get(range) ?? reader.taskChanges(changed.get(range) ?? []);
  return { isCut, states: reader.states, steps: steps.map((step) => ({ ...step, changes: changesOf(step.range) })) };
}

/** What the commits up to HEAD did to the tasks. */
export async function readTaskHistory(board: BoardRepository, watching: Watching): Promise<History> {
  const { git, store } = board;
  const shallow = readGitFile(git.repository.commonDir, 'shallow') ?? '';
  const readCommitted = async (): Promise<Omit<Stored, 'version'>> => {
    const head = await git.ask('rev-parse', '--verify', 'HEAD');
    if (!head) return { isCut: false, states: [], steps: [] };
    const cached = loadCache<Stored>(store.location, 'history')?.data;
    const version = `${head} ${shallow}`;
    if (cached?.version === version) return cached;
    // Where a shallow clone ends, a commit seems to add every file.
    const usable = cached?.version.slice(head.length + 1) === shallow ? cached : undefined;
    const stored = { ...(await readSteps(board, head, usable, watching)), version };
    saveCache(store.location, 'history', stored);
    return stored;
  };
  const [status, { states, steps, isCut }] = await Promise.all([git.status(board.folder), readCommitted()]);
  return {
    states,
    steps,
    uncommitted: new Set(status.filter(({ path }) => board.isTask(path)).map(({ path }) => board.pathOf(path))),
    isShallow: shallow !== '',
    problem: isCut ? `Only the newest ${LIMITS.commitsScanned} commits are read.` : undefined,
  };
}
