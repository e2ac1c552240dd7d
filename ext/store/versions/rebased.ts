import { type RawChange, splitOutput } from '../../git/raw';
import { readGitFile } from '../../git/repository';
import { follow, nameOf } from '../../model/merge/lineage';
import type { TaskFile } from '../../model/task';
import type { BoardRepository } from './board-repository';
import { type Joining, type SideChanges, sidesFrom } from './merge-state';

const rebaseFile = ({ git }: BoardRepository, name: string): string | undefined =>
  readGitFile(git.repository.gitDir, 'rebase-merge', name);

function oneAfterOther(earlier: RawChange[], later: RawChange[]): RawChange[] {
  const changes = new Map(earlier.map((change) => [change.path, change]));
  for (const change of later) {
    const { before } = changes.get(change.path) ?? change;
    changes.set(change.path, { ...change, before });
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

/** A merge in which a task got another id. */
interface Turn {
  merge: string;
  from: TaskFile;
  to: TaskFile;
}

async function turnsIn(board: BoardRepository, merge: string): Promise<Turn[]> {
  const turns: Turn[] = [];
  for (const parent of [`${merge}^1`, `${merge}^2`]) {
    const changes = await board.git.changes([parent, merge], board.folder);
    const [before, after] = board.versions(changes, await board.git.blobs(board.taskBlobNames(changes)));
    const { became } = follow([before, after]);
    for (const { file: from } of before) {
      const to = became.get(from.path)?.file;
      if (to && to.key !== from.key) turns.push({ merge, from, to });
    }
  }
  return turns;
}

/**
 * Gives the key by which a commit still to be replayed knows each of these tasks. A rebase leaves merges out, and with
 * them their new ids, which the commits after them use all the same.
 */
export async function keysInPicks(
  board: BoardRepository,
  tasks: TaskFile[],
): Promise<(commit: string) => Promise<string[]>> {
  const [onto, tip] = [rebaseFile(board, 'onto'), rebaseFile(board, 'orig-head')];
  const merges =
    onto && tip ? await board.git.run(['rev-list', '--merges', '--topo-order', '--reverse', `${onto}..${tip}`]) : '';
  const turns: Turn[] = [];
  for (const merge of splitOutput(merges)) turns.push(...(await turnsIn(board, merge)));
  return async (commit) => {
    const past = new Set(turns.length > 0 ? splitOutput(await board.git.run(['rev-list', `${onto}..${commit}`])) : []);
    return tasks.map(
      (task) =>
        turns.reduce(
          (known, { merge, from, to }) =>
            past.has(merge) && from.key === known.key && nameOf(from) === nameOf(known) ? to : known,
          task,
        ).key,
    );
  };
}
