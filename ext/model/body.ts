import { applySplices, oneLine } from './lines';
import { type Heading, headingOf, itemEnd, type Line, markedLines } from './markdown';
import { fold, memoize } from './words';
import type { Range } from './yaml/nodes';

export interface Criterion {
  text: string;
  done: boolean;
}

export interface CriterionLine extends Criterion {
  start: number;
  end: number;
  /** The character between the brackets. */
  box: number;
  textStart: number;
  /** Backlog.md numbers its criteria, as in `- [ ] #2 …`. */
  number: number | undefined;
}

/** Where things are in a task's body, as offsets into the file. */
export interface Outline {
  headings: Heading[];
  criteriaHeading: Heading | undefined;
  criteria: CriterionLine[];
}

const CRITERIA_TITLES = ['acceptancecriteria', 'acceptancecriterion', 'acceptance', 'criteria', 'ac'];
const CHECKBOX = /^([ \t]*(?:[-*+]|\d{1,9}[.)])\s*\[)([ xX\u00a0]?)\](?![(:[])\s*(?:#(\d+) +)?/;

const namesCriteria = memoize(
  (title) => title.length < 60 && CRITERIA_TITLES.includes(fold(title).replace(/\(.*\)|[^a-z]/g, '')),
);

/** People also write `**Acceptance criteria**` or `Acceptance criteria:` for a heading. */
function labelOf(line: Line): Heading | undefined {
  const title = /^(?:\*\*|__)([^*_]+)(?:\*\*|__):?\s*$|^(acceptance criteria):?\s*$/i.exec(line.text);
  return title
    ? { level: 7, title: title[1] ?? title[2] ?? '', titleStart: line.start, start: line.start, end: line.end }
    : undefined;
}

function criterionOf(text: string, line: Line): CriterionLine | undefined {
  const match = CHECKBOX.exec(line.text);
  if (!match) return undefined;
  const end = itemEnd(text, line);
  const textStart = line.start + match[0].length;
  return {
    text: oneLine(text.slice(textStart, end)),
    done: match[2]?.toLowerCase() === 'x',
    start: line.start,
    end,
    box: line.start + (match[1] as string).length,
    textStart,
    number: match[3] === undefined ? undefined : Number(match[3]),
  };
}

/** Criteria are the checkboxes under an "Acceptance criteria" heading, down to the next heading of its level. */
export function outline(text: string, bodyStart: number): Outline {
  const result: Outline = { headings: [], criteriaHeading: undefined, criteria: [] };
  let openLevel = 0;
  for (const line of markedLines(text, bodyStart)) {
    const heading = headingOf(text, line, bodyStart) ?? labelOf(line);
    if (!heading) {
      const criterion = openLevel > 0 ? criterionOf(text, line) : undefined;
      if (criterion) result.criteria.push(criterion);
      continue;
    }
    const isCriteria = namesCriteria(heading.title);
    if (heading.level < 7 || isCriteria) result.headings.push(heading);
    if (heading.level <= openLevel) openLevel = 0;
    if (isCriteria && openLevel === 0) {
      openLevel = heading.level;
      result.criteriaHeading ??= heading;
    }
  }
  return result;
}

/** The heading that stands in for a missing `title`. */
export function titleHeading({ headings, criteriaHeading }: Outline): Heading | undefined {
  const [first] = headings;
  return first?.title && first !== criteriaHeading && fold(first.title) !== 'description' ? first : undefined;
}

/** The text without its criteria, their heading, and any `more` parts. */
export function withoutCriteria(text: string, { criteria, criteriaHeading }: Outline, more: Range[]): string {
  const parts = new Set([...more, ...criteria, ...(criteriaHeading ? [criteriaHeading] : [])]);
  return applySplices(
    text,
    [...parts].map(({ start, end }) => ({ start, end, text: '' })),
  );
}
