import { pairOf, type Term, termOf, termOfName, termsIn, withPairs, wordsIn } from './terms';

export interface QueryTerm {
  term: Term;
  weight: number;
  isPair: boolean;
  /** It is in the label that the request starts with. */
  isScope: boolean;
  /** It is written as code. */
  isCode: boolean;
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

/** `fix(cart): …`, `Cart page: …` or `[cart] …`. */
const SCOPE = /^\s*(?:\w+\(([^)]+)\)!?:|([\w ./-]{1,25}):\s|\[([^\]]+)\])/;
const NAME = /\b\w*(?:[a-z][A-Z]|_)\w*/g;

/** A request's words and names, their pairs, words written together or apart, and short forms such as `auth`. */
export function queryOf(request: string): QueryTerm[] {
  const words = wordsIn(request.replace(/\(#\d+\)/g, '')).slice(0, MOST_WORDS);
  const terms = words.map(termOf);
  const names = request.match(NAME)?.slice(0, 10) ?? [];
  const scope = new Set(withPairs(termsIn(SCOPE.exec(request)?.slice(1).join('') ?? '')));
  const quoted = request.match(/`[^`]+`/g) ?? [];
  const code = new Set([...names, ...quoted].flatMap((text) => withPairs(termsIn(text))).concat(names.map(termOfName)));
  const query = new Map<Term, QueryTerm>();
  const include = (term: Term, weight: number, isPair = false): void => {
    const [isScope, isCode] = [scope.has(term), code.has(term)];
    if (!query.has(term)) query.set(term, { term, weight: isCode ? 1.5 * weight : weight, isPair, isScope, isCode });
  };
  for (const [at, term] of terms.entries()) include(term, (USUAL.has(term) ? 0.2 : 1) / (1 + at / 25));
  for (const name of names) include(termOfName(name), 1, true);
  for (const [at, word] of words.slice(0, MOST_WORDS / 2).entries()) {
    const term = terms[at] as Term;
    if (at > 0) {
      include(pairOf(terms[at - 1] as Term, term), 0.5, true);
      include(pairOf(term, terms[at - 1] as Term), 0.25, true);
      include(termOf(words[at - 1] + word), 1);
    }
    if (at > 1) include(pairOf(terms[at - 2] as Term, term), 0.25, true);
    for (let end = 3; end <= Math.min(6, word.length - 3); end++) {
      const start = termOf(word.slice(0, end));
      if (!USUAL.has(start)) include(start, 0.3);
      include(pairOf(start, termOf(word.slice(end))), 0.7, true);
    }
  }
  return [...query.values()];
}

export const termsOf = (query: readonly QueryTerm[]): Uint32Array => Uint32Array.from(query, ({ term }) => term);

/** BM25's weight for a term that `found` of `total` documents have. */
export const rarity = (found: number, total: number): number => Math.log(1 + (total - found + 0.5) / (found + 0.5));

/** BM25's worth of `count` uses in a document that is `size` times as long as most. It levels off near `limit`. */
export const saturated = (count: number, size = 1, limit = 1.2): number =>
  (count * (limit + 1)) / (count + limit * (0.25 + 0.75 * size));
