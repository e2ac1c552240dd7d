import type { Board } from '../board';
import { readRecord } from '../record';
import { firstError, type Task } from '../task';
import { fieldOf } from '../vocabulary';
import { compareText } from '../words';
import { itemFrom, meaningOf } from './fields';
import type { Item, ItemLink, Skipped, Source } from './item';
import { entriesAsData } from './yaml-data';

/** The board's own reader says what the id and title are, so no looser name for them applies. */
const isField = ([key]: [string, unknown]): boolean =>
  fieldOf(key) !== undefined ||
  ['description', 'criteria', 'blocks', 'done', 'archived'].includes(meaningOf(key)?.name ?? '');

function toItem(board: Board, task: Task, text: string): Item {
  const { frontmatter, bodyStart } = readRecord(text);
  const stage = board.stageOf(task);
  const { id, title, path, archived } = task;
  const entries = Object.entries(entriesAsData(frontmatter?.root.entries ?? []));
  const item = itemFrom(path, entries.filter(isField));
  const isUnstaged = board.fileOf(task).stage === undefined && stage === board.settings.stages[0];
  return {
    ...item,
    id,
    title,
    stage: isUnstaged ? item.stage : stage.id,
    archived: archived || item.archived,
    body: text.slice(bodyStart),
    extra: { ...item.extra, ...Object.fromEntries(entries.filter((entry) => !isField(entry))) },
  };
}

/** Another tool's folder, read as it would be were it opened as a board. */
export function readMarkdownFolder(board: Board, texts: ReadonlyMap<string, string>, skipped: Skipped[]): Source {
  const items = new Map<Task, Item>();
  const byId = (a: Task, b: Task): number =>
    compareText(board.fileOf(a).key, board.fileOf(b).key) || Number(a.archived) - Number(b.archived);
  for (const task of board.tasks.toSorted(byId)) {
    const error = board.fileOf(task).unreadable && firstError(task);
    if (error) skipped.push({ source: `${task.path}:${error.line}`, reason: error.message });
    else items.set(task, toItem(board, task, texts.get(task.path) ?? ''));
  }
  const link = (id: string): ItemLink => items.get(board.find(id) as Task) ?? id;
  for (const [order, task] of board.sort([...items.keys()]).entries()) {
    const item = items.get(task) as Item;
    item.order = order;
    if (task.dependsOn.length > 0) item.dependsOn = task.dependsOn.map(link);
    if (task.parent) item.parent = link(task.parent);
  }
  return { format: 'markdown', items: [...items.values()], skipped, stages: board.stages };
}
