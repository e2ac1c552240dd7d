import * as z from 'zod/mini';
import { today } from '../model/dates';
import type { Stage } from '../model/stages';
import type { Task } from '../model/task';
import { blankTask, editTask } from '../model/task-write';
import { reserveNumbers } from '../store/id-ledger';
import { change, defineCommand, described } from './command';
import { makeRoom } from './placement';
import { TASK_FIELDS, toTaskEdit } from './task-fields';

export const add = defineCommand({
  summary: 'Add a task',
  effect: 'write',
  input: { title: described(z.string(), 'What is to be done, in one line'), ...TASK_FIELDS },
  cli: {
    positional: ['title'],
    examples: [
      'add "Add the login endpoint"',
      'add "Limit logins" --priority high --label auth --depends-on 1 --criterion "Returns 429"',
    ],
  },
  async run(fields, context): Promise<Task> {
    const { result: path, tasksAt } = await change(context, 'add task', async (transaction) => {
      const { board: before, conventions } = transaction;
      const edit = toTaskEdit(transaction, undefined, fields);
      const stage =
        fields.stage === undefined ? (before.settings.stages[0] as Stage) : before.resolveStage(fields.stage);
      const [rank] = makeRoom(transaction, stage, {}, 1);
      const number = await reserveNumbers(context.store.location, before.idSeries, conventions.highestNumber(), 1);
      const { id, path: newPath } = conventions.newTask(number, fields.title);
      const set = { ...edit.set, id, stage: conventions.stage(stage), rank, created: today() };
      transaction.create(newPath, blankTask(conventions.keyFor), (text) =>
        editTask(text, { ...edit, set }, conventions.keyFor),
      );
      return newPath;
    });
    return tasksAt([path])[0] as Task;
  },
});
