import { uniqueBy } from '../collections';
import type { Conventions } from '../conventions';
import { today } from '../dates';
import { LIMITS } from '../limits';
import { labelName, personName } from '../task';
import { readPoints } from '../task-read';
import type { TaskEdit } from '../task-write';
import { priorityOf } from '../vocabulary';
import { fold } from '../words';
import type { Data, Item } from './item';
import type { ReadDate } from './source-dates';

/** The item's fields as the board spells them, and the values that none of them can hold. */
export function itemEdit(item: Item, conventions: Conventions, readDate: ReadDate): { edit: TaskEdit; unread: Data } {
  const unread: Data = {};
  const read = (
    field: 'priority' | 'points' | 'created' | 'due',
    reader: (text: string) => string | undefined,
  ): string | undefined => {
    const text = item[field];
    const value = text === undefined ? undefined : reader(text);
    if (text !== undefined && value === undefined) unread[field] = text;
    return value;
  };
  const readPriority = (text: string): string | undefined => {
    // As in `P1 - High`, where the word says more than the number.
    const priority =
      priorityOf(text) ??
      text
        .split(/[^\p{L}\d]+/u)
        .map(priorityOf)
        .findLast(Boolean);
    return priority && conventions.priority(priority);
  };
  const { title, sprint, plan, workspace } = item;
  if (title.length > LIMITS.titleCharacters) unread.title = title;
  const people = uniqueBy(item.assignees.map(personName), fold).map((name) => conventions.personPrefix() + name);
  const edit: TaskEdit = {
    set: {
      title: title.slice(0, LIMITS.titleCharacters).trim(),
      priority: read('priority', readPriority),
      points: read('points', (text) => readPoints(text.normalize('NFKC'))?.toString()),
      created: read('created', (text) => readDate(item, text)) ?? today(),
      due: read('due', (text) => readDate(item, text)),
      sprint,
      plan,
      workspace,
    },
    lists: {
      assignees: { map: String, add: people },
      labels: { map: String, add: uniqueBy(item.labels.map(labelName), fold) },
    },
  };
  return { edit, unread };
}
