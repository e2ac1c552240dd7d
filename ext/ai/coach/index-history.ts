import { GitService } from '../../git/git-service';
import { recentCommits } from '../../git/history';
import { type Repository, refsFingerprint } from '../../git/repository';
import { indexChange, MOST_CHANGES, type PastChange } from '../../model/retrieval/documents';
import type { History } from './index-file';
import { inSlices } from './pace';

/** Starts git only when a ref has moved, and reads only the commits that are new. */
export async function updateHistory(known: History, repository: Repository | undefined): Promise<History> {
  const refs = repository && refsFingerprint(repository);
  if (refs === known.refs) return known;
  const git = repository && new GitService(repository);
  const head = await git?.ask('rev-parse', '--verify', 'HEAD');
  if (!git || !head) return { refs, changes: [] };
  if (head === known.head) return { ...known, refs };
  const goesOn = known.head && (await git.ask('merge-base', known.head, head)) === known.head;
  // A clone that lacks old trees is searched without its history.
  const commits = await recentCommits(git, goesOn ? `${known.head}..${head}` : head, MOST_CHANGES).catch(() => []);
  const changes: PastChange[] = [];
  await inSlices(commits, ({ message, paths }) => {
    const change = indexChange(message, paths);
    if (change) changes.push(change);
  });
  return { refs, head, changes: changes.concat(goesOn ? known.changes : []).slice(0, MOST_CHANGES) };
}
