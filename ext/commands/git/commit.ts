import * as z from 'zod/mini';
import type { FileStatus } from '../../git/git-service';
import { newFile } from '../../git/raw';
import { BoardError, messageOf } from '../../model/errors';
import { comparePlans } from '../../model/plan/diff';
import { commitMessage } from '../../model/plan/wording';
import { BoardRepository } from '../../store/versions/board-repository';
import { type Context, defineCommand, optional } from '../command';

export interface Commit {
  /** Null when there was nothing to commit. */
  commit: string | null;
  message: string;
  files: string[];
}

/** A board folder may be a repository's root, or hold somebody's own files. */
function isBoardFile(board: BoardRepository, path: string): boolean {
  if (path.endsWith('.agent-board-tmp') || /^local\//i.test(path)) return false;
  if (/(^|\/)\.tasks$/.test(board.folder)) return !/(^|\/)(\.env(\..*)?|\.DS_Store|.*(\.swp|\.orig|~))$/.test(path);
  return board.folder === ''
    ? /^(board\.yaml|(plans|sprints|agents|memory|templates|sessions)\/.*\.md)$/.test(path) || board.isTask(path)
    : /\.(md|ya?ml)$|^\.gitignore$/i.test(path);
}

/** Commits the board's changed files, or only those among `paths`. Call it in git's turn. */
export async function commitBoard(
  board: BoardRepository,
  { paths, message }: { paths?: string[]; message?: string } = {},
): Promise<Commit> {
  const { git } = board;
  git.requireNoOperation();
  const [branch, status] = await Promise.all([git.currentBranch(), git.status(board.folder)]);
  if (!branch)
    throw new BoardError(
      'git',
      'HEAD is detached, so a commit would be on no branch. Switch to one first, or make one with "git switch -c NAME".',
    );
  const wanted = paths && new Set(paths.map((path) => board.gitPath(path)));
  const isWanted = ({ path }: FileStatus): boolean =>
    wanted ? wanted.has(path) : isBoardFile(board, board.pathOf(path));
  const listed = status.filter((file) => isWanted(file) && file.code !== 'AD');

  const hasCommits = listed.some(({ code }) => code !== '??') && (await git.ask('rev-parse', '--verify', 'HEAD'));
  const tracked = new Map(
    (hasCommits ? await git.changes(['HEAD'], board.folder) : []).map((change) => [change.path, change]),
  );
  // The status also lists a file whose line ends alone differ, and a staged change that was typed back.
  const candidates = listed.filter(({ code, path }) => !hasCommits || code === '??' || tracked.has(path));
  const changes = candidates.map(({ path }) => tracked.get(path) ?? newFile(path));
  const [before, after] = board.versions(changes, await git.blobs(board.taskBlobNames(changes)));
  const conflicted = after.find(({ file }) => file.problems?.some(({ code }) => code === 'conflict'));
  if (conflicted)
    throw new BoardError('git', `${conflicted.file.path} has conflict markers. Resolve them before you commit.`);

  const taskPaths = new Set([...before, ...after].map(({ file }) => file.path));
  const isProse = (path: string): boolean => board.folder === '' && board.isTask(path) && !taskPaths.has(path);
  const files = candidates.filter(({ path }) => !isProse(path));
  if (files.length === 0) return { commit: null, message: '', files: [] };
  const names = files.map(({ path }) => board.pathOf(path));
  const text =
    message ??
    commitMessage(
      comparePlans(board.store.settings.read(), before, after),
      names.filter((path) => !taskPaths.has(path)),
    );
  return { commit: await git.commitOnly(files, text), message: text.trim(), files: names };
}

/** For a commit that follows something else, which stands even if the commit fails. */
export async function commitOrWarn({ warn }: Context, commit: () => Promise<unknown>): Promise<void> {
  try {
    await commit();
  } catch (error) {
    warn?.(`The change is saved but not committed. ${messageOf(error)}`);
  }
}

export const commit = defineCommand({
  summary: "Commit the board's files and nothing else, with a message that says what changed",
  effect: 'execute',
  input: { message: optional(z.string().check(z.minLength(1)), 'Your own message') },
  cli: { examples: ['commit'] },
  async run({ message }, { store }): Promise<Commit> {
    const board = new BoardRepository(store);
    const result = await store.inGitTurn(() => commitBoard(board, { message }));
    if (!result.commit && board.folder && (await board.git.isIgnored(board.folder)))
      throw new BoardError(
        'git',
        `Git ignores ${board.folder}, so nothing was committed. "git check-ignore -v ${board.folder}" shows the rule.`,
      );
    return result;
  },
});
