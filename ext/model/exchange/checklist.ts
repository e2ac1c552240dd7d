import { lineEnd, nextLineStart, splitLines } from '../lines';
import { headingOf, type Line, markedLines } from '../markdown';
import { splitRecord } from '../record';
import { kindOf, priorityOf } from '../vocabulary';
import { slug } from '../words';
import { itemFrom } from './fields';
import type { Item, Skipped, Source } from './item';

const BULLET = /^([ \t]*)(?:[-*+]|\d{1,9}[.)])(?:[ \t]*\[([ xX/~-]?)\](?![(:[])[ \t]*|[ \t]+(?![-*_ \t]+$))/;
const STAGE_BY_MARK: Record<string, string> = { x: 'done', '/': 'in-progress', '-': 'cancelled', '~': 'cancelled' };
const TAG = /(?<=^|\s)([@#!])(\p{L}[\p{L}\p{N}_/-]*)$/u;

/** Takes `@ana #auth !high` off the end. Inside the sentence such words are part of it. */
function fieldsOf(line: string): [string, string][] {
  // A title is plain text, so bold marks would show.
  const words = line.replace(/(?<![^\s(])\*\*(\w[^*]{0,1000})\*\*/g, '$1').split(' ');
  const fields: [string, string][] = [];
  for (let tag = TAG.exec(words.at(-1) ?? ''); tag && words.length > 1; tag = TAG.exec(words.at(-1) ?? '')) {
    const [, mark, name = ''] = tag;
    if (mark === '!' && !priorityOf(name)) break;
    fields.push([mark === '@' ? 'assignees' : mark === '#' ? 'labels' : 'priority', name]);
    words.pop();
  }
  return [...fields.reverse(), ['title', words.join(' ')]];
}

/** The indented lines from `start` on, up to `limit`, without their common indent. */
function notesAt(text: string, start: number, limit: number): string {
  let end = start;
  while (end < limit && /^(\s|$)/.test(text.slice(end, lineEnd(text, end)))) end = nextLineStart(text, end);
  const notes = text.slice(start, Math.min(end, limit));
  const indent = /^[ \t]+(?=\S)/m.exec(notes)?.[0] ?? '';
  return splitLines(notes)
    .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line))
    .join('')
    .trim();
}

const widthOf = (indent: string): number => indent.replaceAll('\t', '    ').length;

/** Each checkbox is a task and each nested one a subtask. A heading is a stage if it is named like one, else a label. */
export function readChecklist(typed: string): Source {
  const text = typed.replaceAll('\u00a0', ' ');
  const { bodyStart } = splitRecord(text);
  const lines = markedLines(text, bodyStart);
  const hasBoxes = lines.some((line) => BULLET.exec(line.text)?.[2] !== undefined);
  const skipped: Skipped[] = [];
  const found: { item: Item; line: Line; indent: number }[] = [];
  let headings: { level: number; title: string }[] = [];
  let open: typeof found = [];
  let [number, counted] = [1, 0];

  for (const line of lines) {
    for (; counted < line.start; counted = nextLineStart(text, counted)) number++;
    const heading = headingOf(text, line, bodyStart);
    if (heading) [headings, open] = [[...headings.filter(({ level }) => level < heading.level), heading], []];
    const [marks, spaces = '', box] = (!heading && BULLET.exec(line.text)) || [];
    if (marks === undefined) continue;
    const indent = widthOf(spaces);
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const parent = open.at(-1)?.item;
    if (hasBoxes && box === undefined) {
      if (!parent) skipped.push({ source: `line ${number}`, reason: 'It has no checkbox.' });
      continue;
    }
    // The first heading of a TODO.md is its title, whatever it says.
    const names = headings
      .filter(({ level, title }) => level > 1 || kindOf(title))
      .map(({ title }) => title.replace(/\s*[✓✔:]$/, ''));
    const item = itemFrom(`line ${number}`, fieldsOf(line.text.slice(marks.length).trim()));
    const column = names.findLast((name) => kindOf(name));
    const isFinishedColumn = kindOf(column ?? '')?.meaning === 'cancelled';
    item.stage = isFinishedColumn ? column : (STAGE_BY_MARK[box?.toLowerCase() ?? ''] ?? column);
    for (const name of names.filter((other) => !kindOf(other))) {
      const priority = /priorit/i.test(name) ? name.split(/\W+/).find(priorityOf) : undefined;
      if (priority) item.priority ??= priority;
      else if (slug(name)) item.labels.push(slug(name));
    }
    item.parent = parent;
    const entry = { item, line, indent };
    found.push(entry);
    open.push(entry);
  }
  for (const [index, { item, line }] of found.entries())
    item.description = notesAt(text, nextLineStart(text, line.end), found[index + 1]?.line.start ?? text.length);
  return { format: 'checklist', items: found.map(({ item }) => item), skipped };
}
