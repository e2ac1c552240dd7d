import { today } from '../model/dates';
import { idInFileName } from '../model/ids';
import type { Stage } from '../model/stages';
import { blankTask, editTask } from '../model/task-write';
import { reserveNumbers } from '../store/id-ledger';
import type { MarkdownStateManager } from '../store/markdown-state-manager';
import { draftsOf, type NewTask } from './add';
import type { Context } from './command';
import type { Draft } from './create-tasks';
import { toTaskEdit } from './task-fields';

/** An id for a file that an editor is about to write. */
export async function reserveId(store: MarkdownStateManager): Promise<string> {
  const { result } = await store.change(async ({ board, conventions }) => {
    const number = await reserveNumbers(store.location, board.idSeries, conventions.highestNumber(), 1);
    return conventions.newTask(number, '').id;
  });
  return result;
}

/** What `add` would write, for a file that a person has made and named. */
export async function newTaskText(context: Context, path: string, task: NewTask): Promise<string> {
  const { store } = context;
  const [draft] = (await draftsOf([task], context)) as [Draft];
  const id = idInFileName(path) ?? (await reserveId(store));
  const { result } = await store.change((transaction) => {
    const { board, conventions } = transaction;
    const edit = toTaskEdit(transaction, undefined, draft);
    const stage = draft.stage === undefined ? (board.settings.stages[0] as Stage) : board.resolveStage(draft.stage);
    const set = { ...edit.set, id, stage: conventions.stage(stage), created: today() };
    return editTask(draft.text ?? blankTask(conventions.keyFor), { ...edit, set }, conventions.keyFor);
  });
  return result;
}
