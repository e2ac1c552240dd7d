import { chunkEnds, declaredIn } from './chunks';
import { linksOf } from './links';
import { type Postings, toPostings } from './postings';
import { priorOf } from './prior';
import { isGenerated, type Role } from './roles';
import { termOfName, termsIn, withPairs } from './terms';

/** In a file's postings, its name and its folders come before the chunks of its text. */
export const [NAME_CHUNK, FOLDER_CHUNK, FIRST_CHUNK] = [0, 1, 2];

export interface IndexedFile {
  path: string;
  role: Role;
  postings: Postings;
  /** How many words it has, and how many its name has. */
  length: number;
  nameLength: number;
  prior: number;
  /** The line after each chunk, from 0. */
  ends: number[];
  /** The source files that it points to, as written. */
  links: string[];
}

/** How many commits are read. */
export const MOST_CHANGES = 3000;

/** A commit: what was asked, and where the answer lay. */
export interface PastChange {
  postings: Postings;
  paths: string[];
}

export const linesOf = (text: string): string[] =>
  text
    .replace(/^\ufeff/, '')
    .trimEnd()
    .split(/\r\n?|\n/);

/** Undefined for a generated file. */
export function indexFile(path: string, role: Role, text: string): IndexedFile | undefined {
  const lines = linesOf(text);
  if (isGenerated(text, lines.length)) return undefined;
  const declared = role === 'source' ? lines.map(declaredIn) : [];
  const ends = chunkEnds(lines, declared);
  let length = 0;
  const chunks = ends.map((end, chunk) => {
    const start = ends[chunk - 1] ?? 0;
    const words = termsIn(lines.slice(start, end).join('\n'));
    length += words.length;
    const names = declared.slice(start, end).filter((name) => name !== undefined);
    const exact = names.map(termOfName);
    return {
      all: withPairs(words).concat(exact),
      declared: names.flatMap((name) => withPairs(termsIn(name))).concat(exact),
    };
  });
  // `cart/index.ts` is known by its folder's name.
  const folders = path.replace(/(\/(index|mod|__init__))?\.\w+$/, '').split('/');
  const name = termsIn(folders.pop() ?? '');
  const postings = toPostings([{ all: withPairs(name) }, { all: withPairs(termsIn(folders.join('/'))) }, ...chunks]);
  const [prior, links] = [priorOf(path, text, length), linksOf(path, role, text)];
  return { path, role, ends, length, nameLength: name.length, prior, links, postings };
}

/** Undefined for a commit that touches so many files that it says little about any of them. */
export function indexChange(message: string, paths: string[]): PastChange | undefined {
  if (paths.length === 0 || paths.length > 30) return undefined;
  return { paths, postings: toPostings([{ all: withPairs(termsIn(message.slice(0, 300))) }]) };
}
