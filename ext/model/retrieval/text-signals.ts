import { add, type Corpus, largest } from './corpus';
import { FIRST_CHUNK, FOLDER_CHUNK, type IndexedFile, NAME_CHUNK } from './documents';
import { findTerms, type Matches } from './postings';
import { type QueryTerm, rarity, saturated, termsOf } from './query';

const NAMES = ['chunk', 'file', 'cover', 'pair', 'declared', 'name', 'wholeName', 'folder', 'scope', 'code'] as const;

export interface TextMatch {
  /** A number for each file. */
  signals: Record<(typeof NAMES)[number], Float64Array>;
  /** A score for each chunk of a file. */
  chunksOf(file: number): Float64Array;
}

/** The parts of a file that may have a term, as bits. */
const [NAME, FOLDER, TEXT, DECLARATION] = [1, 2, 4, 8];

/** Calls `visit` for each file and term, with the parts that have the term and the range of their matches. */
function eachUse(
  matches: Matches,
  visit: (file: number, term: number, parts: number, from: number, to: number) => void,
): void {
  for (let from = 0, to = 0; from < matches.length; from = to) {
    const [file, term] = [matches.document(from), matches.term(from)];
    let parts = 0;
    for (; to < matches.length && matches.document(to) === file && matches.term(to) === term; to++) {
      const chunk = matches.chunk(to);
      parts |= chunk === NAME_CHUNK ? NAME : chunk === FOLDER_CHUNK ? FOLDER : TEXT;
      if (matches.isDeclared(to)) parts |= DECLARATION;
    }
    visit(file, term, parts, from, to);
  }
}

/** What each term is worth in each part: the more, the fewer files have it there. */
function worthsOf(matches: Matches, query: readonly QueryTerm[], fileCount: number) {
  const found = query.map(() => ({ name: 0, folder: 0, text: 0, declaration: 0 }));
  eachUse(matches, (_, term, parts) => {
    const counts = found[term] as (typeof found)[number];
    if (parts & NAME) counts.name++;
    if (parts & FOLDER) counts.folder++;
    if (parts & TEXT) counts.text++;
    if (parts & DECLARATION) counts.declaration++;
  });
  return found.map(({ name, folder, text, declaration }, place) => {
    const term = query[place] as QueryTerm;
    const among = (count: number): number => term.weight * rarity(count, fileCount);
    // A word that the project names things with says more than one that is merely rare.
    const ownWord = 1 + Math.log1p((3 * (name + declaration)) / (text + 1)) / 2;
    return {
      term,
      name: among(name),
      folder: among(folder),
      text: among(text) * ownWord,
      declaration: among(declaration),
    };
  });
}

/** How well each file's text, declarations and path match a request. */
export function matchText(corpus: Corpus, query: readonly QueryTerm[]): TextMatch {
  const { files, averageFile, firstChunks } = corpus;
  const signals = Object.fromEntries(NAMES.map((name) => [name, corpus.zeros()])) as TextMatch['signals'];
  const chunkScores = new Float64Array(firstChunks[files.length] as number);
  const matches = findTerms(files, termsOf(query));
  const worths = worthsOf(matches, query, files.length);
  eachUse(matches, (file, term, parts, from, to) => {
    const worth = worths[term] as (typeof worths)[number];
    const { length, nameLength } = files[file] as IndexedFile;
    const { weight, isPair, isScope, isCode } = worth.term;
    if (parts & NAME) {
      add(signals.name, file, worth.name);
      if (!isPair) add(signals.wholeName, file, weight / nameLength);
    }
    if (parts & FOLDER) add(signals.folder, file, worth.folder);
    if (isScope && parts & (NAME | FOLDER)) add(signals.scope, file, parts & FOLDER ? worth.folder : worth.name);
    if (parts & DECLARATION) add(signals.declared, file, worth.declaration);
    if (!(parts & TEXT)) return;
    add(signals.cover, file, worth.text);
    if (isPair) add(signals.pair, file, worth.text);
    if (isCode) add(signals.code, file, worth.text);
    let count = 0;
    for (let at = from; at < to; at++) {
      const chunk = matches.chunk(at) - FIRST_CHUNK;
      if (chunk < 0) continue;
      count += matches.count(at);
      add(chunkScores, (firstChunks[file] as number) + chunk, worth.text * saturated(matches.count(at)));
    }
    add(signals.file, file, worth.text * saturated(count, length / averageFile, 6));
  });
  for (let file = 0; file < files.length; file++)
    signals.chunk[file] = largest(chunkScores, firstChunks[file], firstChunks[file + 1]);
  return { signals, chunksOf: (file) => chunkScores.subarray(firstChunks[file], firstChunks[file + 1]) };
}
