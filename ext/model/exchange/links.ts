import { addTo } from '../collections';
import { idKey, parseId } from '../ids';
import { fold } from '../words';
import type { Item, ItemLink, Source } from './item';

/** An item of this import, or the id of a task on the board. */
export type Target = Item | string;

export interface Links {
  dependsOn: Target[];
  parent?: Target;
  /** Links as written that lead to nothing, by field. */
  missing: Map<string, string[]>;
}

/** A column of whole numbers may be saved as `12.0`. */
const keyOf = (id: string): string => idKey(id.replace(/^(\d+)\.0$/, '$1'));

/** Keeps the first of two with one key. */
const indexBy = (items: Item[], keysOf: (item: Item) => string[]): Map<string, Item> =>
  new Map(items.toReversed().flatMap((item) => keysOf(item).map((key) => [key, item])));

/** Follows every link by id, by title, through `onBoard`, and in a source without ids by position. */
export function linkItems({ items, format }: Source, onBoard: (name: string) => string | undefined): Map<Item, Links> {
  const byId = indexBy(items, ({ id }) => (id === undefined ? [] : [keyOf(id)]));
  const byAlias = indexBy(items, ({ aliases }) => aliases.map(keyOf));
  const byTitle = indexBy(items, ({ title }) => [fold(title)]);
  const present = new Set(items);
  const tops = items.filter(({ parent }) => typeof parent !== 'object');
  const byPosition = (name: string): Item | undefined =>
    byId.size === 0 && format === 'plan' ? tops[Number(parseId(name)?.digits) - 1] : undefined;
  const find = (name: string): Target | undefined =>
    byId.get(keyOf(name)) ?? byAlias.get(keyOf(name)) ?? byTitle.get(fold(name)) ?? onBoard(name) ?? byPosition(name);

  const links = new Map(items.map((item): [Item, Links] => [item, { dependsOn: [], missing: new Map() }]));
  for (const [item, own] of links) {
    const follow = (field: string, link: ItemLink): Target[] => {
      const whole = typeof link === 'string' ? find(link) : present.has(link) ? link : undefined;
      if (whole) return [whole];
      const name = typeof link === 'string' ? link : (link.id ?? link.where);
      const parts = name
        .split(/[,;|]/)
        .map((part) => part.trim())
        .filter(Boolean);
      const words = name.split(/\s+/);
      if (parts.length > 1) return parts.flatMap((part) => follow(field, part));
      if (words.length > 1 && words.every(find)) return words.flatMap((word) => follow(field, word));
      addTo(own.missing, field, name);
      return [];
    };
    own.dependsOn = item.dependsOn.flatMap((link) => follow('dependsOn', link)).concat(own.dependsOn);
    for (const target of item.blocks.flatMap((link) => follow('blocks', link))) {
      if (typeof target === 'string') addTo(own.missing, 'blocks', target);
      else links.get(target)?.dependsOn.push(item);
    }
    // `3.1` is a subtask of `3`, whether or not it says so.
    const above = format === 'agent-board' ? undefined : /^(.+)\.(?!0$)\d+$/.exec(item.id ?? '')?.[1];
    own.parent = item.parent ? follow('parent', item.parent)[0] : above && byId.get(keyOf(above));
  }
  return links;
}
