import type { RawChange } from '../../git/raw';
import type { TaskFile } from '../../model/task';
import { loadCache, saveCache } from '../cache';
import type { BoardRepository } from './board-repository';

/** What a task is to the others. */
type Row = [
  path: string,
  id: string,
  key: string,
  stage?: string | null,
  dependsOn?: string[] | null,
  parent?: string | null,
];

interface Stored {
  commit: string;
  rows: Row[];
}

const toRow = ({ path, id, key, stage, dependsOn, parent }: TaskFile): Row => [path, id, key, stage, dependsOn, parent];

const fromRow = (row: Row): TaskFile => ({
  path: row[0],
  id: row[1],
  key: row[2],
  title: '',
  stage: row[3] ?? undefined,
  dependsOn: row[4] ?? undefined,
  parent: row[5] ?? undefined,
});

/** `files` once `changes` are made. `written` are the tasks that those leave. */
export function afterChanges(
  board: BoardRepository,
  files: readonly TaskFile[],
  changes: readonly RawChange[],
  written: readonly TaskFile[],
): TaskFile[] {
  const changed = new Set(changes.map(({ path }) => path));
  return [...files.filter(({ path }) => !changed.has(board.gitPath(path))), ...written];
}

async function readBlobs(
  board: BoardRepository,
  wanted: [path: string, blob: string | undefined][],
): Promise<TaskFile[]> {
  const tasks = wanted.filter(([path]) => board.isTask(path));
  const blobs = await board.git.blobs(tasks.map(([, blob]) => blob));
  return tasks.flatMap(([path, blob]) => board.version(path, blobs.get(blob))?.file ?? []);
}

async function readCommit(board: BoardRepository, commit: string, cached: Stored | undefined): Promise<TaskFile[]> {
  // Git may have pruned the commit that was read last.
  const changes = cached && (await board.git.changes([cached.commit, commit], board.folder).catch(() => undefined));
  if (changes) {
    const written = await readBlobs(
      board,
      changes.map(({ path, after }) => [path, after]),
    );
    return afterChanges(board, cached.rows.map(fromRow), changes, written);
  }
  const { same, others } = await board.againstWorkTree(commit);
  return [...same.map(({ file }) => file), ...(await readBlobs(board, [...others]))];
}

/** The id, stage and links of every task at a commit. They are kept, so the next commit costs only its difference. */
export async function linksAt(board: BoardRepository, commit: string): Promise<TaskFile[]> {
  const { location } = board.store;
  const cached = loadCache<Stored>(location, 'links')?.data;
  if (cached?.commit === commit) return cached.rows.map(fromRow);
  const rows = (await readCommit(board, commit, cached)).map(toRow);
  saveCache<Stored>(location, 'links', { commit, rows });
  return rows.map(fromRow);
}
