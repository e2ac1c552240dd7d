import { distance } from 'fastest-levenshtein';

/** Caches a pure function of a few recurring strings, such as stage names. */
export function memoize<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    if (!known.has(text)) {
      if (known.size > 5000) known.clear();
      known.set(text, compute(text));
    }
    return known.get(text) as T;
  };
}

/** The form in which keys and values are compared: `To Do`, `todo` and `to-do` are one. */
export const fold: (text: string) => string = memoize((text) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_'’-]+/g, ''),
);

/** Lower case without accents, for filtering and search. */
export function searchable(text: string): string {
  const lower = text.toLowerCase();
  if (!/[\u0080-\uffff]/.test(lower)) return lower;
  return lower
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');
}

export function slug(text: string, maxLength = 48): string {
  const plain = searchable(text).replace(/['’]/g, '');
  // Unicode classes take milliseconds to compile, which most commands need not pay.
  const words = /[\u0080-\uffff]/.test(plain) ? plain.match(/[\p{L}\p{N}\p{M}]+/gu) : plain.match(/[a-z0-9]+/g);
  const whole = [...(words ?? []).filter((word) => !/^[\ufe00-\ufe0f]+$/.test(word)).join('-')];
  if (whole.length <= maxLength) return whole.join('');
  const cut = whole.lastIndexOf('-', maxLength);
  return whole.slice(0, cut > 0 ? cut : maxLength).join('');
}

/** A pattern that matches just this text, for JavaScript and for `git grep -E`. */
export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Windows keeps these names for devices, whatever ending follows. */
export const isDeviceName = (name: string): boolean => /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(name);

export function titleCase(text: string): string {
  return text.replace(/[-_]+/g, ' ').replace(/(^| )[a-z]/g, (start) => start.toUpperCase());
}

/** Edit distance, where two swapped letters are the likeliest slip of all. */
function slipsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  return edits === 2 && a.length === b.length && [...a].sort().join('') === [...b].sort().join('') ? 0.9 : edits;
}

/** One slip of the fingers apart, or two in a long word. */
export function isTypoOf(typed: string, word: string): boolean {
  const allowed = typed.length < 4 ? 0 : typed.length < 8 ? 1 : 2;
  if (allowed === 0 || Math.abs(typed.length - word.length) > allowed) return false;
  return slipsBetween(typed, word) <= allowed;
}

/** The choice that `typed` is a single slip away from. A plural, or anything further off, is taken for another word. */
export function misspelling(typed: string, choices: Iterable<string>): string | undefined {
  const best = nearest(typed, choices) ?? typed;
  const slips = slipsBetween(fold(typed), fold(best));
  return slips > 0 && fold(typed) !== `${fold(best)}s` && slips <= (best.length > 4 ? 1 : 0.9) ? best : undefined;
}

function nearest(typed: string, choices: Iterable<string>): string | undefined {
  const wanted = fold(typed);
  let best: string | undefined;
  let fewest = Math.max(2, wanted.length / 3) + 0.5;
  for (const choice of choices) {
    const edits = slipsBetween(wanted, fold(choice));
    if (edits < fewest && edits < wanted.length) [best, fewest] = [choice, edits];
  }
  return best;
}

/** A sentence with a leading space that names the nearest choice, or nothing when none is near. */
export function didYouMean(typed: string, choices: Iterable<string>): string {
  const best = nearest(typed, choices);
  return best === undefined ? '' : ` Did you mean ${best}?`;
}

/** The nearest choice alone, or all of them when none is near. */
export function likelyChoices(typed: string, choices: readonly string[]): string[] {
  const best = nearest(typed, choices);
  return best === undefined ? [...choices] : [best];
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
