import * as z from 'zod/mini';
import type { Operation } from '../../git/repository';
import { BoardError } from '../../model/errors';
import { withEol } from '../../model/lines';
import { blankAncestor } from '../../model/merge/record';
import { type Conflict, type Side, sidesOf } from '../../model/merge/segments';
import { mergeTask, type Pick } from '../../model/merge/task';
import { findConflict } from '../../model/record';
import { SETTINGS_FILE } from '../../model/settings';
import { readTask } from '../../model/task-read';
import { fold } from '../../model/words';
import { type Blobs, BoardRepository } from '../../store/versions/board-repository';
import { carriedAncestor } from '../../store/versions/collisions';
import { joiningOf, type Stages, sideChanges, unmergedFiles } from '../../store/versions/merge-state';
import { defineCommand, optional } from '../command';
import { rejoinMovedTasks } from './rejoin';
import { type Renumbered, renumberCollisions } from './renumber';

export interface ConflictedFile {
  path: string;
  id: string;
  /** Two tasks with one id. They are never merged; `resolve` keeps both. */
  isTwoTasks: boolean;
  /** The field `file` stands for a file that one side deleted. */
  fields: Conflict[];
}

export interface Conflicts {
  operation: Operation | null;
  names: Record<Side, string>;
  conflicts: ConflictedFile[];
}

export interface Resolution extends Conflicts {
  resolved: string[];
  renumbered: Renumbered[];
}

interface Outcome extends ConflictedFile {
  /** Undefined deletes the file. */
  text: string | undefined;
}

/** What a conflicted file comes to. `now` is the work tree's text, whose hand edits are kept. */
function settle(
  board: BoardRepository,
  path: string,
  stages: Stages,
  blobs: Blobs,
  now: string | undefined,
  pick?: Pick,
): Outcome {
  const [indexBase, ours, theirs] = [stages.base, stages.ours, stages.theirs].map((blob) =>
    blobs.get(blob)?.toString(),
  );
  const outcome: Outcome = {
    path,
    id: board.isTask(board.gitPath(path)) ? readTask(path, ours ?? theirs ?? '').id : path,
    isTwoTasks: false,
    fields: [],
    text: now,
  };
  if (ours === undefined || theirs === undefined) {
    if (indexBase === undefined || (ours ?? theirs) === undefined) return outcome;
    const conflict = { field: 'file', ours: ours ?? '', theirs: theirs ?? '' };
    const side = pick?.(conflict);
    return side ? { ...outcome, text: stages[side] && (now ?? conflict[side]) } : { ...outcome, fields: [conflict] };
  }

  const base = indexBase ?? carriedAncestor(board, path, { ours, theirs });
  if (base === undefined && board.isTask(board.gitPath(path)))
    return { ...outcome, isTwoTasks: true, fields: [{ field: 'file', ours, theirs }] };
  const hasMarkers =
    now !== undefined && /^<{7} /m.test(now) && (findConflict(now) !== undefined || !/^<{7} /m.test(ours + theirs));
  // Only our side and no markers is what git leaves when a merge driver cannot run.
  const isUntouched = now !== undefined && withEol(now, '\n') === withEol(ours, '\n');
  if (!hasMarkers && !isUntouched) return outcome;
  const sides = hasMarkers ? sidesOf(now) : { ours: now, theirs };
  if (!sides) return { ...outcome, fields: [{ field: 'markers that do not pair up', ours: '', theirs: '' }] };
  const { text, conflicts } = mergeTask(base ?? blankAncestor(path), sides.ours, sides.theirs, pick);
  return { ...outcome, text, fields: conflicts };
}

const isRecord = (path: string): boolean => /\.md$/i.test(path) || path === SETTINGS_FILE;
const blobsOf = (board: BoardRepository, unmerged: Map<string, Stages>): Promise<Blobs> =>
  board.git.blobs([...unmerged.values()].flatMap((stages) => Object.values(stages)));
const withoutText = ({ text: _, ...file }: Outcome): ConflictedFile => file;
const PLAIN_NAMES = { ours: 'ours', theirs: 'theirs' };

/** Repairs what can be repaired, and stages it. Call it in git's turn. */
export async function resolveBoard(
  board: BoardRepository,
  pickFor: (path: string) => Pick | undefined,
): Promise<Resolution> {
  const [joining, leftByGit] = await Promise.all([joiningOf(board), unmergedFiles(board)]);
  const sides = joining && (await sideChanges(board, joining));
  const unmerged = sides && (await rejoinMovedTasks(board, sides, leftByGit)) ? await unmergedFiles(board) : leftByGit;
  const { renumbered, settled } = sides
    ? await renumberCollisions(board, joining, sides, unmerged)
    : { renumbered: [], settled: [] };
  const blobs = await blobsOf(board, unmerged);
  const moved = new Set(renumbered.length > 0 ? settled.filter((path) => !unmerged.get(path)?.base) : []);
  const { result: outcomes } = await board.store.change((transaction) =>
    [...unmerged]
      .filter(([path]) => isRecord(path) && !moved.has(path))
      .map(([path, stages]) => {
        const outcome = settle(board, path, stages, blobs, transaction.read(path), pickFor(path));
        transaction.saveUnsaved(path);
        transaction.write(path, outcome.text);
        return outcome;
      }),
  );
  const open = outcomes.filter(({ fields }) => fields.length > 0);
  const resolved = [...new Set([...settled, ...outcomes.map(({ path }) => path)])].filter(
    (path) => !open.some((file) => file.path === path),
  );
  if (resolved.length > 0)
    await board.git.run(['update-index', '--add', '--remove', '--verbose', '-z', '--stdin'], {
      input: resolved.map((path) => `${board.gitPath(path)}\0`).join(''),
    });
  return {
    operation: board.git.operation ?? null,
    names: joining?.names ?? PLAIN_NAMES,
    resolved,
    renumbered,
    conflicts: open.map(withoutText),
  };
}

const fieldNames = z.array(z.string());

export const resolve = defineCommand({
  summary: 'Repair the tasks that a merge or rebase left in conflict. Exits with 1 while a true conflict remains',
  effect: 'execute',
  input: {
    id: optional(z.string(), 'The task or file that the picks are for (default: all)'),
    ours: optional(fieldNames, 'Takes our side of a field, or of "all". In a rebase that is the upstream'),
    theirs: optional(fieldNames, 'Takes their side of a field, or of "all"'),
  },
  cli: { positional: ['id'], examples: ['resolve', 'resolve TASK-1 --ours title --theirs stage'] },
  hasFailed: (result: Resolution) => result.conflicts.length > 0,
  run: ({ id, ours = [], theirs = [] }, { store }): Promise<Resolution> =>
    store.inGitTurn(async () => {
      const board = new BoardRepository(store);
      const only =
        id === undefined || (await unmergedFiles(board)).has(id) ? id : (await store.refresh()).resolve(id).path;
      if (ours.some((field) => theirs.includes(field)))
        throw new BoardError('usage', 'A field can take only one side.');
      const sideFor = (field: string): Side | undefined =>
        ours.map(fold).includes(fold(field)) ? 'ours' : theirs.map(fold).includes(fold(field)) ? 'theirs' : undefined;
      return resolveBoard(board, (path) =>
        only === undefined || only === path ? ({ field }) => sideFor(field) ?? sideFor('all') : undefined,
      );
    }),
});

export const conflicts = defineCommand({
  summary: 'Both sides of each field that is in conflict. It changes nothing',
  effect: 'read',
  input: {},
  async run(_, { store }): Promise<Conflicts> {
    const board = new BoardRepository(store);
    const unmerged = await unmergedFiles(board);
    const [joining, blobs] = await Promise.all([
      unmerged.size > 0 ? joiningOf(board) : undefined,
      blobsOf(board, unmerged),
    ]);
    const outcomes = [...unmerged]
      .filter(([path]) => isRecord(path))
      .map(([path, stages]) => settle(board, path, stages, blobs, store.readFile(path)?.text));
    return {
      operation: board.git.operation ?? null,
      names: joining?.names ?? PLAIN_NAMES,
      conflicts: outcomes.map(withoutText),
    };
  },
});
