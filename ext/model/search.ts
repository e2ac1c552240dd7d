import { isTypoOf, searchable } from './words';

const WORD = /[a-z0-9\u00c0-\u1fff\u2600-\u27bf\u3040-\udfff\uf900-\ufdff]+/g;

export const wordsOf = (text: string): string[] => searchable(text).match(WORD) ?? [];

export interface SearchDocument {
  /** Id and title. */
  heading: string;
  /** Labels and people. */
  tags: string;
  body: string;
}

/** How much a word counts in the body once, in the body often, among the tags and in the heading. */
const WEIGHTS = [1, 1.6, 3, 6];

export interface SearchData {
  words: string[];
  /** For each word, a comma before each `document * 4 + weight`. Text loads many times faster than arrays do. */
  postings: string[];
}

/** An inverted index that only grows. Its owner numbers the documents and ignores the ones that it has replaced. */
export class WordIndex {
  private places: Map<string, number> | undefined;
  private readonly pending = new Map<number, number[]>();

  constructor(private readonly stored: SearchData = { words: [], postings: [] }) {}

  private flush(): void {
    for (const [place, postings] of this.pending)
      this.stored.postings[place] = `${this.stored.postings[place] ?? ''},${postings.join()}`;
    this.pending.clear();
  }

  get data(): SearchData {
    this.flush();
    return this.stored;
  }

  add(document: number, { heading, tags, body }: SearchDocument): void {
    if (document % 1000 === 0) this.flush();
    const weights = new Map<string, number>();
    for (const word of wordsOf(body)) weights.set(word, weights.has(word) ? 1 : 0);
    for (const word of wordsOf(tags)) weights.set(word, 2);
    for (const word of wordsOf(heading)) weights.set(word, 3);
    this.places ??= new Map(this.stored.words.map((word, place) => [word, place]));
    for (const [word, weight] of weights) {
      let place = this.places.get(word);
      if (place === undefined) {
        // A copy, because a slice would keep the whole file's text in memory.
        const own = [...word].join('');
        place = this.stored.words.push(own) - 1;
        this.places.set(own, place);
      }
      const postings = this.pending.get(place);
      if (postings) postings.push(document * 4 + weight);
      else this.pending.set(place, [document * 4 + weight]);
    }
  }

  /** Scores for the documents that hold one term: whole, as part of a word or, if no word starts with it, with a typo. */
  private lookUp(term: string, isLive: (document: number) => boolean): Map<number, number> {
    const { words, postings } = this.data;
    const scores = new Map<number, number>();
    const collect = (closeness: (word: string) => number): void => {
      words.forEach((word, place) => {
        const factor = closeness(word);
        if (factor === 0) return;
        for (const posting of JSON.parse(`[${postings[place]?.slice(1)}]`) as number[]) {
          const document = posting >> 2;
          const score = factor * (WEIGHTS[posting & 3] as number);
          if (score > (scores.get(document) ?? 0) && isLive(document)) scores.set(document, score);
        }
      });
    };
    // Chinese, Japanese and Korean words are not set apart by spaces, so any part of one counts.
    const matchesInside = term.length > 3 || term > '\u2600';
    collect((word) => (word === term ? 1 : word.startsWith(term) ? 0.6 : 0));
    const mayBeTypo = scores.size === 0 && !/^\d+$/.test(term);
    collect((word) => (mayBeTypo && isTypoOf(term, word) ? 0.5 : matchesInside && word.indexOf(term) > 0 ? 0.3 : 0));
    return scores;
  }

  /** The documents that hold every word of the query. A rare word counts for more. */
  search(query: string, total: number, isLive: (document: number) => boolean): Map<number, number> {
    let found: Map<number, number> | undefined;
    for (const term of new Set(wordsOf(query))) {
      const scores = this.lookUp(term, isLive);
      const rarity = Math.log(1 + total / (scores.size || 1));
      for (const [document, score] of scores) {
        const before = found ? found.get(document) : 0;
        if (before === undefined) scores.delete(document);
        else scores.set(document, before + score * rarity);
      }
      found = scores;
    }
    return found ?? new Map();
  }
}
