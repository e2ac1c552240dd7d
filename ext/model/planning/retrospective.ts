import { BoardError } from '../errors';
import { applySplices, insertAt } from '../lines';
import type { Planning } from './planning';
import { addItems, type Item, itemsIn, removeItems } from './sections';
import type { Sprint } from './sprint';

export interface ActionItem {
  text: string;
  /** Ticked in the file. */
  done: boolean;
  /** The task that it became. */
  task: string | null;
}

export interface Retrospective {
  wentWell: string[];
  needsImprovement: string[];
  actionItems: ActionItem[];
}

export const RETRO_SECTIONS = ['wentWell', 'needsImprovement', 'actionItems'] as const;
export type RetroSection = (typeof RETRO_SECTIONS)[number];

const BOX = /^\[([ xX]?)\](?![(:[])\s*/;
const TASK_LINK = / (?:→|->) ((?:[a-z]{1,16}[-_]?)?\d[\d.]*)$/i;

function actionOf({ text }: Item): ActionItem {
  const words = text.replace(BOX, '');
  // Without a prefix it is a figure, as in "Cut review days 3 -> 1", unless our own arrow leads to it.
  const link = TASK_LINK.exec(words);
  const task = link && /→|[a-z]/i.test(link[0]) ? (link[1] as string) : null;
  return { text: task ? words.slice(0, link?.index) : words, done: /x/i.test(BOX.exec(text)?.[1] ?? ''), task };
}

export function readRetrospective(text: string): Retrospective {
  const texts = (section: RetroSection): string[] => itemsIn(text, section).map((item) => item.text);
  return {
    wentWell: texts('wentWell'),
    needsImprovement: texts('needsImprovement'),
    actionItems: itemsIn(text, 'actionItems').map(actionOf),
  };
}

export const hasRetrospective = (retrospective: Retrospective): boolean =>
  RETRO_SECTIONS.some((section) => retrospective[section].length > 0);

/** An action item is open until it is ticked or its task is finished. */
export function isOpenAction({ done, task: id }: ActionItem, planning: Planning): boolean {
  const task = id === null ? undefined : planning.withId(id);
  return !done && (!task || planning.isOpen(task));
}

export interface EarlierAction extends ActionItem {
  sprintId: string;
  sprintName: string;
}

/** What earlier retrospectives resolved to do, and is still open. */
export function earlierActions(sprint: Sprint, planning: Planning): EarlierAction[] {
  const { all } = planning.sprints;
  return all
    .slice(0, all.indexOf(sprint))
    .flatMap(({ id, name, retrospective }) =>
      retrospective.actionItems
        .filter((action) => isOpenAction(action, planning))
        .map((action) => ({ ...action, sprintId: id, sprintName: name })),
    );
}

const wordsOf = (item: Item, section: RetroSection): string =>
  section === 'actionItems' ? actionOf(item).text : item.text;

/** What the list has already is left out. */
export function addToRetrospective(text: string, section: RetroSection, added: readonly string[]): string {
  const known = new Set(itemsIn(text, section).flatMap((item) => [item.text.replace(BOX, ''), wordsOf(item, section)]));
  const fresh = [...new Set(added)].filter((item) => !known.has(item));
  return addItems(text, section, section === 'actionItems' ? fresh.map((item) => `[ ] ${item}`) : fresh);
}

/** `ref` is the item's text, or its place counted from 1. */
function findItem(text: string, section: RetroSection, ref: string | number): Item {
  const items = itemsIn(text, section);
  const found = items.find((item) => wordsOf(item, section) === String(ref).trim()) ?? items[Number(ref) - 1];
  if (found) return found;
  throw new BoardError('not-found', `There is no item ${JSON.stringify(ref)}. That list has ${items.length}.`);
}

export const findAction = (text: string, ref: string | number): ActionItem =>
  actionOf(findItem(text, 'actionItems', ref));

export const removeItem = (text: string, section: RetroSection, ref: string | number): string =>
  removeItems(text, [findItem(text, section, ref)]);

export function tickAction(text: string, ref: string | number, done: boolean): string {
  const item = findItem(text, 'actionItems', ref);
  if (actionOf(item).done === done) return text;
  const end = item.textStart + (BOX.exec(item.text)?.[0].trimEnd().length ?? 0);
  const box = `[${done ? 'x' : ' '}]${end === item.textStart ? ' ' : ''}`;
  return applySplices(text, [{ start: item.textStart, end, text: box }]);
}

export function linkAction(text: string, ref: string | number, taskId: string): string {
  const { end } = findItem(text, 'actionItems', ref);
  return applySplices(text, [insertAt(text.slice(0, end).trimEnd().length, ` → ${taskId}`)]);
}
