import * as z from 'zod/mini';
import { type Criterion, outline } from '../model/body';
import { readRecord } from '../model/record';
import { editTask } from '../model/task-write';
import { add } from './add';
import { changeTasks, defineCommand, described, optional, taskRef } from './command';
import { edit } from './edit';
import { move } from './move';
import { loadPlanning } from './planning/groups';
import { singleLine, TASK_FIELDS, toTaskEdit } from './task-fields';

const ids = z.array(z.string());

export const addDetailedTask = defineCommand({
  summary: 'Add a task with its estimate, criteria and dependencies, to the current plan if there is one',
  effect: 'write',
  input: {
    title: add.input.title,
    description: TASK_FIELDS.description,
    priority: TASK_FIELDS.priority,
    storyPoints: TASK_FIELDS.points,
    acceptanceCriteria: optional(z.array(z.string()), 'The criteria, in order'),
    dependsOn: optional(ids, 'Tasks that must be finished first'),
    planId: optional(z.nullable(z.string()), 'Its plan, or null for none (default: the newest with work left)'),
  },
  async run({ storyPoints, acceptanceCriteria, planId, ...fields }, context) {
    const { openPlan, plans } = (await loadPlanning(context)).planning;
    const plan = planId === undefined ? openPlan?.id : planId && plans.resolve(planId).id;
    return add.run({ ...fields, plan, points: storyPoints, criterion: acceptanceCriteria }, context);
  },
});

export const updateTaskStatus = defineCommand({
  summary: 'Move a task to a stage',
  effect: 'write',
  movesTasks: true,
  input: { taskId: taskRef(), status: move.input.stage },
  run: ({ taskId, status }, context) => move.run({ id: taskId, stage: status }, context),
});

export const setStoryPoints = defineCommand({
  summary: "Set a task's estimate",
  effect: 'write',
  input: { taskId: taskRef(), points: described(z.nullable(z.number()), 'From 0 up, or null for none') },
  run: ({ taskId, points }, context) => edit.run({ id: taskId, points }, context),
});

/** Leaves the lines alone that are already right, in order, and keeps the tick of any criterion that stays. */
function replaceCriteria(text: string, wanted: { text: string; done?: boolean }[]): string {
  const present = outline(text, readRecord(text).bodyStart).criteria;
  const next: Criterion[] = wanted.map((item) => ({
    text: item.text,
    done: item.done ?? present.some((line) => line.text === item.text && line.done),
  }));
  const [remove, check, uncheck]: [number[], number[], number[]] = [[], [], []];
  for (const [index, line] of present.entries()) {
    if (line.text === next[0]?.text) (next.shift()?.done ? check : uncheck).push(index + 1);
    else remove.push(index + 1);
  }
  return editTask(text, { criteria: { remove, check, uncheck, add: next } });
}

export const setAcceptanceCriteria = defineCommand({
  summary: "Replace a task's criteria. One that stays keeps its tick",
  effect: 'write',
  input: {
    taskId: taskRef(),
    criteria: described(
      z.array(z.union([z.string(), z.object({ text: z.string(), done: z.optional(z.boolean()) })])),
      'Texts, or {text, done}',
    ),
  },
  run: ({ taskId, criteria }, context) =>
    changeTasks(context, 'edit', taskId, (transaction, tasks) => {
      const wanted = criteria
        .map((item) => (typeof item === 'string' ? { text: item } : item))
        .map((item) => ({ ...item, text: singleLine(item.text, 'A criterion') }));
      for (const { path } of tasks) transaction.rewrite(path, (text) => replaceCriteria(text, wanted));
      return undefined;
    }),
});

export const setDependencies = defineCommand({
  summary: "Replace a task's dependencies",
  effect: 'write',
  input: { taskId: taskRef(), dependsOn: described(ids, 'Tasks that must be finished first') },
  run: ({ taskId, dependsOn }, context) =>
    changeTasks(context, 'edit', taskId, (transaction, tasks) => {
      for (const task of tasks)
        transaction.edit(task, toTaskEdit(transaction, task, { dependsOn, removeDependsOn: [...task.dependsOn] }));
      return undefined;
    }),
});
