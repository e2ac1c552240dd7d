// Requests with known answers, and the repository as it was when each was made.
import type { GitService } from '../../ext/git/git-service';
import type { Commit } from '../../ext/git/history';
import { type IndexedFile, indexFile } from '../../ext/model/retrieval/documents';
import { roleOf } from '../../ext/model/retrieval/roles';
import { baselineChunks } from './baseline';

export interface Case {
  request: string;
  /** The files that the real change touched. */
  files: string[];
  /** The first commit of that change. The case sees nothing from there on. */
  commit?: string;
  /** The path of its own task in the board, which it does not see either. */
  task?: string;
}

const CHORE = /^(merge|revert|release|bump|wip|v?\d+\.\d+)\b/i;

/** A subject of three words or more, on a change of at most ten files. */
export const commitCases = (commits: Commit[]): Case[] =>
  commits
    .map(({ id, message, paths }) => ({ request: message.split('\n')[0], files: paths, commit: id }))
    .filter(({ request, files }) => request.split(' ').length >= 3 && !CHORE.test(request) && files.length <= 10)
    .filter(({ files }) => files.some((path) => roleOf(path) === 'source'));

/** A task's title, with the files of the commits that name its id. */
export const taskCases = (tasks: readonly { id: string; title: string; path: string }[], commits: Commit[]): Case[] =>
  tasks.flatMap(({ id, title, path: task }) => {
    const own = commits.filter(({ message }) =>
      message
        .toLowerCase()
        .match(/[\w-]+(\.\d+)*/g)
        ?.includes(id.toLowerCase()),
    );
    const work = own.filter(({ paths }) => paths.some((path) => roleOf(path) === 'source'));
    return work.length > 0
      ? [{ request: title, task, files: work.flatMap(({ paths }) => paths), commit: work.at(-1).id }]
      : [];
  });

/** Reads trees from git's objects, and indexes only the files that differ from the tree before. */
export function treeReader(git: GitService, board?: string) {
  let known = new Map<string, { blob: string; file?: IndexedFile; chunks: ReturnType<typeof baselineChunks> }>();
  return async (revision: string) => {
    const tree = [...(await git.tree(revision, ['']))].filter(([path]) => roleOf(path, board));
    const blobs = await git.blobs(
      tree.filter(([path, blob]) => known.get(path)?.blob !== blob).map(([, blob]) => blob),
    );
    known = new Map(
      tree.map(([path, blob]) => {
        if (known.get(path)?.blob === blob) return [path, known.get(path)];
        const text = blobs.get(blob)?.toString() ?? '';
        const file = indexFile(path, roleOf(path, board), text);
        return [path, { blob, file, chunks: file?.role === 'source' ? baselineChunks(path, text) : [] }];
      }),
    );
    const entries = [...known.values()];
    return { files: entries.flatMap(({ file }) => file ?? []), chunks: entries.flatMap(({ chunks }) => chunks) };
  };
}
