import * as z from 'zod/mini';
import type { Task } from '../model/task';
import { change, defineCommand, described } from './command';
import { createTasks } from './create-tasks';
import { TASK_FIELDS } from './task-fields';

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
    const { result, tasksAt } = await change(context, 'add task', (transaction) =>
      createTasks(transaction, context.store.location, [fields]),
    );
    return tasksAt(result.map(({ path }) => path))[0] as Task;
  },
});
