import * as z from 'zod/mini';
import { addTasks } from '../../commands/add';
import { edit } from '../../commands/edit';
import { move } from '../../commands/move';
import { next, release } from '../../commands/planning/next';
import { show } from '../../commands/show';
import { parseFilter } from '../../model/filter';
import type { Task } from '../../model/task';
import { brief, detail, page } from './results';
import { mcpTool, offset, pick } from './tool';

export const TASK_TOOLS = {
  find_tasks: mcpTool({
    description:
      'List tasks, or search their text. query: words, @person #label !priority stage:x sprint:current plan:x parent:ID is:ready|blocked|open|done|archived',
    effect: 'reads',
    input: { query: z.optional(z.string()), limit: z.optional(z.int().check(z.minimum(1))), offset },
    async run({ query = '', ...paging }, call) {
      const hasWords = parseFilter(query, []).text !== '';
      return page(await (hasWords ? call('search', { text: query }) : call('list', { filter: query })), paging, brief);
    },
  }),
  get_task: mcpTool({
    description: 'Read a task with its description, criteria and links',
    effect: 'reads',
    input: { ...pick(show.input, 'id'), offset },
    run: async ({ id, offset: from }, call) => detail(await call('show', { id }), from),
  }),
  create_tasks: mcpTool({
    description:
      "Create tasks, all or none. dependsOn and parent take a task's id, or the ref that you gave another task in this call. template: bug, story",
    effect: 'adds',
    input: addTasks.input,
    run: async ({ tasks }, call) =>
      (await call('addTasks', { tasks })).map(({ id, dependsOn }, index) => ({
        id,
        ref: tasks[index]?.ref,
        dependsOn,
      })),
  }),
  edit_task: mcpTool({
    description: 'Change a task. Lists add, remove… removes, "" clears. check ticks criteria, by number from 1 or text',
    effect: 'overwrites',
    input: pick(
      edit.input,
      'id',
      'title',
      'description',
      'stage',
      'priority',
      'points',
      'sprint',
      'due',
      'parent',
      'plan',
      'assignee',
      'label',
      'dependsOn',
      'criterion',
      'removeAssignee',
      'removeLabel',
      'removeDependsOn',
      'removeCriterion',
      'check',
      'uncheck',
    ),
    async run(fields, call) {
      const show = (task: Task): object => ({ ...brief(task), criteriaProgress: task.criteriaProgress });
      const edited = await call('edit', fields);
      return Array.isArray(edited) ? edited.map(show) : show(edited);
    },
  }),
  move_task: mcpTool({
    description: 'Move a task to a stage: to its end, or before or after a task',
    effect: 'adds',
    input: pick(move.input, 'id', 'stage', 'before', 'after'),
    async run(fields, call) {
      const moved = await call('move', fields);
      return Array.isArray(moved) ? moved.map(brief) : brief(moved);
    },
  }),
  next_task: mcpTool({
    description:
      'The best ready task, or null. claim reserves it against other agents until it is done or released. by: your name',
    effect: 'adds',
    input: pick(next.input, 'filter', 'claim', 'by'),
    async run(fields, call) {
      const task = await call('next', fields);
      return task && { ...brief(task), reasons: task.reasons };
    },
  }),
  release_task: mcpTool({
    description: 'Give up the claim on a task',
    effect: 'adds',
    input: pick(release.input, 'id'),
    run: (fields, call) => call('release', fields),
  }),
};
