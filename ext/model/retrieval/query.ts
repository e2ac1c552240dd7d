import { pairOf, type Term, termOf, termOfName, wordsIn } from './terms';

export interface QueryTerm {
  term: Term;
  weight: number;
  isPair: boolean;
}

/** Words that say what kind of change it is, and little of where. */
const USUAL = new Set(
  `add allow also avoid better bug change chore clean cleanup correct create don ensure feat feature fix handle implement
  improve instead issue make minor missing more move new now only properly refactor remove rename support tweak unused
  up update use work`
    .split(/\s+/)
    .map(termOf),
);

/** A long request says what it is about at its start. */
const MOST_WORDS = 40;

/** A request's words and names, their pairs, pairs written as one word, and short forms such as `auth` and `config`. */
export function queryOf(request: string): QueryTerm[] {
  const words = wordsIn(request).slice(0, MOST_WORDS);
  const terms = words.map(termOf);
  const query = new Map<Term, QueryTerm>();
  const include = (term: Term, weight: number, isPair = false): void => {
    if (!query.has(term)) query.set(term, { term, weight, isPair });
  };
  for (const [at, term] of terms.entries()) include(term, (USUAL.has(term) ? 0.2 : 1) / (1 + at / 25));
  for (const name of request.match(/\b\w*(?:[a-z][A-Z]|_)\w*/g)?.slice(0, 10) ?? []) include(termOfName(name), 1, true);
  for (const [at, word] of words.slice(0, MOST_WORDS / 2).entries()) {
    if (at > 0) {
      const [before, term] = terms.slice(at - 1) as [Term, Term];
      include(pairOf(before, term), 0.5, true);
      include(pairOf(term, before), 0.25, true);
      include(termOf(words[at - 1] + word), 1);
    }
    for (let end = 3; end <= Math.min(6, word.length - 3); end++) {
      const short = termOf(word.slice(0, end));
      if (!USUAL.has(short)) include(short, 0.3);
    }
  }
  return [...query.values()];
}

export const termsOf = (query: readonly QueryTerm[]): Uint32Array => Uint32Array.from(query, ({ term }) => term);

/** BM25's weight for a term that `found` of `total` documents have. */
export const rarity = (found: number, total: number): number => Math.log(1 + (total - found + 0.5) / (found + 0.5));

/** BM25's worth of `count` uses in a document that is `size` times as long as most. It levels off near `limit`. */
export const saturated = (count: number, size = 1, limit = 1.2): number =>
  (count * (limit + 1)) / (count + limit * (0.4 + 0.6 * size));
