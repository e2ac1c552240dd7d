import { diff3Merge } from 'node-diff3';
import { splitLines } from '../lines';

/** Both sides' changes to `base`, line by line, or undefined if they change the same place. */
export function mergeText(base: string, ours: string, theirs: string): string | undefined {
  if (ours === base || ours === theirs) return theirs;
  if (theirs === base) return ours;
  const regions = diff3Merge(splitLines(ours), splitLines(base), splitLines(theirs), { excludeFalseConflicts: true });
  return regions.some((region) => region.conflict) ? undefined : regions.flatMap((region) => region.ok ?? []).join('');
}
