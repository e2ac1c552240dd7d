import { addTo } from '../../model/collections';
import { BoardError } from '../../model/errors';
import {
  besideOrigin,
  findImported,
  ORIGIN_KEY,
  type Origin,
  originOf,
  readOrigin,
} from '../../model/exchange/identity';
import { type Data, FORMATS, type Item, nameOf, type Skipped, type Source } from '../../model/exchange/item';
import { itemEdit } from '../../model/exchange/item-edit';
import { itemText } from '../../model/exchange/item-text';
import { type Links, linkItems, type Target } from '../../model/exchange/links';
import { mentionRewriter } from '../../model/exchange/mentions';
import { type DateOrder, dateReader } from '../../model/exchange/source-dates';
import { type NewSprint, newSprints } from '../../model/exchange/source-sprints';
import { StageMap } from '../../model/exchange/source-stages';
import { formatEntries } from '../../model/exchange/yaml-data';
import { findCycles, formatPath } from '../../model/graph';
import { mayBeTask } from '../../model/layout';
import { LIMITS } from '../../model/limits';
import { isFinished } from '../../model/stages';
import { ARCHIVE, type Task } from '../../model/task';
import { isDeviceName, plural, slug } from '../../model/words';
import type { MarkdownStateManager } from '../../store/markdown-state-manager';
import { readPlanning } from '../../store/planning';
import type { Transaction } from '../../store/transaction';
import type { Draft } from '../create-tasks';

/** What an import would write. */
export interface ImportPlan {
  drafts: Map<Item, Draft>;
  stages: StageMap;
  sprints: NewSprint[];
  /** Set for an export of a board whose ids are all free here. */
  keepsIds: boolean;
  skipped: Skipped[];
  warnings: string[];
}

function readOrigins({ board }: Transaction, store: MarkdownStateManager): Map<Task, Origin> {
  const origins = new Map<Task, Origin>();
  for (const task of board.tasks) {
    const { hasOwnKeys } = board.fileOf(task);
    const origin = hasOwnKeys && readOrigin(store.readFile(task.path)?.text ?? '');
    if (origin) origins.set(task, origin);
  }
  return origins;
}

/** Takes out the items that cannot become tasks. */
function usableItems({ items, format }: Source, skipped: Skipped[]): Item[] {
  const ids = new Set<string>();
  return items.filter((item) => {
    const isRepeat = FORMATS[format].uniqueIds && item.id !== undefined && ids.size === ids.add(item.id).size;
    const isHuge =
      Buffer.byteLength(JSON.stringify([item.description, item.criteria, item.extra, item.title]) + (item.body ?? '')) >
      LIMITS.fileBytes - 1024;
    const reason = !item.title
      ? 'It has no title.'
      : isRepeat
        ? 'An earlier item has its id.'
        : isHuge && `It is over the limit of ${LIMITS.fileBytes / 1024 ** 2} MB for a task.`;
    if (reason) skipped.push({ source: nameOf(item), reason });
    return !reason;
  });
}

/** A link to what is not in the source may mean a task that an earlier import made, or one that a plan names by id. */
function boardLookup(
  { board }: Transaction,
  source: Source,
  origins: Map<Task, Origin>,
): (name: string) => string | undefined {
  const { format, items } = source;
  const earlier = new Map<string | undefined, string>();
  for (const [task, { from, id, url }] of origins)
    if (from === format) earlier.set(FORMATS[format].uniqueIds ? id : url, task.id);
  const mayNameOurs = format === 'plan' || (format === 'csv' && items.every(({ id }) => id === undefined));
  return (name) => earlier.get(name) ?? (mayNameOurs && /^\D/.test(name) ? board.find(name)?.id : undefined);
}

function cycleWarnings(links: Map<Item, Links>): string[] {
  return (['dependsOn', 'parent'] as const).flatMap((field) => {
    const edges = new Map(
      [...links].map(([item, own]) => [item, [own[field]].flat().filter((target) => typeof target === 'object')]),
    );
    return findCycles(edges.keys(), (item) => edges.get(item) ?? []).map(
      (cycle) =>
        `The source has a cycle, which is kept: ${formatPath(cycle.map(({ id, where }) => ({ id: id ?? where })))}.`,
    );
  });
}

/** Gives each kept id a file of its own, though it may be no file name or may come twice. */
function fileNamer(transaction: Transaction): (id: string) => string {
  const counts = new Map<string, number>();
  return (id) => {
    const stem = /^\w[\w.-]{0,80}$/.test(id) && mayBeTask(`${id}.md`) && !isDeviceName(id) ? id : `task-${slug(id)}`;
    for (;;) {
      const count = (counts.get(stem.toLowerCase()) ?? 0) + 1;
      counts.set(stem.toLowerCase(), count);
      const path = `${stem}${count > 1 ? ` (${count})` : ''}.md`;
      if (!transaction.exists(path) && !transaction.exists(ARCHIVE + path)) return path;
    }
  };
}

interface TaskText {
  body: string;
  /** The frontmatter that is no field. */
  own: Data;
}

/** A task that keeps its id keeps its own keys too, and needs no origin. */
function keptText(item: Item, left: Data): TaskText {
  const { body, short } = itemText(item, left);
  return { body, own: { ...(Object.keys(short).length > 0 && { [ORIGIN_KEY]: short }), ...item.extra } };
}

function importedText(source: Source, item: Item, left: Data): TaskText {
  const origin = originOf(source, item);
  // A board's ranks live on as the order of the cards. What a spreadsheet means by one is not known.
  const rank = source.format === 'markdown' || source.format === 'agent-board' ? undefined : item.rank;
  const { body, short } = itemText(item, besideOrigin(origin, { rank, ...item.extra, ...left }));
  return { body, own: { [ORIGIN_KEY]: { ...origin, ...short } } };
}

export function planImport(
  transaction: Transaction,
  store: MarkdownStateManager,
  read: Source,
  dateOrder?: DateOrder,
): ImportPlan {
  const { board, conventions } = transaction;
  const skipped = [...read.skipped];
  const source = { ...read, items: usableItems(read, skipped) };
  const origins = readOrigins(transaction, store);
  const present = findImported(source, board, origins);
  for (const item of source.items)
    if (present.has(item))
      skipped.push({ source: nameOf(item), reason: `It is on the board already, as ${present.get(item)?.id}.` });
  const items = source.items.filter((item) => !present.has(item));
  if (board.tasks.length + items.length > LIMITS.taskFiles)
    throw new BoardError('invalid', `The board would be over the limit of ${LIMITS.taskFiles} files.`);

  const keepsIds = source.format === 'agent-board' && items.every(({ id }) => id === undefined || !board.find(id));
  const onBoard = boardLookup(transaction, source, origins);
  const [links, rewriteMentions] = [linkItems(source, onBoard), mentionRewriter(source, onBoard)];
  const refs = new Map(items.map((item, index) => [item, `\0${index}`]));
  const refOf = (target: Target): string =>
    typeof target === 'string' ? target : (refs.get(target) ?? (present.get(target) as Task).id);
  const [stages, readDate] = [new StageMap(board, source), dateReader(source.items, dateOrder)];
  const fileFor = fileNamer(transaction);
  const notes = new Map<string, string[]>();

  const toDraft = (item: Item, index: number): Draft => {
    const { id, title, rank = null, archived = false, order = index } = item;
    const { dependsOn, parent, missing } = links.get(item) as Links;
    const { edit, unread } = itemEdit(item, conventions, readDate);
    const kept = keepsIds && id !== undefined ? { id, path: fileFor(id) } : undefined;
    const dangling = kept ? missing : new Map<string, string[]>();
    const left = { ...(!kept && Object.fromEntries(missing)), ...unread };
    for (const [field, value] of Object.entries(left))
      addTo(notes, field, `"${String(value).slice(0, 60)}" in ${nameOf(item)}`);

    const { body, own } = kept ? keptText(item, left) : importedText(source, item, left);
    if (kept) Object.assign(edit.set ?? {}, { rank }, item.created === undefined && { created: null });
    return {
      title,
      ref: refs.get(item),
      dependsOn: [...dependsOn.map(refOf), ...(dangling.get('dependsOn') ?? [])],
      parent: parent === undefined ? dangling.get('parent')?.[0] : refOf(parent),
      carried: {
        stage: stages.stageOf(item),
        order,
        archived,
        kept,
        edit: { ...edit, body },
        bodyWith: kept ? undefined : (idOf) => rewriteMentions(item, body, (target) => idOf(refOf(target))),
        ownKeys: formatEntries(own),
      },
    };
  };
  const drafts = new Map(items.map((item, index) => [item, toDraft(item, index)]));

  const isOver = (item: Item): boolean => item.archived || isFinished(stages.stageOf(item).kind);
  // An export that keeps its ids brings its own sprints.
  const sprints =
    keepsIds && source.files ? [] : newSprints(items, readPlanning(store.location, board).sprints, isOver, readDate);

  const warnings = [...notes].map(([field, examples]) => {
    const cause = ['dependsOn', 'blocks', 'parent'].includes(field)
      ? 'names something that is not in the source'
      : 'is not understood';
    return `In ${plural(examples.length, 'task')}, ${field} ${cause} and is kept as a note, such as ${examples[0]}.`;
  });
  return {
    drafts,
    stages,
    sprints,
    keepsIds,
    skipped,
    warnings: items.length > 0 ? [...warnings, ...cycleWarnings(links).slice(0, 10)] : [],
  };
}
