import fuzzysort, { type SnapshotKey } from 'fuzzysort';
import { projectFiles } from '../../ai/context/project-files';
import type { Board } from '../../model/board';
import type { Task } from '../../model/task';
import { readAgents } from '../../store/agents';
import type { MarkdownStateManager } from '../../store/markdown-state-manager';

export interface Completion {
  kind: 'agent' | 'task' | 'file' | 'folder';
  name: string;
  detail?: string;
}

const [MOST, MOST_TASKS] = [12, 4];
const snapshots = new WeakMap<Board, SnapshotKey<Task>>();

function tasksLike(board: Board, query: string): Task[] {
  const snapshot =
    snapshots.get(board) ??
    fuzzysort.snapshot(
      board.tasks.filter(({ archived }) => !archived),
      { key: ({ id, title }) => `${id} ${title}` },
    );
  snapshots.set(board, snapshot);
  const named = query ? board.find(query) : undefined;
  const found = query
    ? fuzzysort.go(query, snapshot, { limit: MOST }).map(({ obj }) => obj)
    : board.tasks.slice(0, MOST_TASKS);
  return [...new Set([...(named ? [named] : []), ...found])];
}

/** What a mention that is being typed may mean: agents and files after `@`, and files and tasks after `#`. */
export async function completeMention(
  store: MarkdownStateManager,
  sigil: string,
  query: string,
): Promise<Completion[]> {
  const paths = (await projectFiles(store.location.projectRoot)).search(query, MOST);
  const files = paths.map((name): Completion => ({ kind: name.endsWith('/') ? 'folder' : 'file', name }));
  if (sigil === '@') {
    const all = readAgents(store);
    const agents = query ? fuzzysort.go(query, all, { key: 'id', threshold: 0 }).map(({ obj }) => obj) : all;
    return [
      ...agents.map(({ id, description }): Completion => ({ kind: 'agent', name: id, detail: description })),
      ...files,
    ].slice(0, Math.max(MOST, agents.length));
  }
  const board = await store.read();
  const tasks = tasksLike(board, query).map(({ id, title }): Completion => ({ kind: 'task', name: id, detail: title }));
  const wantsTask =
    /^\d+$/.test(query) || (query.length > 1 && tasks[0]?.name.toLowerCase().startsWith(query.toLowerCase()));
  return (
    wantsTask ? [...tasks, ...files] : [...files.slice(0, MOST - Math.min(tasks.length, MOST_TASKS)), ...tasks]
  ).slice(0, MOST);
}
