import { ReadError } from '../errors';
import { eolOf, keepLineEndings, nextLineStart, withEol } from '../lines';
import { type MarkdownRecord, readRecord } from '../record';
import { mergeBody } from './body';
import { mergeFrontmatter, type Versions } from './frontmatter';
import { type Conflict, conflictsIn, mergeValue, renderSegments, type Segment, type Side } from './segments';

export interface Merge {
  /** With git's markers around what is still in conflict. */
  text: string;
  conflicts: Conflict[];
}

export type Pick = (conflict: Conflict) => Side | undefined;

function segmentsOf(texts: Versions<string>): Segment[] {
  try {
    const records = texts.map(readRecord) as Versions<MarkdownRecord>;
    if (records.some(({ frontmatter }) => frontmatter?.root.style !== 'block')) return mergeBody(texts);
    const [, ours] = texts;
    const [, { frontmatterEnd, bodyStart }] = records;
    const body = mergeBody(texts.map((text, index) => text.slice(records[index]?.bodyStart)) as Versions<string>);
    const closing = ours.slice(frontmatterEnd, bodyStart);
    const needsBreak = !closing.endsWith('\n') && body.some((segment) => segment !== '');
    return [
      ours.slice(0, nextLineStart(ours, ours.indexOf('---'))),
      ...mergeFrontmatter(texts, records),
      needsBreak ? `${closing}\n` : closing,
      ...body,
    ];
  } catch (error) {
    if (error instanceof ReadError) return mergeBody(texts);
    throw error;
  }
}

/** A second conflict in the text is "description 2", so that each can be picked alone. Stage and rank stay one. */
function numberConflicts(segments: Segment[]): void {
  const counts = new Map<string, number>();
  for (const conflict of conflictsIn(segments)) {
    const count = (counts.get(conflict.field) ?? 0) + 1;
    counts.set(conflict.field, count);
    if (count > 1 && conflict.field !== 'stage') conflict.field += ` ${count}`;
  }
}

/** Merges two versions of one task by field: lists as sets, criteria line by line. */
export function mergeTask(base: string, ours: string, theirs: string, pick: Pick = () => undefined): Merge {
  const whole = mergeValue(base, ours, theirs);
  if (whole !== undefined) return { text: whole, conflicts: [] };
  const segments = segmentsOf(
    [base, ours, theirs].map((text) => withEol(text.replace(/^\ufeff/, ''), '\n')) as Versions<string>,
  );
  numberConflicts(segments);

  const conflicts = new Map<string, Conflict>();
  for (const conflict of conflictsIn(segments).filter((candidate) => !pick(candidate))) {
    const earlier = conflicts.get(conflict.field);
    conflicts.set(
      conflict.field,
      earlier ? { ...earlier, ours: earlier.ours + conflict.ours, theirs: earlier.theirs + conflict.theirs } : conflict,
    );
  }
  const bom = ours.startsWith('\ufeff') ? '\ufeff' : '';
  return {
    text: bom + keepLineEndings(ours.slice(bom.length), renderSegments(segments, pick), eolOf(ours)),
    conflicts: [...conflicts.values()],
  };
}
