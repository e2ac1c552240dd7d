import { type Criterion, outline } from '../body';
import { CRITERIA_HEADING } from '../body-edit';
import { applySplices, insertAt, oneLine, withEol } from '../lines';
import { markedLines } from '../markdown';
import { findConflict } from '../record';
import { fold } from '../words';
import { isBlank, textIn } from './fields';
import { type Data, type Item, isData, listOf } from './item';
import { formatFlow } from './yaml-data';

const PROSE_KEYS = ['details', 'teststrategy', 'design', 'notes', 'comments', 'comment'];
const LONGEST_IN_FRONTMATTER = 300;

function isProse([key, value]: [string, unknown]): boolean {
  if (typeof value === 'number' || typeof value === 'boolean') return false;
  const text = typeof value === 'string' ? value : formatFlow(value);
  return PROSE_KEYS.includes(fold(key)) || text.length > LONGEST_IN_FRONTMATTER || text.includes('\n');
}

function paragraphOf(value: unknown): string {
  if (typeof value === 'string') return value.trim();
  const text = isData(value) ? (value.body ?? value.text) : undefined;
  if (!isData(value) || typeof text !== 'string') return `    ${formatFlow(value)}`;
  const by = [textIn(value.author), textIn(value.createdAt ?? value.created_at)].filter(Boolean).join(', ');
  return (by && `**${by}**\n\n`) + text.trim();
}

function headingFor(key: string): string {
  const words = oneLine(key)
    .replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
    .replaceAll('_', ' ');
  return `## ${words.charAt(0).toUpperCase()}${words.slice(1)}`;
}

/** Other tools list criteria as plain bullets under the heading. Here they need boxes. */
function withBoxes(text: string): string {
  const { headings, criteria, criteriaHeading } = outline(text, 0);
  if (!criteriaHeading || criteria.length > 0) return text;
  const end = headings.find(({ start }) => start > criteriaHeading.start)?.start ?? text.length;
  const boxes = markedLines(text.slice(0, end), criteriaHeading.end).flatMap((line) => {
    const bullet = /^(?:[-*+]|\d+[.)]) +(?=\S)/.exec(line.text)?.[0];
    return bullet ? insertAt(line.start + bullet.length, '[ ] ') : [];
  });
  return applySplices(text, boxes);
}

const criteriaSection = (criteria: Criterion[]): string =>
  [CRITERIA_HEADING, '', ...criteria.map(({ text, done }) => `- [${done ? 'x' : ' '}] ${text}`)].join('\n');

/** A bug report may quote a merge conflict or hold a NUL, and either would make the file unreadable. */
const readable = (text: string): string =>
  (findConflict(text) === undefined ? text : text.replace(/^(?=<{7}|={7}$|>{7})/gm, '    ')).replaceAll('\0', '');

/** The task's body, and what is left for its frontmatter. Long values with no field become sections. */
export function itemText(item: Item, extra: Data): { body: string; short: Data } {
  const entries = Object.entries(extra).filter(([, value]) => !isBlank(value));
  const prose = new Set(entries.filter(isProse));
  const short = Object.fromEntries(entries.filter((entry) => !prose.has(entry)));
  const sections = [...prose].map(([key, value]) => [headingFor(key), ...listOf(value).map(paragraphOf)].join('\n\n'));
  const description = withBoxes(item.description?.trim() ?? '');
  const criteria = item.criteria.length > 0 ? criteriaSection(item.criteria) : '';
  if (item.body !== undefined && !description && !criteria && sections.length === 0) return { body: item.body, short };

  const opening = [description, item.body?.trim()].filter(Boolean).join('\n\n');
  // A code block that is never closed would swallow the criteria.
  const swallows = criteria && outline(`${opening}\n\n${criteria}`, 0).criteria.length < item.criteria.length;
  const parts = swallows ? [criteria, '## Description', opening] : [opening, criteria];
  const text = [...parts, ...sections].filter(Boolean).join('\n\n');
  return { body: text && `\n${readable(withEol(text, '\n'))}\n`, short };
}
