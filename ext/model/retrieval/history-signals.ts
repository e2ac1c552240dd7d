import { add, type Corpus, largest } from './corpus';
import { findTerms } from './postings';
import { type QueryTerm, rarity, saturated, termsOf } from './query';

/** In commits. What was said of a file long ago may no longer be true of it. */
const HALF_LIFE = 500;

/**
 * `similar`: the file was changed by commits whose messages read like the request.
 * `associated`: a word of the request comes up in its commits more often than in others.
 */
export function matchHistory(
  corpus: Corpus,
  query: readonly QueryTerm[],
): Record<'similar' | 'associated', Float64Array> {
  const { changes, averageMessage, changed } = corpus.layout;
  const likeness = new Float64Array(changes.length);
  const [similar, associated] = [corpus.zeros(), corpus.zeros()];
  const agesOfTerms = query.map((): number[] => []);
  const matches = findTerms(changes, termsOf(query));
  for (let at = 0; at < matches.length; at++) agesOfTerms[matches.term(at)]?.push(matches.document(at));
  for (const [place, ages] of agesOfTerms.entries()) {
    const { weight } = query[place] as QueryTerm;
    const shares = new Map<number, number>();
    for (const age of ages) {
      const { length, files, share } = changes[age] as (typeof changes)[number];
      add(likeness, age, weight * rarity(ages.length, changes.length) * saturated(1, length / averageMessage));
      for (const file of files) shares.set(file, (shares.get(file) ?? 0) + share);
    }
    for (const [file, share] of shares) {
      const usual = ((changed.ever[file] as number) + 1) / changes.length;
      add(associated, file, weight * Math.log1p(share / (ages.length + 1) / usual));
    }
  }
  const best = largest(likeness);
  changes.forEach(({ files, share }, age) => {
    const score = likeness[age] as number;
    if (score > 0) for (const file of files) add(similar, file, (score / best) ** 3 * share * 0.5 ** (age / HALF_LIFE));
  });
  return { similar, associated };
}
