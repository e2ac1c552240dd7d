import { ARCHIVE } from '../model/task';
import { changeTasks, defineCommand, taskRefs } from './command';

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
    changeTasks(context, 'restore', id, (transaction, tasks) =>
      tasks.map(({ path, archived }) => (archived ? transaction.move(path, path.slice(ARCHIVE.length)) : path)),
    ),
});
