import { addTo } from '../collections';

import type { IndexedFile, PastChange } from './documents';
import { baseName, fitOf } from './links';
import { findTerms } from './postings';
import { termOfName } from './terms';

/** What follows from the paths and the history alone, and so outlasts an edit. Files go by number. */
class Layout {
  readonly byName = new Map<string, number[]>();
  /** Newest first. Each file gets `share` of what the commit says. */
  readonly changes: (Omit<PastChange, 'paths'> & { files: number[]; share: number })[];
  /** For each file, its shares of all commits and of the last few. */
  readonly changed: Record<'ever' | 'lately', Float64Array>;

  constructor(
    private readonly paths: readonly string[],
    private readonly history: readonly PastChange[],
  ) {
    const numbers = new Map(paths.map((path, file) => [path, file]));
    for (const [path, file] of numbers) addTo(this.byName, baseName(path).toLowerCase(), file);
    this.changes = history.map(({ paths, postings }) => ({
      postings,
      files: paths.flatMap((path) => numbers.get(path) ?? []),
      share: 1 / Math.sqrt(paths.length),
    }));
    this.changed = { ever: this.shares(Infinity), lately: this.shares(5) };
  }

  holdsFor(paths: readonly string[], history: readonly PastChange[]): boolean {
    return (
      history === this.history &&
      paths.length === this.paths.length &&
      paths.every((path, at) => path === this.paths[at])
    );
  }

  private shares(halfLife: number): Float64Array {
    const sums = new Float64Array(this.paths.length);
    this.changes.forEach(({ files, share }, age) => {
      for (const file of files) add(sums, file, share * 0.5 ** (age / halfLife));
    });
    return sums;
  }
}

/** A repository's files and history, and what follows from them before any request is known. */
export class Corpus {
  readonly layout: Layout;
  readonly averageFile: number;
  readonly priors: Float64Array;
  /** Each file's first chunk when all are numbered through, and then their count. */
  readonly firstChunks: number[] = [0];

  constructor(
    readonly files: readonly IndexedFile[],
    history: readonly PastChange[],
    earlier?: Corpus,
  ) {
    const paths = files.map(({ path }) => path);
    this.layout = earlier?.layout.holdsFor(paths, history) ? earlier.layout : new Layout(paths, history);
    let chunks = 0;
    for (const { ends } of files) {
      chunks += ends.length;
      this.firstChunks.push(chunks);
    }
    this.priors = mapped(this.zeros(), (_, file) => (files[file] as IndexedFile).prior);
    this.averageFile = files.reduce((sum, { length }) => sum + length, 0) / files.length || 1;
  }

  /** A zero for each file. */
  zeros(): Float64Array {
    return new Float64Array(this.files.length);
  }

  /** The paths of the source files that declare exactly this name: all, or only those called `fileName`. */
  declaring(name: string, fileName?: string): string[] {
    const files = fileName ? this.named(fileName).flatMap((file) => this.files[file] ?? []) : this.files;
    const matches = findTerms(files, Uint32Array.of(termOfName(name)));
    const paths = Array.from({ length: matches.length }, (_, at) => (files[matches.document(at)] as IndexedFile).path);
    return [...new Set(paths)];
  }

  named(name: string): number[] {
    return this.layout.byName.get(name.toLowerCase()) ?? [];
  }

  /** Links are matched by their ending, which needs no knowledge of a project's layout. */
  linkedFrom({ path, links }: IndexedFile): number[] {
    const targets = links.flatMap((link) => {
      const namesakes = this.named(baseName(link));
      const fits = Float64Array.from(namesakes, (file) => {
        const other = this.files[file] as IndexedFile;
        return other.role === 'source' ? fitOf(other.path, link, path) : 0;
      });
      return leaders(fits, 1, () => true).map((at) => namesakes[at] as number);
    });
    return [...new Set(targets)];
  }
}

export function add(values: Float64Array, at: number, amount: number): void {
  values[at] = (values[at] as number) + amount;
}

/** V8 runs a typed array's own `map` several times slower. */
export function mapped(values: Float64Array, change: (value: number, at: number) => number): Float64Array {
  const changed = new Float64Array(values.length);
  for (let at = 0; at < values.length; at++) changed[at] = change(values[at] as number, at);
  return changed;
}

export function largest(values: Float64Array, from = 0, to = values.length): number {
  let most = 0;
  for (let at = from; at < to; at++) most = Math.max(most, values[at] as number);
  return most;
}

/** The places of the largest values above zero, largest first. */
export function leaders(values: Float64Array, count: number, isEligible: (at: number) => boolean): number[] {
  const best: number[] = [];
  let bar = 0;
  for (let at = 0; at < values.length; at++) {
    if ((values[at] as number) <= bar || !isEligible(at)) continue;
    best.push(at);
    best.sort((a, b) => (values[b] as number) - (values[a] as number)).splice(count);
    if (best.length === count) bar = values[best.at(-1) as number] as number;
  }
  return best;
}
