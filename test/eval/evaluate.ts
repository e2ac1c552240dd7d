import { join } from 'node:path';
import { GitService } from '../../ext/git/git-service';
import { recentCommits } from '../../ext/git/history';
import { Corpus } from '../../ext/model/retrieval/corpus';
import { indexChange, MOST_CHANGES } from '../../ext/model/retrieval/documents';
import { search } from '../../ext/model/retrieval/rank';
import { MarkdownStateManager } from '../../ext/store/markdown-state-manager';
import { baselineSearch } from './baseline';
import { type Case, commitCases, taskCases, treeReader } from './cases';

/** Each case is asked of the tree and the history just before its commit. One with no commit sees HEAD and no history. */
export async function evaluate(folder: string, options: { given?: Case[]; board?: string; most: number }) {
  const git = GitService.at(folder);
  const commits = await recentCommits(git, 'HEAD', MOST_CHANGES);
  const tasks = options.board && (await new MarkdownStateManager(join(git.root, options.board)).refresh()).tasks;
  const cases = options.given ?? (tasks ? taskCases(tasks, commits) : commitCases(commits));
  const changes = new Map(commits.map(({ id, message, paths }) => [id, indexChange(message, paths)]));
  const readTree = treeReader(git, options.board);
  const results = [];
  for (const { request, files, commit, task } of cases) {
    if (results.length === options.most) break;
    const before = await git.ask('rev-parse', '--verify', '--quiet', commit ? `${commit}^` : 'HEAD');
    if (!before) continue;
    const tree = await readTree(before);
    // A change that only adds files, or touches no source, has no right answer.
    const right = new Set(
      tree.files.filter(({ path, role }) => role === 'source' && files.includes(path)).map(({ path }) => path),
    );
    if (right.size === 0) continue;
    const ancestors = commit ? (await git.run(['rev-list', `--max-count=${MOST_CHANGES}`, before])).split('\n') : [];
    const history = ancestors.flatMap((id) => changes.get(id) ?? []);
    const others = tree.files.filter(({ path }) => !task || !path.endsWith(`/${task}`));
    const finds = (past: typeof history) =>
      search(new Corpus(others, past), request, 4).some(({ path }) => right.has(path));
    const baseline = baselineSearch(request, tree.chunks).some((path) => right.has(path));
    results.push({ request, files: [...right], baseline, coach: finds(history), withoutHistory: finds([]) });
  }
  return results;
}
