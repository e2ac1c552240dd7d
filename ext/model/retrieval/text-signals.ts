import { add, type Corpus, largest } from './corpus';
import { FIRST_CHUNK, FOLDER_CHUNK, type IndexedFile, NAME_CHUNK } from './documents';
import { eachPosting } from './postings';
import { type QueryTerm, rarity, saturated } from './query';

const NAMES = ['file', 'cover', 'pair', 'declared', 'declaredPair', 'name', 'wholeName', 'folder'] as const;

export interface TextMatch {
  /** A number for each file. */
  signals: Record<(typeof NAMES)[number] | 'chunk', Float64Array>;
  /** A score for each chunk of a file. */
  chunksOf(file: number): Float64Array;
}

/** Where one term is, by file. `chunks` is flat (file, chunk, count), since a common word is in most chunks. */
type Places = Record<'names' | 'folders' | 'declarers' | 'holders' | 'chunks', number[]>;

/** File by file, so that each one's postings come from memory once. */
function placesOf(files: readonly IndexedFile[], query: readonly QueryTerm[]): Places[] {
  const all = query.map((): Places => ({ names: [], folders: [], declarers: [], holders: [], chunks: [] }));
  const terms = Uint32Array.from(query, ({ term }) => term);
  let [file, at] = [0, 0];
  const visit = (chunk: number, count: number, isDeclared: boolean): void => {
    const { names, folders, declarers, holders, chunks } = all[at] as Places;
    if (chunk === NAME_CHUNK) names.push(file);
    else if (chunk === FOLDER_CHUNK) folders.push(file);
    else {
      if (holders.at(-1) !== file) holders.push(file);
      if (isDeclared && declarers.at(-1) !== file) declarers.push(file);
      chunks.push(file, chunk - FIRST_CHUNK, count);
    }
  };
  for (; file < files.length; file++) {
    const { postings } = files[file] as IndexedFile;
    for (at = 0; at < terms.length; at++) eachPosting(postings, terms[at] as number, visit);
  }
  return all;
}

/** How well each file's text, declarations and path match a request. */
export function matchText(corpus: Corpus, query: readonly QueryTerm[]): TextMatch {
  const { files, averageFile, firstChunks } = corpus;
  const signals = Object.fromEntries(NAMES.map((name) => [name, corpus.zeros()])) as TextMatch['signals'];
  const chunkScores = new Float64Array(firstChunks[files.length] as number);
  const counts = corpus.zeros();
  for (const [place, { names, folders, declarers, holders, chunks }] of placesOf(files, query).entries()) {
    const { weight, isPair } = query[place] as QueryTerm;
    const worthAmong = (group: number[]): number => weight * rarity(group.length, files.length);
    const credit = (signal: Float64Array, group: number[]): void => {
      const worth = worthAmong(group);
      for (const file of group) add(signal, file, worth);
    };
    credit(signals.cover, holders);
    credit(isPair ? signals.declaredPair : signals.declared, declarers);
    credit(signals.name, names);
    credit(signals.folder, folders);
    if (isPair) credit(signals.pair, holders);
    else for (const file of names) add(signals.wholeName, file, weight / (files[file] as IndexedFile).nameLength);

    const worth = worthAmong(holders);
    for (let at = 0; at < chunks.length; at += 3) {
      const file = chunks[at] as number;
      const count = chunks[at + 2] as number;
      add(counts, file, count);
      add(chunkScores, (firstChunks[file] as number) + (chunks[at + 1] as number), worth * saturated(count));
    }
    for (const file of holders) {
      const size = (files[file] as IndexedFile).length / averageFile;
      add(signals.file, file, worth * saturated(counts[file] as number, size, 3));
      counts[file] = 0;
    }
  }
  const chunksOf = (file: number): Float64Array => chunkScores.subarray(firstChunks[file], firstChunks[file + 1]);
  signals.chunk = corpus.zeros();
  for (let file = 0; file < files.length; file++)
    signals.chunk[file] = largest(chunkScores, firstChunks[file], firstChunks[file + 1]);
  return { signals, chunksOf };
}
