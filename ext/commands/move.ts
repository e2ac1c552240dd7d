import * as z from 'zod/mini';
import { changeTasks, defineCommand, described, taskRefs } from './command';
import { POSITION_FIELDS, placeTasks } from './placement';

export const move = defineCommand({
  summary: 'Move a task to the end of a stage, or next to another task',
  effect: 'write',
  movesTasks: true,
  input: {
    id: taskRefs(),
    stage: described(z.string(), "A stage's id or name"),
    ...POSITION_FIELDS,
  },
  cli: { positional: ['id', 'stage'], examples: ['move TASK-1 in-progress', 'move 2 in-progress --before 1'] },
  run: ({ id, stage, ...position }, context) =>
    changeTasks(context, 'move', id, (transaction, tasks) => {
      placeTasks(transaction, tasks, transaction.board.resolveStage(stage), position);
      return undefined;
    }),
});
