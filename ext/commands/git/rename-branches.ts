import { branchMatcher, idInBranch } from '../../model/branch-name';
import { idKey } from '../../model/ids';
import type { Task } from '../../model/task';
import { readTask } from '../../model/task-read';
import type { BoardRepository } from '../../store/versions/board-repository';

export interface BranchRename {
  from: string;
  to: string;
  /** False where it is left to the user: in a rebase, or while the branch has commits that are not in this merge. */
  isDone: boolean;
}

/** Gives the local branches of a renumbered task its new id. `commit` is its side of the merge. */
export async function renameBranches(
  board: BoardRepository,
  old: Pick<Task, 'id' | 'title' | 'path'>,
  newId: string,
  commit: string,
): Promise<BranchRename[]> {
  const { git, store } = board;
  const isFor = branchMatcher(store.settings.read().git.branch, [], (id) =>
    idKey(id) === idKey(old.id) ? (old as Task) : undefined,
  );
  const renames: BranchRename[] = [];
  for (const { name, ref } of (await git.refs()).branches.filter((branch) => !branch.remote && isFor(branch.name))) {
    // The task that keeps the id may have a branch here too.
    const [text] = (await git.blobs([`${ref}:${board.gitPath(old.path)}`])).values();
    if (!text || readTask(old.path, text.toString()).title !== old.title) continue;
    const to = name.replace(idInBranch(old.id), idInBranch(newId));
    const isJoined = (await git.ask('merge-base', '--is-ancestor', ref, commit)) !== undefined;
    if (to !== name)
      renames.push({ from: name, to, isDone: isJoined && (await git.ask('branch', '--move', name, to)) !== undefined });
  }
  return renames;
}
