import { add, type Corpus, largest, leaders } from './corpus';
import type { IndexedFile } from './documents';

const MOST_POINTERS = 30;

/**
 * The source that other good matches lead to: a test to its subject, and a page or a task to the files that it names.
 * `match` has a number for each file.
 */
export function followPointers(corpus: Corpus, match: Float64Array): Record<'tested' | 'mentioned', Float64Array> {
  const [tested, mentioned] = [corpus.zeros(), corpus.zeros()];
  const best = largest(match);
  const fileAt = (file: number): IndexedFile => corpus.files[file] as IndexedFile;
  for (const signal of [tested, mentioned]) {
    const points = (file: number): boolean =>
      fileAt(file).links.length > 0 && (fileAt(file).role === 'test') === (signal === tested);
    for (const file of leaders(match, MOST_POINTERS, points)) {
      const targets = corpus.linkedFrom(fileAt(file));
      const strength = ((match[file] as number) / best) ** 2 / Math.sqrt(targets.length);
      for (const target of targets) add(signal, target, strength);
    }
  }
  return { tested, mentioned };
}
