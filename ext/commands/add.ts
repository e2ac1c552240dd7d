import * as z from 'zod/mini';
import type { Task } from '../model/task';
import { plural } from '../model/words';
import { type Context, change, defineCommand, described, optional } from './command';
import { createTasks, type Draft } from './create-tasks';
import { fromTemplate } from './from-template';
import { TASK_FIELDS } from './task-fields';

const MOST_AT_ONCE = 200;

const NEW_TASK = {
  title: described(z.string(), 'What is to be done, in one line'),
  ...TASK_FIELDS,
  template: optional(z.string(), 'Start from bug, story, or a file in templates/'),
};

async function addAll(context: Context, label: string, typed: (Draft & { template?: string })[]): Promise<Task[]> {
  const tasks = [...typed];
  for (const [index, task] of typed.entries())
    if (task.sprint || task.plan)
      tasks[index] = await (await import('./planning/groups')).withKnownGroups(task, context);
  const { location } = context.store;
  const { result, tasksAt } = await change(context, label, (transaction) => {
    const drafts = tasks.map(({ template, ...draft }) =>
      template === undefined ? draft : fromTemplate(transaction, location, template, draft),
    );
    return createTasks(transaction, location, drafts);
  });
  return tasksAt(result.map(({ path }) => path));
}

export const add = defineCommand({
  summary: 'Add a task',
  effect: 'write',
  input: NEW_TASK,
  cli: {
    positional: ['title'],
    examples: [
      'add "Add the login endpoint"',
      'add "Limit logins" --priority high --label auth --depends-on 1 --criterion "Returns 429"',
      'add "Login fails on Safari" --template bug',
    ],
  },
  run: async (task, context) => (await addAll(context, 'add task', [task]))[0] as Task,
});

export const addTasks = defineCommand({
  summary: 'Add several tasks, all or none. Each takes the fields of "add", and a "ref" for the others to depend on',
  effect: 'write',
  input: {
    tasks: z
      .array(z.strictObject({ ref: z.optional(z.string()), ...NEW_TASK }))
      .check(z.minLength(1), z.maxLength(MOST_AT_ONCE)),
  },
  run: ({ tasks }, context) => addAll(context, `add ${plural(tasks.length, 'task')}`, tasks),
});
