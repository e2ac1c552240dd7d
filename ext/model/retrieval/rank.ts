import { add, type Corpus, largest, leaders, mapped } from './corpus';
import type { IndexedFile } from './documents';
import { matchHistory } from './history-signals';
import { baseName, pathsIn } from './links';
import { followPointers } from './pointer-signals';
import { type QueryTerm, queryOf } from './query';
import type { Role } from './roles';
import { matchText, type TextMatch } from './text-signals';

/** Fitted so that past commits' files come first for their subjects. docs/coach.md has the method. */
const WEIGHTS = {
  chunk: 0.5,
  file: 1.45,
  cover: 0.7,
  pair: 0.6,
  code: 0.45,
  declared: 0.35,
  name: 0.6,
  wholeName: 0.65,
  folder: 0.75,
  scope: 1,
  spelledOut: 5,
  tested: 0.3,
  mentioned: 2,
  associated: 0.65,
  lately: 0.6,
  prior: 1,
};

type Signals = Record<keyof typeof WEIGHTS, Float64Array>;

export interface Hit {
  path: string;
  /** From 1, both included. */
  lines: [number, number];
}

const ASKS_FOR: Partial<Record<Role, RegExp>> = {
  test: /\b(tests?|specs?)\b/i,
  prose: /\b(docs?|documentation|readme|changelog)\b/i,
  settings: /\b(ci|workflow|dependency|dependencies|docker|ya?ml|toml|manifest)\b/i,
};

/** Diminishing returns, so that no one signal outvotes the rest. */
function levelled(values: Float64Array, scale = 1): Float64Array {
  const levels = values.slice();
  for (let at = 0; at < levels.length; at++)
    if (levels[at] !== 0) levels[at] = Math.log1p((levels[at] as number) * scale);
  return levels;
}

/** As a share of the best source file's value. */
function ofBest({ files }: Corpus, values: Float64Array): Float64Array {
  const [leader] = leaders(values, 1, (file) => files[file]?.role === 'source');
  const best = leader === undefined ? largest(values) : (values[leader] as number);
  return best === 0 ? values : mapped(values, (value) => Math.min(1, value / best));
}

/** The files that the request calls by name, with or without their folders. A name that many share says less. */
function spelledOut(corpus: Corpus, request: string): Float64Array {
  const named = corpus.zeros();
  for (const typed of pathsIn(request)) {
    const ending = `/${typed.toLowerCase()}`;
    const fits = (file: number): boolean => `/${corpus.files[file]?.path}`.toLowerCase().endsWith(ending);
    const files = corpus.named(baseName(typed)).filter(fits);
    for (const file of files) named[file] = Math.max(named[file] as number, 1 / Math.sqrt(files.length));
  }
  return named;
}

/** Each reason to think that a file is the one, as a number for each file. */
function signalsOf(corpus: Corpus, request: string, query: QueryTerm[], { signals: text }: TextMatch): Signals {
  const name = levelled(text.name);
  const [bestFile, bestChunk] = [largest(text.file) || 1, largest(text.chunk) || 1];
  const match = mapped(
    text.file,
    (score, at) => score / bestFile + (text.chunk[at] as number) / bestChunk + 0.3 * (name[at] as number),
  );
  const { tested, mentioned } = followPointers(corpus, match);
  return {
    chunk: levelled(text.chunk),
    file: ofBest(corpus, text.file),
    cover: levelled(text.cover),
    pair: levelled(text.pair),
    code: ofBest(corpus, text.code),
    declared: levelled(text.declared),
    name,
    wholeName: text.wholeName,
    folder: levelled(text.folder),
    scope: levelled(text.scope),
    spelledOut: spelledOut(corpus, request),
    tested: levelled(tested),
    mentioned: levelled(mentioned),
    associated: levelled(matchHistory(corpus, query)),
    lately: levelled(corpus.layout.changed.lately, 5),
    prior: corpus.priors,
  };
}

/** Source, and any file that is spelled out. One place goes to a test, page or setting where the request speaks of such. */
function bestFiles(corpus: Corpus, request: string, signals: Signals, count: number): number[] {
  // A prior may be below zero, and a file must be above it to be picked.
  const scores = corpus.zeros().fill(100);
  for (const [name, weight] of Object.entries(WEIGHTS)) {
    const values = signals[name as keyof Signals];
    for (let file = 0; file < scores.length; file++) add(scores, file, weight * (values[file] as number));
  }
  // The prior and recent work only order the files that something in the request leads to.
  const evidence = [
    signals.cover,
    signals.name,
    signals.folder,
    signals.associated,
    signals.mentioned,
    signals.spelledOut,
  ];
  const best = (most: number, accepts: (role: Role, file: number) => boolean): number[] =>
    leaders(scores, most, (file) => {
      const { role } = corpus.files[file] as IndexedFile;
      return role !== 'task' && accepts(role, file) && evidence.some((values) => values[file] !== 0);
    });
  const asked = best(1, (role) => ASKS_FOR[role]?.test(request) ?? false);
  const found = best(count, (role, file) => role === 'source' || signals.spelledOut[file] !== 0 || file === asked[0]);
  return found.length > 0 ? found : best(count, () => true);
}

/** The best chunk of each of the best files. Where few files match, their next best chunks fill the places. */
export function search(corpus: Corpus, wholeRequest: string, count: number): Hit[] {
  const request = wholeRequest.slice(0, 4000);
  const query = queryOf(request);
  const text = matchText(corpus, query);
  const hits = bestFiles(corpus, request, signalsOf(corpus, request, query, text), count).flatMap((file) => {
    const { path, ends } = corpus.files[file] as IndexedFile;
    const [first = 0, ...others] = leaders(text.chunksOf(file), count, () => true);
    return [first, ...others].map((chunk, turn) => ({
      turn,
      hit: { path, lines: [(ends[chunk - 1] ?? 0) + 1, ends[chunk]] } as Hit,
    }));
  });
  return hits
    .sort((a, b) => a.turn - b.turn)
    .slice(0, count)
    .map(({ hit }) => hit);
}
