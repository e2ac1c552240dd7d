import * as z from 'zod/mini';
import { COMMIT_FORMAT, type CommitInfo, literal, parseCommitInfo, parseRaw, RAW, type RawCommit } from '../../git/raw';
import { BoardError } from '../../model/errors';
import { parseId } from '../../model/ids';
import { comparePlans, type PlanChanges, type TaskChange } from '../../model/plan/diff';
import { ARCHIVE, isArchived } from '../../model/task';
import { fold } from '../../model/words';
import { readPlanningRecords } from '../../store/planning';
import { BoardRepository } from '../../store/versions/board-repository';
import { recordBlobNames, recordChanges } from '../../store/versions/record-changes';
import { defineCommand, optional } from '../command';

export interface HistoryEntry extends CommitInfo, PlanChanges {
  /** The number of files, for a commit that changes too many to list. */
  unlisted?: number;
}

/** The commit that adds or imports a large board would take seconds to read, and say only that. */
const MOST_FILES = 200;

async function readLog({ git }: BoardRepository, options: string[], path: string): Promise<RawCommit[]> {
  return parseRaw(await git.run(['log', ...RAW, '--date-order', COMMIT_FORMAT, ...options, '--', literal(path)])).slice(
    1,
  );
}

interface Whereabouts {
  paths: string[];
  isRecord?: boolean;
  missing?: unknown;
}

/** Where git may know it. A task may be where it was before it moved into or out of the archive. */
async function pathsOf({ store }: BoardRepository, id: string): Promise<Whereabouts> {
  const withTwin = (path: string): string[] => [path, isArchived(path) ? path.slice(ARCHIVE.length) : ARCHIVE + path];
  try {
    return { paths: withTwin((await store.read()).resolve(id).path) };
  } catch (error) {
    if (!(error instanceof BoardError && error.code === 'not-found')) throw error;
    const { plans, sprints } = readPlanningRecords(store.location);
    const record = [...plans, ...sprints].find((one) => [one.id, one.name].map(fold).includes(fold(id)));
    if (record) return { paths: [record.path], isRecord: true };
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
  summary: 'Show the history of a task, plan or sprint, or of the board, as field changes, newest first',
  effect: 'read',
  input: {
    id: optional(z.string(), 'The id of a task, plan or sprint (default: the whole board)'),
    limit: optional(z.int().check(z.minimum(1)), 'The most commits to read (default: 30 for the board, all for an id)'),
    full: optional(
      z.boolean(),
      `Also read the changes of a commit of over ${MOST_FILES} files, which are otherwise counted`,
    ),
  },
  cli: { positional: ['id'], examples: ['log TASK-1', 'log --limit 5'] },
  async run({ id, limit, full }, { store }): Promise<HistoryEntry[]> {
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
          [
            ...(task?.isRecord ? ['--no-renames'] : ['--follow', '--find-renames=30%']),
            ...(limit ? [`--max-count=${limit}`] : []),
          ],
          board.gitPath(path),
        );
    }
    if (commits.length === 0 && task?.missing) throw task.missing;

    const isListed = (changes: unknown[]): boolean => full === true || changes.length <= MOST_FILES;
    const listed = commits.flatMap(({ changes }) => (isListed(changes) ? changes : []));
    const blobs = await board.git.blobs([...board.taskBlobNames(listed), ...recordBlobNames(board, listed)]);
    const settings = store.settings.read();
    const entries: HistoryEntry[] = [];
    for (const { header, changes } of commits) {
      if (!isListed(changes)) {
        entries.push({ ...parseCommitInfo(header), changes: [], reordered: [], points: 0, unlisted: changes.length });
        continue;
      }
      const [before, after] = board.versions(changes, blobs);
      const compared = comparePlans(settings, before, after);
      const isFirst =
        task !== undefined && (changes[0]?.status === 'A' || isOtherTask(changes[0]?.status, compared.changes));
      const plan = isFirst ? comparePlans(settings, [], after) : compared;
      const all = [...recordChanges(board, changes, blobs), ...plan.changes];
      if (all.length + plan.reordered.length > 0) entries.push({ ...parseCommitInfo(header), ...plan, changes: all });
      if (isFirst) break;
    }
    return entries;
  },
});
