import { splitLines } from '../lines';

export type Side = 'ours' | 'theirs';

/** Whole lines that the two sides changed differently. */
export interface Conflict extends Record<Side, string> {
  field: string;
}

/** A merged file is a run of these. */
export type Segment = string | Conflict;

export const conflictsIn = (segments: Segment[]): Conflict[] =>
  segments.filter((segment) => typeof segment !== 'string');

/** The value of whichever side changed it, or undefined if both did, differently. */
export function mergeValue<T>(base: T, ours: T, theirs: T): T | undefined {
  return theirs === base || theirs === ours ? ours : ours === base ? theirs : undefined;
}

/** The file, with git's markers around each conflict that `pick` leaves open. */
export function renderSegments(
  segments: Segment[],
  pick: (conflict: Conflict) => Side | undefined = () => undefined,
): string {
  const terminated = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);
  const render = (conflict: Conflict): string => {
    const side = pick(conflict);
    return side
      ? conflict[side]
      : `<<<<<<< ours\n${terminated(conflict.ours)}=======\n${terminated(conflict.theirs)}>>>>>>> theirs\n`;
  };
  return segments.map((segment) => (typeof segment === 'string' ? segment : render(segment))).join('');
}

/** The file as each side would have it, from git's markers. Undefined if there are none or they do not pair up. */
export function sidesOf(text: string): Record<Side, string> | undefined {
  const sides = { ours: '', theirs: '' };
  let part: Side | 'base' | undefined;
  let hasMarkers = false;
  for (const line of splitLines(text)) {
    const marker = /^([<|=>])\1{6}(?=\s|$)/.exec(line)?.[1];
    if (marker === '<' && !part) [part, hasMarkers] = ['ours', true];
    else if (marker === '|' && part === 'ours') part = 'base';
    else if (marker === '=' && (part === 'ours' || part === 'base')) part = 'theirs';
    else if (marker === '>' && part === 'theirs') part = undefined;
    else if (part !== 'base') for (const side of part ? [part] : (['ours', 'theirs'] as const)) sides[side] += line;
  }
  return hasMarkers && !part ? sides : undefined;
}
