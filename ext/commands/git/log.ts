import * as z from 'zod/mini';
import { COMMIT_FORMAT, type CommitInfo, literal, parseCommitInfo, parseRaw, RAW, type RawCommit } from '../../git/raw';
import { BoardError } from '../../model/errors';
import { parseId } from '../../model/ids';
import { comparePlans, type PlanChanges, type TaskChange } from '../../model/plan/diff';
import { ARCHIVE, isArchived } from '../../model/task';
import { BoardRepository } from '../../store/versions/board-repository';
import { defineCommand, optional } from '../command';

export type HistoryEntry = CommitInfo & PlanChanges;

async function readLog({ git }: BoardRepository, options: string[], path: string): Promise<RawCommit[]> {
  return parseRaw(
    await git.run([
      'log',
      ...RAW,
      '--root',
      '--date-order',
      '--no-show-signature',
      COMMIT_FORMAT,
      ...options,
      '--',
      literal(path),
    ]),
  ).slice(1);
}

/** Where git may know the task: where it is, or where it was before it moved into or out of the archive. */
async function pathsOf({ store }: BoardRepository, id: string): Promise<{ paths: string[]; missing?: unknown }> {
  const withTwin = (path: string): string[] => [path, isArchived(path) ? path.slice(ARCHIVE.length) : ARCHIVE + path];
  try {
    return { paths: withTwin((await store.read()).resolve(id).path) };
  } catch (error) {
    if (!(error instanceof BoardError && error.code === 'not-found')) throw error;
    const numbered = parseId(id);
    return {
      paths: withTwin(`${numbered?.prefix === '' ? `TASK-${numbered.digits}` : id.replace(/[\\/]/g, '')}.md`),
      missing: error,
    };
  }
}

/** Task files look alike, so git takes a new one for a copy or a rename of another. A task that keeps neither id nor title is another. */
const isOtherTask = (status: string | undefined, changes: TaskChange[]): boolean =>
  status === 'C' || (status === 'R' && changes.length > 1 && changes[0]?.title !== changes[1]?.title);

export const log = defineCommand({
  summary: 'Show the history of a task or of the board as field changes, newest first',
  effect: 'read',
  input: {
    id: optional(z.string(), "A task's id (default: the whole board)"),
    limit: optional(
      z.int().check(z.minimum(1)),
      'The most commits to read (default: 30 for the board, all for a task)',
    ),
  },
  cli: { positional: ['id'], examples: ['log TASK-1', 'log --limit 5'] },
  async run({ id, limit }, { store }): Promise<HistoryEntry[]> {
    const board = new BoardRepository(store);
    const [hasCommits, task] = await Promise.all([
      board.git.ask('rev-parse', '--verify', 'HEAD'),
      id === undefined ? undefined : pathsOf(board, id),
    ]);
    let commits =
      hasCommits && !task
        ? await readLog(board, ['--no-renames', '--no-merges', `--max-count=${limit ?? 30}`], board.folder)
        : [];
    for (const path of hasCommits ? (task?.paths ?? []) : []) {
      if (commits.length === 0)
        commits = await readLog(
          board,
          ['--follow', '--find-renames=30%', ...(limit ? [`--max-count=${limit}`] : [])],
          board.gitPath(path),
        );
    }
    if (commits.length === 0 && task?.missing) throw task.missing;

    const blobs = await board.git.blobs(board.taskBlobNames(commits.flatMap(({ changes }) => changes)));
    const settings = store.settings.read();
    const entries: HistoryEntry[] = [];
    for (const { header, changes } of commits) {
      const [before, after] = board.versions(changes, blobs);
      const compared = comparePlans(settings, before, after);
      const isFirst =
        task !== undefined && (changes[0]?.status === 'A' || isOtherTask(changes[0]?.status, compared.changes));
      const plan = isFirst ? comparePlans(settings, [], after) : compared;
      if (plan.changes.length + plan.reordered.length > 0) entries.push({ ...parseCommitInfo(header), ...plan });
      if (isFirst) break;
    }
    return entries;
  },
});
