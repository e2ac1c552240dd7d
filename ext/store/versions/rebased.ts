import { literal, type RawChange, splitOutput } from '../../git/raw';
import { readGitFile } from '../../git/repository';
import { follow, nameOf } from '../../model/merge/lineage';
import type { TaskFile } from '../../model/task';
import { readTask } from '../../model/task-read';
import type { BoardRepository } from './board-repository';
import { type Joining, type SideChanges, sidesFrom } from './merge-state';

const rebaseFile = ({ git }: BoardRepository, name: string): string | undefined =>
  readGitFile(git.repository.gitDir, 'rebase-merge', name);

function oneAfterOther(earlier: RawChange[], later: RawChange[]): RawChange[] {
  const changes = new Map(earlier.map((change) => [change.path, change]));
  for (const change of later) {
    const first = changes.get(change.path) ?? change;
    // A file that is added where one is already is another task.
    changes.set(change.path, { ...change, before: !change.before && first.after ? undefined : first.before });
  }
  return [...changes.values()];
}

/**
 * The upstream against all that a rebase has replayed, with the ids that those tasks have by now. Git does not stop for
 * two tasks with one id in different files, so they may have met in any earlier commit.
 */
export async function wholeRebase(board: BoardRepository, joining: Joining, sides: SideChanges): Promise<SideChanges> {
  const { git, folder } = board;
  const onto = joining.isOver ? joining.ours : rebaseFile(board, 'onto');
  if (!onto) return sides;
  const replayed = await git.changes([onto, 'HEAD'], folder);
  const first = splitOutput(await git.run(['rev-list', '--first-parent', `${onto}..${joining.theirs}`])).at(-1);
  const fork = first && replayed.length > 0 && (await git.ask('merge-base', first, onto));
  const step = [...sides.changes.theirs.values()];
  const blobs = new Set(replayed.map(({ after }) => after));
  // The old commits say best whose a reference is, unless a stop or a merge among them gave their tasks other ids.
  const isAsWritten =
    joining.isOver && fork === joining.base && step.every(({ before, after }) => before || blobs.has(after));
  if (!fork || isAsWritten) return sides;
  return sidesFrom(board, await git.changes([fork, onto], folder), oneAfterOther(replayed, joining.isOver ? [] : step));
}

/** A commit in which a task got another id. */
interface Turn {
  commit: string;
  from: TaskFile;
  to: TaskFile;
}

const isCopyOf = (one: TaskFile, other: TaskFile): boolean => one.key === other.key && nameOf(one) === nameOf(other);

/** Oldest first. Only a merge, or a commit that takes a file away, can be one. */
async function turnsIn(board: BoardRepository, range: string): Promise<Turn[]> {
  const { git, folder } = board;
  const removing = await git.run([
    'log',
    '--full-history',
    '--no-renames',
    '--diff-filter=D',
    '--format=%H',
    range,
    '--',
    literal(folder),
  ]);
  const turns: Turn[] = [];
  for (const line of splitOutput(await git.run(['rev-list', '--parents', '--topo-order', '--reverse', range]))) {
    const [commit = '', ...parents] = line.split(' ');
    for (const parent of parents.length > 1 || removing.includes(commit) ? parents : []) {
      const changes = await git.changes([parent, commit], folder);
      const [before, after] = board.versions(changes, await git.blobs(board.taskBlobNames(changes)));
      const { became } = follow([before, after]);
      for (const { file: from } of before) {
        const to = became.get(from.path)?.file;
        if (to && to.key !== from.key) turns.push({ commit, from, to });
      }
    }
  }
  return turns;
}

/**
 * Gives the key by which a revision still to be replayed knows each of these tasks. An earlier merge of the upstream may
 * have given them other ids. A rebase leaves that merge out, but the commits after it use its ids all the same.
 */
export async function keysInPicks(
  board: BoardRepository,
  tasks: TaskFile[],
): Promise<(revision: string) => Promise<string[]>> {
  const [onto, tip] = [rebaseFile(board, 'onto'), rebaseFile(board, 'orig-head')];
  const turns = onto && tip ? await turnsIn(board, `${onto}..${tip}`) : [];
  // The stand-in that an earlier stop made for a commit has its files, but does not descend from it.
  const isPast = async ({ commit, to }: Turn, revision: string): Promise<boolean> => {
    const [text] = await board.textsAt(to.path, [revision]);
    if (text !== undefined && isCopyOf(readTask(to.path, text), to)) return true;
    return (await board.git.ask('merge-base', commit, revision)) === commit;
  };
  return async (revision) => {
    const known = [...tasks];
    for (const turn of turns) {
      const at = known.findIndex((task) => isCopyOf(task, turn.from));
      if (at >= 0 && (await isPast(turn, revision))) known[at] = turn.to;
    }
    return known.map(({ key }) => key);
  };
}
