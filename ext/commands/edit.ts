import * as z from 'zod/mini';
import { BoardError } from '../model/errors';
import { withEol } from '../model/lines';
import { mergeText } from '../model/merge/text';
import { readRecord } from '../model/record';
import type { Task } from '../model/task';
import { editTask } from '../model/task-write';
import type { Transaction } from '../store/transaction';
import { changeTasks, defineCommand, optional, taskRefs } from './command';
import { POSITION_FIELDS, placeTasks } from './placement';
import { TASK_FIELDS, toTaskEdit } from './task-fields';

const texts = z.array(z.string());
const criteria = z.array(z.union([z.string(), z.int()]));

/** Lays what a person typed over what the file says now, which an agent or an editor may have changed meanwhile. */
function editBody(transaction: Transaction, task: Task, body: string, baseBody: string | undefined): void {
  transaction.rewrite(task.path, (text) => {
    const now = withEol(text.slice(readRecord(text).bodyStart), '\n');
    const merged = mergeText(baseBody === undefined ? now : withEol(baseBody, '\n'), now, withEol(body, '\n'));
    if (merged === undefined)
      throw new BoardError('stale', `${task.id} changed in the same place while you were typing.`);
    return editTask(text, { body: merged });
  });
}

export const edit = defineCommand({
  summary: 'Change fields of a task. An empty value clears a field',
  effect: 'write',
  movesTasks: true,
  input: {
    id: taskRefs(),
    title: optional(z.string(), 'What is to be done, in one line'),
    ...TASK_FIELDS,
    removeAssignee: optional(texts, 'Removes a person'),
    removeLabel: optional(texts, 'Removes a label'),
    removeDependsOn: optional(texts, 'Removes a dependency'),
    removeCriterion: optional(criteria, 'Removes a criterion, by number from 1 or by text'),
    check: optional(criteria, 'Ticks a criterion, by number from 1 or by text'),
    uncheck: optional(criteria, 'Unticks a criterion'),
    ...POSITION_FIELDS,
    body: optional(z.string(), 'Replaces all text below the frontmatter'),
    baseBody: optional(z.string(), 'The body that the new one was made from. Changes made since are merged in'),
  },
  cli: {
    positional: ['id'],
    examples: [
      'edit TASK-1 --assignee ana --points 3',
      'edit 2 --check 1 --remove-label auth',
      'edit 1 2 --priority low',
    ],
  },
  async run({ id, body, baseBody, check, uncheck, removeCriterion, before, after, ...typed }, context) {
    const fields =
      typed.sprint || typed.plan ? await (await import('./planning/groups')).withKnownGroups(typed, context) : typed;
    return changeTasks(context, 'edit', id, (transaction, tasks) => {
      for (const task of tasks) {
        if (body !== undefined) editBody(transaction, task, body, baseBody);
        const changes = toTaskEdit(transaction, task, fields);
        if (check ?? uncheck ?? removeCriterion)
          changes.criteria = { ...changes.criteria, check, uncheck, remove: removeCriterion };
        transaction.edit(task, changes);
      }
      const neighbour = before ?? after;
      const stage = fields.stage ?? (neighbour && transaction.board.resolve(neighbour).stage);
      if (stage !== undefined) placeTasks(transaction, tasks, transaction.board.resolveStage(stage), { before, after });
      return undefined;
    });
  },
});
