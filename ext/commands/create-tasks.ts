import { addTo } from '../model/collections';
import { today } from '../model/dates';
import { BoardError } from '../model/errors';
import { findCycles, formatPath } from '../model/graph';
import type { Stage } from '../model/stages';
import { blankTask, editTask, type TaskEdit } from '../model/task-write';
import { reserveNumbers } from '../store/id-ledger';
import type { BoardLocation } from '../store/location';
import type { Transaction } from '../store/transaction';
import { makeRoom } from './placement';
import { type TaskFields, toTaskEdit } from './task-fields';

export interface Draft extends TaskFields {
  title: string;
  /** The name by which the other drafts' `dependsOn` and `parent` mean this one. It wins over an id on the board. */
  ref?: string;
  /** The file to start from, in place of a blank task. */
  text?: string;
}

interface Planned {
  id: string;
  path: string;
  draft: Draft;
  stage: Stage;
  edit: TaskEdit;
  dependsOn: Planned[];
  parent: Planned[];
}

/** Checks every draft and links them to each other, before any id is used up. */
function plan(transaction: Transaction, drafts: readonly Draft[]): Planned[] {
  const { board } = transaction;
  const refs = new Map<string | null | undefined, number>();
  for (const [index, { ref }] of drafts.entries()) {
    if (ref && refs.has(ref)) throw new BoardError('invalid', `Two new tasks are both called "${ref}".`);
    if (ref) refs.set(ref, index);
  }
  const planned = drafts.map((draft): Planned => {
    const { dependsOn, parent, stage, ref, title } = draft;
    try {
      const edit = toTaskEdit(transaction, undefined, {
        ...draft,
        dependsOn: dependsOn?.filter((link) => !refs.has(link)),
        parent: refs.has(parent) ? undefined : parent,
      });
      const column = stage === undefined ? (board.settings.stages[0] as Stage) : board.resolveStage(stage);
      return { id: ref ?? title, path: '', draft, stage: column, edit, dependsOn: [], parent: [] };
    } catch (error) {
      if (!(error instanceof BoardError) || drafts.length === 1) throw error;
      throw new BoardError(error.code, `"${(ref ?? title).slice(0, 80)}": ${error.message}`);
    }
  });
  for (const field of ['dependsOn', 'parent'] as const) {
    for (const task of planned)
      task[field] = [...new Set([task.draft[field]].flat())].flatMap((link) => planned[refs.get(link) ?? -1] ?? []);
    const [cycle] = findCycles(planned, (task) => task[field]);
    if (cycle) throw new BoardError('cycle', `That would make a cycle: ${formatPath(cycle)}.`);
  }
  return planned;
}

/** Adds tasks to the ends of their stages, in order. They may depend on each other, by `ref`. */
export async function createTasks(
  transaction: Transaction,
  location: BoardLocation,
  drafts: readonly Draft[],
): Promise<{ id: string; path: string }[]> {
  const { board, conventions } = transaction;
  const planned = plan(transaction, drafts);
  const first = await reserveNumbers(location, board.idSeries, conventions.highestNumber(), drafts.length);
  const columns = new Map<string, Planned[]>();
  for (const [index, task] of planned.entries()) {
    Object.assign(task, conventions.newTask(first + index, task.draft.title));
    addTo(columns, task.stage.id, task);
  }
  for (const tasks of columns.values()) {
    const column = (tasks[0] as Planned).stage;
    const [stage, ranks] = [conventions.stage(column), makeRoom(transaction, column, {}, tasks.length)];
    for (const [index, { id, path, draft, edit, dependsOn, parent }] of tasks.entries()) {
      const set = { ...edit.set, id, stage, rank: ranks[index], created: today() };
      set.parent = parent[0]?.id ?? set.parent;
      const add = [...(edit.lists?.dependsOn?.add ?? []), ...dependsOn.map((task) => task.id)];
      const lists = { ...edit.lists, dependsOn: add.length > 0 ? { map: String, add } : undefined };
      transaction.create(path, draft.text ?? blankTask(conventions.keyFor), (text) =>
        editTask(text, { ...edit, set, lists }, conventions.keyFor),
      );
    }
  }
  return planned.map(({ id, path }) => ({ id, path }));
}
