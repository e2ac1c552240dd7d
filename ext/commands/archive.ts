import { ARCHIVE } from '../model/task';
import { changeTasks, defineCommand, taskRefs } from './command';

/** Git takes a folder that was emptied for renamed, and would move what others archive out of it, or lose it. */
const KEEP = `${ARCHIVE}.gitkeep`;

export const archive = defineCommand({
  summary: 'Take a task off the board. Its file moves to archive/ unchanged',
  effect: 'write',
  input: { id: taskRefs() },
  cli: { positional: ['id'], examples: ['archive TASK-1'] },
  run: ({ id }, context) =>
    changeTasks(context, 'archive', id, (transaction, tasks) =>
      tasks.map(({ path, archived }) => (archived ? path : transaction.move(path, ARCHIVE + path))),
    ),
});

export const restore = defineCommand({
  summary: 'Bring a task back from the archive',
  effect: 'write',
  input: { id: taskRefs() },
  cli: { positional: ['id'], examples: ['restore TASK-1'] },
  run: ({ id }, context) =>
    changeTasks(context, 'restore', id, (transaction, tasks) => {
      const left = transaction.board.tasks.filter(({ archived }) => archived).length;
      const isEmptied = left > 0 && left === tasks.filter(({ archived }) => archived).length;
      if (isEmptied && !transaction.exists(KEEP)) transaction.write(KEEP, '');
      return tasks.map(({ path, archived }) => (archived ? transaction.move(path, path.slice(ARCHIVE.length)) : path));
    }),
});
