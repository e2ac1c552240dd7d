import { outline } from '../body';
import { insertParagraph } from '../body-edit';
import { BoardError } from '../errors';
import { applySplices, eolOf, insertAt, oneLine, previousLineEnd } from '../lines';
import { type Heading, itemEnd, markedLines } from '../markdown';
import { splitRecord } from '../record';
import { fold } from '../words';

/** The lists in a sprint's file, in their order: our heading, then others that people write. */
const SECTIONS = {
  done: ['Done'],
  carriedOver: ['Carried over'],
  wentWell: ['Went well', 'What went well'],
  needsImprovement: ['Needs improvement', 'What needs improvement', 'To improve', 'What could be better', 'Improve'],
  actionItems: ['Action items', 'Actions', 'Action points', 'Next steps'],
};

export type Section = keyof typeof SECTIONS;
const ORDER = Object.keys(SECTIONS) as Section[];

export const sectionTitle = (section: Section): string => SECTIONS[section][0] as string;

export interface Item {
  text: string;
  start: number;
  textStart: number;
  end: number;
}

const plain = (title: string): string => fold(title).replace(/[^a-z]/g, '');

function locate(text: string, section: Section): { heading: Heading | undefined; items: Item[] } {
  const { headings } = outline(text, splitRecord(text).bodyStart);
  const at = headings.findIndex(({ title }) => SECTIONS[section].some((name) => plain(name) === plain(title)));
  const heading = headings[at];
  if (!heading) return { heading, items: [] };
  const items = markedLines(text.slice(0, headings[at + 1]?.start), heading.end).flatMap((line) => {
    const bullet = /^[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t\u00a0]+(?=\S)/.exec(line.text)?.[0];
    if (!bullet) return [];
    const [textStart, end] = [line.start + bullet.length, itemEnd(text, line)];
    return { text: oneLine(text.slice(textStart, end)), start: line.start, textStart, end };
  });
  return { heading, items };
}

export const itemsIn = (text: string, section: Section): Item[] => locate(text, section).items;

export const removeItems = (text: string, items: readonly Item[]): string =>
  applySplices(
    text,
    items.map(({ start, end }) => ({ start: previousLineEnd(text, start), end, text: '' })),
  );

/** A sprint's lists by heading, and its text without them. */
export function sprintLists(text: string): { lists: [title: string, items: string[]][]; rest: string } {
  const found = ORDER.map((section) => ({ section, ...locate(text, section) }));
  const parts = found.flatMap(({ heading, items }) => (heading ? [heading, ...items] : []));
  return {
    lists: found.map(({ section, items }) => [sectionTitle(section).toLowerCase(), items.map((item) => item.text)]),
    rest: applySplices(
      text,
      parts.map(({ start, end }) => ({ start, end, text: '' })),
    ),
  };
}

/** Adds lines to a list, and its heading if the file lacks it. */
export function addItems(text: string, section: Section, added: readonly string[]): string {
  if (added.length === 0) return text;
  const { heading, items } = locate(text, section);
  const lines = added.map((item) => `- ${item}`);
  const last = items.at(-1);
  const following = ORDER.slice(ORDER.indexOf(section) + 1).flatMap((other) => locate(text, other).heading ?? []);
  const endOfAbove = Math.max(splitRecord(text).bodyStart, text.slice(0, following[0]?.start).trimEnd().length);
  const splice = last
    ? insertAt(last.end, lines.map((line) => eolOf(text) + line).join(''))
    : heading
      ? insertParagraph(text, heading.end, lines.join('\n'))
      : insertParagraph(text, endOfAbove, `## ${sectionTitle(section)}\n\n${lines.join('\n')}`);
  const edited = applySplices(text, [splice]);
  if (itemsIn(edited, section).length === items.length + added.length) return edited;
  throw new BoardError('invalid', 'A code block or comment is never closed, which would hide the new lines.');
}
