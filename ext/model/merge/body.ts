import { diffIndices } from 'node-diff3';
import { splitLines } from '../lines';
import type { Versions } from './frontmatter';
import { mergeValue, type Segment } from './segments';
import { isComparable, mergeLines } from './text';

const BOX = /^(\s*(?:[-*+]|\d+[.)])\s*\[)([ xX])(\].*)$/s;
const isItem = (line: string): boolean => /^\s*(?:[-*+]|\d+[.)])\s/.test(line);
const unticked = (line: string): string => line.replace(BOX, '$1 $3');

/** What one side did to each line of the base. */
interface Edits {
  /** The line now, or empty if it was removed. */
  became: string[];
  /** New lines, by the number of base lines above them. */
  added: string[][];
}

/** Undefined where a rewrite cannot be told apart line by line. */
function editsOf(base: string[], side: string[]): Edits | undefined {
  const [before, after] = [base.map(unticked), side.map(unticked)];
  if (!isComparable(before, after)) return undefined;
  const edits: Edits = { became: [], added: Array.from({ length: base.length + 1 }, () => []) };
  let next = 0;
  const keepUpTo = (end: number): void => {
    while (edits.became.length < end) edits.became.push(side[next++] as string);
  };
  for (const {
    buffer1: [start, removed],
    buffer2Content,
  } of diffIndices(before, after)) {
    keepUpTo(start);
    const lines = side.slice(next, next + buffer2Content.length);
    next += lines.length;
    if (lines.length > 0 && lines.length < removed) return undefined;
    for (let offset = 0; offset < removed; offset++) edits.became.push(lines[offset] ?? '');
    edits.added[start + removed]?.push(...lines.slice(removed));
  }
  keepUpTo(base.length);
  return edits;
}

/** A criterion's tick and its words merge apart. */
function mergeLine(base: string, ours: string, theirs: string): string | undefined {
  const [old, mine, others] = [base, ours, theirs].map((line) => BOX.exec(line));
  if (!old || !mine || !others) return mergeValue(base, ours, theirs);
  const parts = [1, 2, 3].map((part) =>
    mergeValue(
      ...([old, mine, others].map((match) =>
        part === 2 ? match[part]?.toLowerCase() : match[part],
      ) as Versions<string>),
    ),
  );
  return parts.includes(undefined) ? undefined : parts.join('');
}

/** Both sides' new list items. Two new pieces of prose at one place are a conflict. */
function mergeAdded(ours: string[], theirs: string[]): string | undefined {
  const same = mergeValue('', ours.join(''), theirs.join(''));
  if (same !== undefined) return same;
  const shared = new Set(ours.map(unticked));
  const areItems = [ours, theirs].every((lines, side) =>
    lines.every(
      (line) => isItem(line) || line.trim() === '' || (side === 0 ? theirs.includes(line) : shared.has(line)),
    ),
  );
  if (!areItems) return undefined;
  const ticked = new Map(theirs.filter((line) => line !== unticked(line)).map((line) => [unticked(line), line]));
  const extra = theirs.filter((line) => !shared.has(unticked(line)) && line.trim() !== '');
  return ours
    .map((line) => ticked.get(line) ?? line)
    .toSpliced(ours.findLastIndex(isItem) + 1 || ours.length, 0, ...extra)
    .join('');
}

/** Git gives up on changes to neighbouring lines. This looks at each line. */
function mergeNeighbours(base: string[], ours: string[], theirs: string[]): Segment[] {
  const conflict = (mine: string, others: string): Segment => ({
    field: splitLines(mine + others).every((line) => BOX.test(line)) ? 'criteria' : 'description',
    ours: mine,
    theirs: others,
  });
  const [mine, others] = [editsOf(base, ours), editsOf(base, theirs)];
  if (!mine || !others) return [conflict(ours.join(''), theirs.join(''))];
  return mine.added.flatMap((added, index): Segment[] => {
    const theirAdded = others.added[index] as string[];
    const [line = '', ourLine = '', theirLine = ''] = [base[index], mine.became[index], others.became[index]];
    return [
      mergeAdded(added, theirAdded) ?? conflict(added.join(''), theirAdded.join('')),
      mergeLine(line, ourLine, theirLine) ?? conflict(ourLine, theirLine),
    ];
  });
}

/** Texts have LF line ends. */
export function mergeBody(texts: Versions<string>): Segment[] {
  const whole = mergeValue(...texts);
  if (whole !== undefined) return [whole];
  const [base, ours, theirs] = texts.map((text) =>
    splitLines(text === '' || text.endsWith('\n') ? text : `${text}\n`),
  ) as Versions<string[]>;
  const segments = mergeLines(base, ours, theirs).flatMap((region) =>
    'ok' in region ? region.ok.join('') : mergeNeighbours(region.base, region.ours, region.theirs),
  );
  const last = segments.findLastIndex((segment) => segment !== '');
  const isUnterminated = mergeValue(...(texts.map((text) => text !== '' && !text.endsWith('\n')) as Versions<boolean>));
  return segments.map((segment, index) =>
    index === last && isUnterminated && typeof segment === 'string' ? segment.slice(0, -1) : segment,
  );
}
