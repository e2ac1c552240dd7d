import { stemmer } from 'stemmer';
import { searchable } from '../words';

/** A word, or two that stand together, as a 32-bit hash: an index of these needs no dictionary. */
export type Term = number;

/** Chinese and Japanese have no spaces, so each character stands alone and its pairs do the work of words. */
const NAME = /[\w\u00c0-\u1fff\uac00-\ud7af]+|[\u3040-\u9fff]/g;
const WORD = /[A-Z]+s?(?![a-z\u00e0-\u024f])|[A-Z]?[a-z\u00c0-\uffff]+|\d+/g;

const FILLER = new Set(
  `a an and any are as at be been but by can could do does for from has have how i if in into is it its me my no not of on
  or our please should so some than that the their them then there these they this to too us want was we were what when
  where which while why will with would you your`.split(/\s+/),
);

/** FNV-1a. */
function hash(text: string): Term {
  let value = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) value = Math.imul(value ^ text.charCodeAt(at), 0x01000193);
  return value >>> 0;
}

export const termOf = (word: string): Term => hash(stemmer(word));

/** A name exactly as it is written. */
export const termOfName = (name: string): Term => hash(`=${name}`);

export const pairOf = (first: Term, second: Term): Term => (Math.imul(first, 0x9e3779b1) + second) >>> 0;

const wordsOfName = (name: string): string[] =>
  (name.match(WORD) ?? []).map(searchable).filter((word) => !FILLER.has(word) && (word.length > 1 || word > '\u3040'));

/** `parseHTTPHeader` and `parse_http_header` both give parse, http and header. */
export const wordsIn = (text: string): string[] => (text.match(NAME) ?? []).flatMap(wordsOfName);

const known = new Map<string, Term[]>();

/** The terms of a text's words, in order. Code repeats its names, so each is split and stemmed once. */
export function termsIn(text: string): Term[] {
  const terms: Term[] = [];
  for (const name of text.match(NAME) ?? []) {
    let own = known.get(name);
    if (!own) {
      own = name.length > 80 ? [] : wordsOfName(name).map(termOf);
      if (known.size > 100_000) known.clear();
      // A copy, because a slice would keep the whole file's text in memory.
      known.set([...name].join(''), own);
    }
    for (const term of own) terms.push(term);
  }
  return terms;
}

/** The terms, and each two that are neighbours: "date picker" then finds `DatePicker`. */
export const withPairs = (terms: Term[]): Term[] =>
  terms.concat(terms.slice(1).map((term, at) => pairOf(terms[at] as Term, term)));
