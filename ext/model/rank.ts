import { generateKeyBetween } from 'fractional-indexing';
import { BoardError } from './errors';
import { compareText } from './words';

/** Numbers on a board that orders its tasks by number, else fractional indexes. */
export type Rank = string | number;

export const isNumeric = (rank: string): boolean => rank !== '' && rank < ':' && Number.isFinite(Number(rank));

/**
 * How a task sorts. A missing rank is a tie at one high value rather than "last", which leaves room to drop a card
 * below unranked ones, as well as above them, by writing one file.
 */
export function sortValue(rank: string | null | undefined, numeric: boolean): Rank {
  if (numeric) return rank && isNumeric(rank) ? Number(rank) : UNRANKED_NUMBER;
  return rank ?? 'z';
}

export interface Ranked {
  order: Rank;
  /** See `idKey`. */
  key: string;
  path: string;
}

export function compareRanked(a: Ranked, b: Ranked): number {
  return a.order < b.order ? -1 : a.order > b.order ? 1 : compareText(a.key, b.key) || compareText(a.path, b.path);
}

export const UNRANKED_NUMBER = 1e9;
const STEP = 1000;

function libraryKey(low: string | null, high: string | null): string | undefined {
  try {
    return generateKeyBetween(low, high);
  } catch {
    // A neighbour typed by hand or by another tool is not a fractional index.
    return undefined;
  }
}

/** Any text that sorts strictly between the two, where there is one. */
function keyBetween(low: string | null, high: string | null): string | undefined {
  const fits = (key: string | undefined): key is string =>
    key !== undefined && (low === null || key > low) && (high === null || key < high);
  const key = [libraryKey(low, high), libraryKey(low, null), libraryKey(null, high), 'a0'].find(fits);
  if (key || (low ?? high ?? '').length > 200) return key;
  const first = (low ?? '0')[0] as string;
  if (high !== null && high <= first) return undefined;
  const rest = keyBetween(low?.slice(1) || null, high?.startsWith(first) ? high.slice(1) : null);
  return rest && first + rest;
}

function numberBetween(low: number | null, high: number | null): number | undefined {
  if (low !== null && (high === null || high - low > 2 * STEP)) return Math.floor(low) + STEP;
  if (high === null || (low === null && high > 2 * STEP)) return STEP;
  if (low === null && high <= 0) return high - STEP;
  const floor = low ?? 0;
  const middle = (floor + high) / 2;
  return [Math.round(middle), middle].find(
    (number) => number > floor && number < high && !String(number).includes('e'),
  );
}

/** `count` rising ranks between two bounds. Halving keeps them short. */
function ranksBetween(low: Rank | null, high: Rank | null, count: number, numeric: boolean): Rank[] | undefined {
  if (count === 0) return [];
  if (low !== null && high !== null && low >= high) return undefined;
  const one = (from: Rank | null): Rank | undefined =>
    numeric
      ? numberBetween(from as number | null, high as number | null)
      : keyBetween(from as string | null, high as string | null);
  if (high === null || high === sortValue(null, numeric)) {
    const ranks: Rank[] = [];
    while (ranks.length < count) {
      const next = one(ranks.at(-1) ?? low);
      if (next === undefined) return undefined;
      ranks.push(next);
    }
    return ranks;
  }
  const middle = one(low);
  if (middle === undefined) return undefined;
  const below = ranksBetween(low, middle, Math.floor((count - 1) / 2), numeric);
  const above = ranksBetween(middle, high, Math.ceil((count - 1) / 2), numeric);
  return below && above && [...below, middle, ...above];
}

export interface Placement {
  /** The first place in the column that gets a new rank. */
  from: number;
  /** For the neighbours above, the dropped cards and the neighbours below, in that order. */
  ranks: string[];
}

/** Ranks for `count` cards dropped at `index` of a sorted column. Between tied cards, the fewest neighbours are ranked too. */
export function place(column: readonly Rank[], index: number, count: number, numeric: boolean): Placement {
  const attempt = (from: number, to: number): Placement | undefined => {
    const ranks = ranksBetween(column[from - 1] ?? null, column[to] ?? null, to - from + count, numeric);
    return ranks && { from, ranks: ranks.map(String) };
  };
  let [from, to] = [index, index];
  while (from > 0 && column[from - 1] === column[index - 1]) from--;
  while (to < column.length && column[to] === column[index]) to++;
  const above = (): Placement | undefined => attempt(from, index);
  const below = (): Placement | undefined => attempt(index, to);
  const [fewer, more] = index - from <= to - index ? [above, below] : [below, above];
  const placement = attempt(index, index) ?? fewer() ?? more() ?? attempt(index, column.length);
  if (!placement)
    throw new BoardError(
      'invalid',
      'No rank fits there. Remove the ranks of the cards around that place and try again.',
    );
  return placement;
}
