import type { Term } from './terms';

/**
 * One file's terms, sorted. Each number holds a term, a chunk, whether the chunk declares the term, and how often it
 * has it. A file is replaced without touching any other, and a saved index is used as it lies on the disk.
 */
export type Postings = Float64Array;

const TERM = 2 ** 20;
const CHUNK_SHIFT = 6;
const CHUNK = 2 ** CHUNK_SHIFT;
const DECLARED = 2 ** 5;
const MOST_COUNTED = DECLARED - 1;

/** Before the postings comes a filter with a bit for each term, which answers most look-ups with one read. */
const PER_FILTER_WORD = 8;
const filterPlace = (term: Term, words: number): number => Math.imul((term >>> 5) & 0xffff, words) >>> 16;

interface ChunkTerms {
  all: Term[];
  declared?: Term[];
}

export function toPostings(chunks: readonly ChunkTerms[]): Postings {
  const postings: number[] = [];
  chunks.slice(0, TERM / CHUNK).forEach(({ all, declared }, chunk) => {
    const sorted = Uint32Array.from(all).sort();
    const isDeclared = new Set(declared);
    for (let from = 0, to = 0; from < sorted.length; from = to) {
      const term = sorted[from] as Term;
      while (sorted[to] === term) to++;
      postings.push(
        term * TERM + chunk * CHUNK + (isDeclared.has(term) ? DECLARED : 0) + Math.min(to - from, MOST_COUNTED),
      );
    }
  });
  const start = Math.ceil(postings.length / PER_FILTER_WORD);
  const all = new Float64Array(start + postings.length);
  for (const posting of postings) {
    const term = Math.floor(posting / TERM);
    all[filterPlace(term, start)] = (all[filterPlace(term, start)] as number) | (1 << term);
  }
  all.set(Float64Array.from(postings).sort(), start);
  return all;
}

/** Calls `visit` for each chunk that has the term. */
export function eachPosting(
  postings: Postings,
  term: Term,
  visit: (chunk: number, count: number, isDeclared: boolean) => void,
): void {
  const { length } = postings;
  const start = ((length + PER_FILTER_WORD) / (PER_FILTER_WORD + 1)) | 0;
  if (length === 0 || ((postings[filterPlace(term, start)] as number) & (1 << term)) === 0) return;
  const first = term * TERM;
  // Hashes are spread evenly, so two guesses land nearer than a binary search does with as many reads of memory.
  const density = (length - start) / (2 ** 32 * TERM);
  let at = start + Math.floor(first * density);
  at = Math.max(start, Math.min(length, at + Math.round((first - (postings[at] as number)) * density)));
  while (at > start && (postings[at - 1] as number) >= first) at--;
  while (at < length && (postings[at] as number) < first) at++;
  for (; at < length && (postings[at] as number) < first + TERM; at++) {
    const rest = (postings[at] as number) - first;
    visit(rest >>> CHUNK_SHIFT, rest & MOST_COUNTED, (rest & DECLARED) !== 0);
  }
}
