import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { rewriteRemainingPicks } from '../../git/rebase-rewrite';
import { BoardError } from '../../model/errors';
import { lineagesOf, placeOf } from '../../model/merge/lineage';
import { renumberReferences } from '../../model/merge/renumber';
import { renderSegments, type Side, sidesOf } from '../../model/merge/segments';
import { findConflict } from '../../model/record';
import type { TaskFile } from '../../model/task';
import { readTask } from '../../model/task-read';
import { reserveNumbers } from '../../store/id-ledger';
import type { Transaction } from '../../store/transaction';
import type { BoardRepository } from '../../store/versions/board-repository';
import { findCollisions, Renumbering } from '../../store/versions/collisions';
import type { Joining, SideChanges, Stages } from '../../store/versions/merge-state';
import { keysInPicks, wholeRebase } from '../../store/versions/rebased';
import { type BranchRename, renameBranches } from './rename-branches';

export interface Renumbered {
  from: string;
  to: string;
  title: string;
  path: string;
  side: Side;
  branches: BranchRename[];
}

const otherSide = (side: Side): Side => (side === 'ours' ? 'theirs' : 'ours');

/** The two files that share a path, with whatever the user has typed in the conflicted one since. */
function tellApart(path: string, now: string, side: Side, own: string, other: string): [own: string, other: string] {
  const sides = sidesOf(now);
  // Git's markers add a last line end where there was none.
  const exact = (typed: string, blob: string): string => (typed.trimEnd() === blob.trimEnd() ? blob : typed);
  if (sides) return [exact(sides[side], own), exact(sides[otherSide(side)], other)];
  return now !== other && readTask(path, now).title === readTask(path, own).title ? [now, other] : [own, now];
}

/** Applies one side's renumbering to the files that this side changed. Gives the paths that are now settled. */
function renumberFiles(
  transaction: Transaction,
  renumbering: Renumbering,
  side: Side,
  { changes, versions, blobs }: SideChanges,
): string[] {
  const settled: string[] = [];
  const moves = new Map(
    lineagesOf(versions).flatMap((one) => (one.base ? [[one[side]?.file.path, one] as const] : [])),
  );
  for (const [ownPath, { before, after }] of changes[side]) {
    const own = blobs.get(after)?.toString();
    if (own === undefined) continue;
    const move = moves.get(ownPath);
    const path = (move && !transaction.exists(ownPath) && placeOf(move)) || ownPath;
    const other = blobs.get(changes[otherSide(side)].get(ownPath)?.after)?.toString();
    const newPath = renumbering.newPath(path, own);
    if (!/\.md$/i.test(path)) {
      if (newPath && other === undefined && transaction.exists(path))
        settled.push(path, transaction.move(path, newPath));
      continue;
    }
    const now = transaction.read(path);
    if (now === undefined) continue;
    const sides = findConflict(now) === undefined ? undefined : sidesOf(now);
    if (newPath) {
      const [moving, staying] = other === undefined ? [now] : tellApart(path, now, side, own, other);
      transaction.create(newPath, moving, (text) => renumbering.newText(path, text));
      transaction.write(path, staying);
      settled.push(path, newPath);
      continue;
    }
    const authorship = {
      own,
      base: move?.base?.text ?? blobs.get(before)?.toString(),
      other: move?.[otherSide(side)]?.text ?? other,
    };
    const rewrite = (text: string): string => renumberReferences(text, renumbering.ids, renumbering.series, authorship);
    if ((sides ? [sides.ours, sides.theirs] : [now]).every((text) => rewrite(text) === text)) continue;
    // The merge by field comes next, and takes its two sides from these markers. What git did merge is in both.
    transaction.write(
      path,
      sides ? renderSegments([{ field: '', ours: rewrite(sides.ours), theirs: rewrite(sides.theirs) }]) : rewrite(now),
    );
    if (!sides) settled.push(path);
  }
  return settled;
}

async function renumberPicks(board: BoardRepository, newIds: Map<TaskFile, string>): Promise<void> {
  const [keysIn, ids] = [await keysInPicks(board, [...newIds.keys()]), [...newIds.values()]];
  const { idSeries } = await board.store.refresh();
  await rewriteRemainingPicks(board.git, board.folder, async (revision) => {
    const keys = await keysIn(revision);
    return new Renumbering(board, new Map(keys.map((key, at) => [key, ids[at] as string])), idSeries).rewrite;
  });
}

/** Keeps both tasks wherever two got one id: the one that is not yet upstream gets a new id, and its side's references follow. */
export async function renumberCollisions(
  board: BoardRepository,
  joining: Joining,
  thisStep: SideChanges,
  unmerged: Map<string, Stages>,
): Promise<{ renumbered: Renumbered[]; settled: string[] }> {
  const sides = await wholeRebase(board, joining, thisStep);
  const collisions = await findCollisions(board, joining, sides);
  const renumbered: Renumbered[] = [];
  const newIds = new Map<TaskFile, string>();
  const { result: settled } = await board.store.change(async (transaction) => {
    const { board: now, conventions } = transaction;
    // A run before this one, or the user, may have dealt with some.
    const open = collisions.filter(({ ours, theirs }) =>
      ours.file.path === theirs.file.path
        ? unmerged.has(ours.file.path)
        : [ours, theirs].every(({ file }) => now.at(file.path)?.id === file.id),
    );
    if (open.length === 0) return [];
    if (existsSync(join(board.git.repository.gitDir, 'rebase-apply'))) {
      throw new BoardError(
        'git',
        'Two tasks have one id, and this kind of rebase cannot take a new one. Run "git rebase --abort", then rebase with --merge.',
      );
    }
    let number = await reserveNumbers(board.store.location, now.idSeries, conventions.highestNumber(), open.length);
    return (['ours', 'theirs'] as const).flatMap((side) => {
      const yielding = open.filter(({ yields }) => yields === side).map((collision) => collision[side]);
      const ids = new Map(yielding.map(({ file }) => [file.key, conventions.newTask(number++, file.title).id]));
      const renumbering = new Renumbering(board, ids, now.idSeries);
      for (const { file, text } of yielding)
        renumbered.push({
          from: file.id,
          to: ids.get(file.key) as string,
          title: file.title,
          path: renumbering.newPath(file.path, text) as string,
          side,
          branches: [],
        });
      if (ids.size === 0) return [];
      for (const { file } of yielding) newIds.set(file, ids.get(file.key) as string);
      return renumberFiles(transaction, renumbering, side, sides);
    });
  });
  for (const entry of renumbered) {
    const { side, from, to } = entry;
    const old = collisions.find((collision) => collision[side].file.id === from)?.[side].file;
    if (old) entry.branches = await renameBranches(board, old, to, joining.isOver ? 'HEAD' : joining[side]);
  }
  if (joining.isReplay && !joining.isOver && newIds.size > 0) await renumberPicks(board, newIds);
  return { renumbered, settled };
}
