import { addTo, uniqueBy } from '../collections';
import { today } from '../dates';
import { LIMITS } from '../limits';
import { dayOf } from '../planning/days';
import type { Groups } from '../planning/groups';
import { MOST_DAYS, type Sprint } from '../planning/sprint';
import type { Item } from './item';
import type { ReadDate } from './source-dates';

export interface NewSprint {
  name: string;
  status: Sprint['status'];
  start?: string;
  durationDays?: number;
}

function describe(name: string, items: Item[], isOver: (item: Item) => boolean, readDate: ReadDate): NewSprint {
  const [first] = items as [Item];
  const [start, next] = (first.sprintSpan ?? []).map((text) => text && readDate(first, text));
  const durationDays = start && next ? dayOf(next) - dayOf(start) : 0;
  if (!start || !next || durationDays < 1 || durationDays > MOST_DAYS)
    return { name, status: items.every(isOver) ? 'completed' : 'planned' };
  return { name, status: next <= today() ? 'completed' : start <= today() ? 'active' : 'planned', start, durationDays };
}

/** The sprints that these items name and the board lacks. */
export function newSprints(
  items: Item[],
  known: Groups<Sprint>,
  isOver: (item: Item) => boolean,
  readDate: ReadDate,
): NewSprint[] {
  const members = new Map<string, Item[]>();
  for (const item of items) if (item.sprint) addTo(members, item.sprint, item);
  const names = [...members.keys()].filter(
    (name) => !known.find(name) && name.length <= LIMITS.titleCharacters && !/^(backlog|current|next)$/i.test(name),
  );
  const sprints = uniqueBy(names, (name) => known.newId(name)).map((name) =>
    describe(name, members.get(name) as Item[], isOver, readDate),
  );
  // A board has one active sprint.
  for (const other of sprints.filter(({ status }) => status === 'active').slice(known.current ? 0 : 1))
    other.status = 'planned';
  return sprints;
}
