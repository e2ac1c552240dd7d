import { addTo } from '../../ext/model/collections';
import { namesGroup, parseFilter } from '../../ext/model/filter';
import type { Stage } from '../../ext/model/stages';
import { PRIORITIES } from '../../ext/model/vocabulary';
import { compareText, fold } from '../../ext/model/words';
import { type Card, cards, parentsById } from './cards';
import { planning } from './planning';
import { reviewedChanges } from './review';
import { derived } from './signal';
import { type Grouping, type SortField, view } from './view';

/** The cards of one stage in one lane. The list view is a single cell with no stage. */
export interface Cell {
  key: string;
  lane: string;
  stage: Stage | undefined;
  cards: Card[];
  isCollapsed: boolean;
}

export interface Lane {
  /** The value that its cards share; empty for those that have none. */
  value: string;
  title: string;
  count: number;
  cells: Cell[];
  isCollapsed: boolean;
}

export const filter = derived(
  () => [view.filter, cards.stages, view.git?.advanced, namesGroup(view.filter) ? planning() : undefined],
  (query, stages, taken, groups) =>
    parseFilter(query, stages, { prefixes: true, taken, membership: groups?.membership }),
);

export const visibleCards = derived(
  () => [cards.all, filter(), view.found, reviewedChanges()],
  (all, { matchesFields, matchesWords, text, wantsArchive }, found, reviewed) => {
    // While a word is typed, what was found for its start stays, or those cards would blink at every key.
    const inText = found && (text.startsWith(found.text) || found.text.startsWith(text)) ? found.paths : undefined;
    return all.filter(
      (card) =>
        (wantsArchive || !card.archived) &&
        (!reviewed || reviewed.has(card.path)) &&
        matchesFields(card) &&
        (matchesWords(card) || inText?.has(card.path)),
    );
  },
);

/** Count and points of each stage, whatever the filter hides. */
export const stageTotals = derived(
  () => [cards.all],
  (all) => {
    const totals = new Map<string, { count: number; points: number }>();
    for (const card of all) {
      if (card.archived) continue;
      const total = totals.get(card.stage) ?? { count: 0, points: 0 };
      totals.set(card.stage, total);
      total.count++;
      total.points += card.points ?? 0;
    }
    return totals;
  },
);

/** The archive has no columns. */
export const showsList = (): boolean => view.isList || filter().wantsArchive;

const priorityPlace = (priority: string | null): number =>
  priority ? (PRIORITIES as readonly string[]).indexOf(priority) : PRIORITIES.length;

const LANE_VALUES: Record<Grouping, (card: Card) => readonly string[]> = {
  none: () => [],
  assignee: (card) => card.assignees,
  label: (card) => card.labels,
  priority: (card) => (card.priority ? [card.priority] : []),
  parent: (card) => (card.parent ? [card.parent] : []),
};

function sortValueOf(card: Card, field: SortField, columns: Map<string, number>): string | number | null {
  if (field === 'id') return card.key;
  if (field === 'stage') return columns.get(card.stage) ?? columns.size;
  if (field === 'priority') return card.priority && priorityPlace(card.priority);
  if (field === 'assignees' || field === 'labels') return card[field].join().toLowerCase() || null;
  return field === 'title' ? card.title.toLowerCase() : card[field];
}

/** Empty values go last in both directions. */
function sortedList(shown: Card[], { field, descending }: typeof view.sort): Card[] {
  const columns = new Map(cards.stages.map((stage, index) => [stage.id, index]));
  const direction = descending ? -1 : 1;
  return shown
    .map((card) => ({ card, value: sortValueOf(card, field, columns) }))
    .sort(({ value: a }, { value: b }) =>
      a === null || b === null
        ? Number(a === null) - Number(b === null)
        : direction * (typeof a === 'number' ? a - (b as number) : compareText(a, b as string)),
    )
    .map(({ card }) => card);
}

function groupCards(shown: Card[], grouping: Grouping): [value: string, cards: Card[]][] {
  if (grouping === 'none') return [['', shown]];
  const groups = new Map<string, Card[]>();
  const spellings = new Map<string, string>();
  for (const card of shown) {
    const values = LANE_VALUES[grouping](card);
    if (values.length === 0) addTo(groups, '', card);
    for (const value of values) {
      if (!spellings.has(fold(value))) spellings.set(fold(value), value);
      addTo(groups, spellings.get(fold(value)) as string, card);
    }
  }
  const compare =
    grouping === 'priority'
      ? (a: string, b: string): number => priorityPlace(a) - priorityPlace(b)
      : new Intl.Collator(undefined, { numeric: true, sensitivity: 'base' }).compare;
  return [...groups].sort(([a], [b]) => Number(a === '') - Number(b === '') || compare(a, b));
}

export const laneKey = (value: string): string => `${view.grouping}:${value}`;

export const lanes = derived(
  () => [visibleCards(), cards.stages, view.grouping, view.collapsed, showsList() && view.sort, view.isNarrow],
  (shown, stages, grouping, collapsed, sort, isNarrow): Lane[] => {
    if (sort) {
      const cell = { key: 'list', lane: '', stage: undefined, cards: sortedList(shown, sort), isCollapsed: false };
      return [{ value: '', title: '', count: shown.length, cells: [cell], isCollapsed: false }];
    }
    const titles = grouping === 'parent' ? parentsById() : undefined;
    return groupCards(shown, grouping).map(([value, members]) => {
      const byStage = Map.groupBy(members, (card) => card.stage);
      const isCollapsed = grouping !== 'none' && collapsed.includes(laneKey(value));
      const cells = stages.map((stage): Cell => {
        const key = `${laneKey(value)}/${stage.id}`;
        return {
          key,
          lane: value,
          stage,
          cards: byStage.get(stage.id) ?? [],
          isCollapsed: isCollapsed || (isNarrow && collapsed.includes(key)),
        };
      });
      return {
        value,
        title: value ? `${value} ${titles?.get(value)?.title ?? ''}` : `No ${grouping}`,
        count: members.length,
        cells,
        isCollapsed,
      };
    });
  },
);

export interface Spot {
  cell: Cell;
  index: number;
  card: Card;
}

/** Where the keyboard's card is now. */
export const cursorSpot = derived(
  () => [lanes(), view.cursor],
  (all, cursor): Spot | undefined => {
    const card = cards.at(cursor?.path);
    if (!card) return undefined;
    const own = all.filter((lane) => lane.value === cursor?.lane);
    for (const cell of [...own, ...all].flatMap((lane) => lane.cells)) {
      const index = cell.isCollapsed || (cell.stage && cell.stage.id !== card.stage) ? -1 : cell.cards.indexOf(card);
      if (index >= 0) return { cell, index, card };
    }
    return undefined;
  },
);
