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

/** Before the postings comes a filter with three bits for each term, which answers most look-ups with one read. */
const PER_FILTER_WORD = 5;
const filterPlace = (term: Term, words: number): number => Math.imul(term >>> 16, words) >>> 16;
const filterBits = (term: Term): number => (1 << term) | (1 << (term >>> 5)) | (1 << (term >>> 10));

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
    all[filterPlace(term, start)] = (all[filterPlace(term, start)] as number) | filterBits(term);
  }
  all.set(Float64Array.from(postings).sort(), start);
  return all;
}

/** A list of chunks that have a term: by document, then by term, then by chunk. A common word is in most chunks. */
export class Matches {
  length = 0;
  private numbers = new Int32Array(3 * 1024);

  push(document: number, term: number, rest: number): void {
    const at = 3 * this.length++;
    if (at === this.numbers.length) {
      const longer = new Int32Array(4 * at);
      longer.set(this.numbers);
      this.numbers = longer;
    }
    this.numbers[at] = document;
    this.numbers[at + 1] = term;
    this.numbers[at + 2] = rest;
  }

  /** Its place among the documents that were searched. */
  document(at: number): number {
    return this.numbers[3 * at] as number;
  }

  /** Its place among the terms that were looked for. */
  term(at: number): number {
    return this.numbers[3 * at + 1] as number;
  }

  chunk(at: number): number {
    return (this.numbers[3 * at + 2] as number) >>> CHUNK_SHIFT;
  }

  count(at: number): number {
    return (this.numbers[3 * at + 2] as number) & MOST_COUNTED;
  }

  isDeclared(at: number): boolean {
    return ((this.numbers[3 * at + 2] as number) & DECLARED) !== 0;
  }
}

/** The time goes in waiting for memory, so each step reads for all the terms before it looks at what it read. */
export function findTerms(documents: readonly { postings: Postings }[], terms: Uint32Array): Matches {
  const matches = new Matches();
  const likely = new Int32Array(terms.length + 1);
  const guesses = new Int32Array(terms.length);
  for (let document = 0; document < documents.length; document++) {
    const { postings } = documents[document] as { postings: Postings };
    const { length } = postings;
    const start = ((length + PER_FILTER_WORD) / (PER_FILTER_WORD + 1)) | 0;
    let count = 0;
    for (let place = 0; place < terms.length && length > 0; place++) {
      const term = terms[place] as Term;
      likely[count] = place;
      count += +((filterBits(term) & ~(postings[filterPlace(term, start)] as number)) === 0);
    }
    // Hashes are spread evenly, so two guesses land nearer than a binary search does with as many reads.
    const density = (length - start) / (2 ** 32 * TERM);
    for (let turn = 0; turn < count; turn++) {
      const first = (terms[likely[turn] as number] as Term) * TERM;
      const at = start + ((first * density) | 0);
      guesses[turn] = at + (first - (postings[at] as number)) * density;
    }
    for (let turn = 0; turn < count; turn++) {
      const place = likely[turn] as number;
      const first = (terms[place] as Term) * TERM;
      let at = Math.max(start, Math.min(length, guesses[turn] as number));
      while (at > start && (postings[at - 1] as number) >= first) at--;
      while (at < length && (postings[at] as number) < first) at++;
      for (; at < length && (postings[at] as number) < first + TERM; at++)
        matches.push(document, place, (postings[at] as number) - first);
    }
  }
  return matches;
}
