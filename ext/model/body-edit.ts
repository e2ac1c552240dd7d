import { type Criterion, type CriterionLine, outline } from './body';
import { BoardError } from './errors';
import { applySplices, eolOf, insertAt, previousLineEnd, type Splice, withEol } from './lines';
import { fold, plural } from './words';
import type { Range } from './yaml/nodes';

export const CRITERIA_HEADING = '## Acceptance criteria';

function trimRange(text: string, start: number, end: number): Range {
  const inside = text.slice(start, end);
  const length = inside.trimEnd().length;
  // An indent on the first line is part of the Markdown.
  const blankLines = /^\s*[\r\n]/.exec(inside.slice(0, length))?.[0].length ?? 0;
  return { start: start + blankLines, end: start + length };
}

/** The "Description" section if there is one, else the text above the first heading below the title. */
export function descriptionRange(text: string, bodyStart: number): Range {
  const { headings, criteriaHeading } = outline(text, bodyStart);
  const named = headings.find((heading) => fold(heading.title) === 'description');
  const [first] = headings;
  const opensWithTitle = first?.level === 1 && first !== criteriaHeading && !text.slice(bodyStart, first.start).trim();
  const start = named?.end ?? (opensWithTitle ? first.end : bodyStart);
  const next = headings.find(
    (heading) => heading.start >= start && (!named || heading.level <= named.level || heading === criteriaHeading),
  );

  // Backlog.md fences the section with comments, which must stay, as must criteria that have strayed inside them.
  const opening = /^\s*<!-- SECTION:DESCRIPTION:BEGIN -->/.exec(text.slice(start, start + 100))?.[0].length;
  const closing = opening === undefined ? -1 : text.indexOf('<!-- SECTION:DESCRIPTION:END -->', start);
  const criteriaStart = criteriaHeading && criteriaHeading.start >= start ? criteriaHeading.start : text.length;
  if (opening !== undefined && closing >= 0) return trimRange(text, start + opening, Math.min(closing, criteriaStart));
  return trimRange(text, start, next?.start ?? text.length);
}

/** Inserts a paragraph at the end of a line's text or at the start of a line, with a blank line on either side. */
export function insertParagraph(text: string, offset: number, paragraph: string): Splice {
  const breaksAfter = /^\s*/.exec(withEol(text.slice(offset, offset + 4), '\n'))?.[0].split('\n').length ?? 1;
  const isLineStart = /[\r\n]/.test(text[offset - 1] ?? '');
  const before = offset === 0 ? '' : isLineStart ? '\n' : '\n\n';
  const isLast = text.slice(offset).trim() === '';
  const after = isLast
    ? isLineStart && offset === text.length
      ? '\n'
      : ''
    : '\n'.repeat(Math.max(0, 3 - breaksAfter));
  return insertAt(offset, withEol(before + paragraph + after, eolOf(text)));
}

export function setDescription(text: string, bodyStart: number, description: string): string {
  const isOpen = outline(`${description}\n\n# End`, 0).headings.at(-1)?.title !== 'End';
  if (isOpen)
    throw new BoardError(
      'invalid',
      'The description opens a code block or comment and never closes it, which would hide the rest of the task.',
    );
  const { start, end } = descriptionRange(text, bodyStart);
  const paragraph = description.trimEnd();
  if (start === end) return paragraph ? applySplices(text, [insertParagraph(text, start, paragraph)]) : text;
  const blankLine = paragraph ? '' : (/^(?:\r?\n){2}/.exec(text.slice(end))?.[0] ?? '');
  return applySplices(text, [{ start, end: end + blankLine.length, text: withEol(paragraph, eolOf(text)) }]);
}

/** A criterion's place counted from 1, or its text. */
export type CriterionRef = number | string;

export interface CriteriaEdit {
  add?: Criterion[];
  remove?: CriterionRef[];
  check?: CriterionRef[];
  uncheck?: CriterionRef[];
}

function findCriterion(
  criteria: CriterionLine[],
  ref: CriterionRef,
  prefer?: (line: CriterionLine) => boolean,
): CriterionLine {
  const named = typeof ref === 'string' ? criteria.filter((line) => line.text === ref.trim()) : [];
  const found = (prefer && named.find(prefer)) ?? named[0] ?? criteria[Number(ref) - 1];
  if (found) return found;
  throw new BoardError(
    'not-found',
    `There is no criterion ${JSON.stringify(ref)}. The task has ${plural(criteria.length, 'item')} to check.`,
  );
}

const checkbox = (criterion: Criterion, bullet = '-', number?: number): string =>
  `${bullet} [${criterion.done ? 'x' : ' '}] ${number ? `#${number} ` : ''}${criterion.text}`;

function addCriteria(text: string, bodyStart: number, added: Criterion[]): Splice {
  const { headings, criteria, criteriaHeading } = outline(text, bodyStart);
  const eol = eolOf(text);
  const last = criteria.at(-1);
  if (last) {
    const first = criteria[0] as CriterionLine;
    const bullet = text.slice(first.start, first.box - 1).trimEnd();
    const lines = added.map((item, index) => eol + checkbox(item, bullet, last.number && last.number + index + 1));
    return insertAt(last.end, lines.join(''));
  }
  const list = added.map((item) => checkbox(item)).join('\n');
  if (criteriaHeading) {
    const marker = /^\s*<!-- AC:BEGIN -->/.exec(text.slice(criteriaHeading.end))?.[0];
    if (!marker) return insertParagraph(text, criteriaHeading.end, list);
    return insertAt(
      criteriaHeading.end + marker.length,
      added.map((item, index) => eol + checkbox(item, '-', index + 1)).join(''),
    );
  }
  const sessions = headings.find((heading) => fold(heading.title) === 'sessions');
  const { end } = trimRange(text, bodyStart, sessions?.start ?? text.length);
  return insertParagraph(text, end, `${CRITERIA_HEADING}\n\n${list}`);
}

export function editCriteria(text: string, bodyStart: number, edit: CriteriaEdit): string {
  const { criteria } = outline(text, bodyStart);
  const splices = new Map<CriterionLine, Splice>();
  for (const [refs, done] of [
    [edit.check, true],
    [edit.uncheck, false],
  ] as const) {
    for (const ref of refs ?? []) {
      const line = findCriterion(criteria, ref, (candidate) => candidate.done !== done);
      if (line.done !== done)
        splices.set(line, { start: line.box, end: text.indexOf(']', line.box), text: done ? 'x' : ' ' });
    }
  }
  for (const ref of edit.remove ?? []) {
    const line = findCriterion(criteria, ref, (candidate) => !splices.has(candidate));
    splices.set(line, { start: previousLineEnd(text, line.start), end: line.end, text: '' });
  }
  const edited = applySplices(text, [...splices.values()]);
  if (!edit.add?.length) return edited;

  const result = applySplices(edited, [addCriteria(edited, bodyStart, edit.add)]);
  if (outline(result, bodyStart).criteria.length > outline(edited, bodyStart).criteria.length) return result;
  throw new BoardError(
    'invalid',
    'The task ends inside a code block or comment that is never closed. Close it, then add the criterion.',
  );
}
