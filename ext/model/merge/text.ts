import { diff3Merge } from 'node-diff3';
import { splitLines } from '../lines';

export type Region = { ok: string[] } | { base: string[]; ours: string[]; theirs: string[] };

/** The library's time goes with the number of pairs of equal lines. This many take about a second. */
const MOST_EQUAL_PAIRS = 10_000_000;

export function isComparable(base: string[], other: string[]): boolean {
  const counts = new Map<string, number>();
  for (const line of base) counts.set(line, (counts.get(line) ?? 0) + 1);
  return other.reduce((pairs, line) => pairs + (counts.get(line) ?? 0), 0) <= MOST_EQUAL_PAIRS;
}

/** What merges and what does not. Texts too repetitive to compare are one conflict. */
export function mergeLines(base: string[], ours: string[], theirs: string[]): Region[] {
  if (!isComparable(base, ours) || !isComparable(base, theirs)) return [{ base, ours, theirs }];
  return diff3Merge(ours, base, theirs, { excludeFalseConflicts: true }).map(({ ok, conflict }) =>
    conflict ? { base: conflict.o, ours: conflict.a, theirs: conflict.b } : { ok },
  );
}

/** Both sides' changes to `base`, line by line, or undefined if they change the same place. */
export function mergeText(base: string, ours: string, theirs: string): string | undefined {
  if (ours === base || ours === theirs) return theirs;
  if (theirs === base) return ours;
  const regions = mergeLines(splitLines(base), splitLines(ours), splitLines(theirs));
  return regions.every((region) => 'ok' in region) ? regions.map(({ ok }) => ok.join('')).join('') : undefined;
}
