import * as z from 'zod/mini';
import type { Task } from '../model/task';
import { plural } from '../model/words';
import { type Context, change, defineCommand, described, optional } from './command';
import { createTasks, type Draft } from './create-tasks';
import { TASK_FIELDS } from './task-fields';

const MOST_AT_ONCE = 200;

const NEW_TASK = {
  title: described(z.string(), 'What is to be done, in one line'),
  ...TASK_FIELDS,
  template: optional(z.string(), 'Start from bug, story, or a file in templates/'),
};

export type NewTask = Draft & { template?: string };

/** With their templates filled in, and their sprints and plans checked. */
export async function draftsOf(tasks: NewTask[], context: Context): Promise<Draft[]> {
  const drafts: Draft[] = [];
  const checked = new Map<string, Pick<Draft, 'sprint' | 'plan'>>();
  for (const { template, ...typed } of tasks) {
    const draft =
      template === undefined
        ? typed
        : await (await import('./from-template')).fromTemplate(context.store, template, typed);
    const groups = { sprint: draft.sprint, plan: draft.plan };
    const key = JSON.stringify(groups);
    if ((groups.sprint || groups.plan) && !checked.has(key))
      checked.set(key, await (await import('./planning/groups')).withKnownGroups(groups, context));
    drafts.push({ ...draft, ...checked.get(key) });
  }
  return drafts;
}

async function addAll(context: Context, label: string, tasks: NewTask[]): Promise<Task[]> {
  const drafts = await draftsOf(tasks, context);
  const { result, tasksAt } = await change(context, label, (transaction) =>
    createTasks(transaction, context.store.location, drafts),
  );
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
