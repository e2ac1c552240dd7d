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

/** Where one term is. The lists are flat, since a common word is in most chunks of most files. */
function placesOf(files: readonly IndexedFile[], { term }: QueryTerm): Record<Place, number[]> {
  const places: Record<Place, number[]> = { names: [], folders: [], declarers: [], holders: [], chunks: [] };
  let file = 0;
  const visit = (chunk: number, count: number, isDeclared: boolean): void => {
    if (chunk === NAME_CHUNK) places.names.push(file);
    else if (chunk === FOLDER_CHUNK) places.folders.push(file);
    else {
      if (places.holders.at(-1) !== file) places.holders.push(file);
      if (isDeclared && places.declarers.at(-1) !== file) places.declarers.push(file);
      places.chunks.push(file, chunk - FIRST_CHUNK, count);
    }
  };
  for (; file < files.length; file++) eachPosting((files[file] as IndexedFile).postings, term, visit);
  return places;
}

type Place = 'names' | 'folders' | 'declarers' | 'holders' | 'chunks';

/** How well each file's text, declarations and path match a request. */
export function matchText(corpus: Corpus, query: readonly QueryTerm[]): TextMatch {
  const { files, averageFile, firstChunks } = corpus;
  const signals = Object.fromEntries(NAMES.map((name) => [name, corpus.zeros()])) as TextMatch['signals'];
  const chunkScores = new Float64Array(firstChunks[files.length] as number);
  const counts = corpus.zeros();
  for (const wanted of query) {
    const { weight, isPair } = wanted;
    const { names, folders, declarers, holders, chunks } = placesOf(files, wanted);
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
  signals.chunk = signals.cover.map((cover, file) => (cover > 0 ? largest(chunksOf(file)) : 0));
  return { signals, chunksOf };
}
