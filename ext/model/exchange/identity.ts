import type { Board } from '../board';
import { addTo } from '../collections';
import { idKey } from '../ids';
import { readRecord } from '../record';
import type { Task } from '../task';
import { fold } from '../words';
import { nodeAt, textOf } from '../yaml/nodes';
import { type Data, FORMATS, type Item, type Source } from './item';

/** The key under which a task says where it came from. */
export const ORIGIN_KEY = 'imported';

const ORIGIN_FIELDS = ['from', 'id', 'hash', 'url'];

export interface Origin {
  from: string;
  id?: string;
  /** Of the title at the source, so that renaming the task here does not make it new. */
  hash: string;
  url?: string;
}

function hashOf(title: string): string {
  let hash = 0x811c9dc5;
  for (const character of fold(title)) hash = Math.imul(hash ^ (character.codePointAt(0) as number), 0x01000193);
  return `h${(hash >>> 0).toString(36)}`;
}

export function originOf({ format }: Source, { id, title, parent, extra }: Item): Origin {
  const scope = id === undefined && typeof parent === 'object' ? `${parent.title}/` : '';
  const url = format === 'github' ? (extra.html_url ?? extra.url) : undefined;
  return { from: format, id, hash: hashOf(scope + title), url: typeof url === 'string' ? url : undefined };
}

/** Renames the source's own keys that would be read as part of the origin. */
export function besideOrigin({ url }: Origin, data: Data): Data {
  const entries = Object.entries(data).filter(([, value]) => url === undefined || value !== url);
  return Object.fromEntries(
    entries.map(([key, value]) => [ORIGIN_FIELDS.includes(fold(key)) ? `source ${key}` : key, value]),
  );
}

export function readOrigin(text: string): Origin | undefined {
  if (!text.includes(`${ORIGIN_KEY}:`)) return undefined;
  const node = nodeAt(readRecord(text).frontmatter?.root, ORIGIN_KEY);
  const [from, id, hash, url] = ORIGIN_FIELDS.map((key) => textOf(nodeAt(node, key)));
  return from && hash ? { from, id, hash, url } : undefined;
}

type Known = readonly [Task, Origin];

/** Pairs each item with a task that has its key, each task once. */
function pair(items: [Item, Origin][], known: Known[], keyOf: (origin: Origin) => string | undefined): [Item, Task][] {
  const waiting = new Map<string | undefined, Task[]>();
  for (const [task, origin] of known.toReversed()) addTo(waiting, keyOf(origin), task);
  waiting.delete(undefined);
  return items.flatMap(([item, origin]): [Item, Task][] => {
    const task = waiting.get(keyOf(origin))?.pop();
    return task ? [[item, task]] : [];
  });
}

/**
 * The items that are on the board already. An id with the same title is the same item. An id alone is too if ids are
 * unique or if most of them agree, which tells a renamed item from another project that also counts from 1.
 */
export function findImported(source: Source, board: Board, origins: ReadonlyMap<Task, Origin>): Map<Item, Task> {
  const found = new Map<Item, Task>();
  const all = source.items.map((item): [Item, Origin] => [item, originOf(source, item)]);
  const match = (known: Known[], hasUniqueIds: boolean): void => {
    const among = (keyOf: (origin: Origin) => string | undefined): [Item, Task][] => {
      const used = new Set(found.values());
      return pair(
        all.filter(([item]) => !found.has(item)),
        known.filter(([task]) => !used.has(task)),
        keyOf,
      );
    };
    const same = among(({ id, hash, url }) => url ?? `${id && idKey(id)} ${hash}`);
    for (const [item, task] of same) found.set(item, task);
    const renamed = among(({ id, url }) => url ?? (id && idKey(id)));
    if (hasUniqueIds || same.length >= renamed.length) for (const [item, task] of renamed) found.set(item, task);
  };
  match(
    [...origins].filter(([, { from }]) => from === source.format),
    FORMATS[source.format].uniqueIds,
  );
  if (source.format === 'agent-board' || source.format === 'markdown')
    match(
      board.tasks.map((task) => [task, { from: '', id: task.id, hash: hashOf(task.title) }]),
      false,
    );
  return found;
}
