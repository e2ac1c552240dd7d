import { add, type Corpus } from './corpus';
import { findTerms } from './postings';
import { type QueryTerm, termsOf } from './query';

/** How much more often the request's words come up in each file's commits than in others. */
export function matchHistory(corpus: Corpus, query: readonly QueryTerm[]): Float64Array {
  const { changes, changed } = corpus.layout;
  const commitsOfTerms = query.map((): typeof changes => []);
  const matches = findTerms(changes, termsOf(query));
  for (let at = 0; at < matches.length; at++)
    commitsOfTerms[matches.term(at)]?.push(changes[matches.document(at)] as (typeof changes)[number]);
  const associated = corpus.zeros();
  for (const [place, commits] of commitsOfTerms.entries()) {
    const { weight } = query[place] as QueryTerm;
    const shares = new Map<number, number>();
    for (const { files, share } of commits) for (const file of files) shares.set(file, (shares.get(file) ?? 0) + share);
    for (const [file, share] of shares) {
      const usual = ((changed.ever[file] as number) + 1) / changes.length;
      add(associated, file, weight * Math.log1p(share / (commits.length + 1) / usual));
    }
  }
  return associated;
}
