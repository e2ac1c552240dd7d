import { type Criterion, outline } from '../model/body';
import { descriptionRange } from '../model/body-edit';
import { readRecord } from '../model/record';
import type { Task } from '../model/task';
import { defineCommand, taskRef } from './command';

export interface TaskDetail extends Task {
  /** All that follows the frontmatter, or the whole text of a file that cannot be read. */
  body: string;
  description: string;
  criteria: Criterion[];
  /** The tasks that depend on this one. */
  blocks: string[];
  subtasks: string[];
  unreadable: boolean;
}

export function readBody(text: string): Pick<TaskDetail, 'body' | 'description' | 'criteria'> {
  try {
    const { bodyStart } = readRecord(text);
    const { start, end } = descriptionRange(text, bodyStart);
    const criteria = outline(text, bodyStart).criteria.map((criterion) => ({
      text: criterion.text,
      done: criterion.done,
    }));
    return { body: text.slice(bodyStart), description: text.slice(start, end), criteria };
  } catch {
    // The task's problems name the cause.
    return { body: text, description: '', criteria: [] };
  }
}

export const show = defineCommand({
  summary: 'Show a task with its text, criteria and links',
  effect: 'read',
  input: { id: taskRef() },
  cli: { positional: ['id'], examples: ['show TASK-1', 'show 1 --json'] },
  async run({ id }, { store }): Promise<TaskDetail> {
    const board = await store.read();
    const task = board.resolve(id);
    const idsOf = (test: (other: Task) => boolean): string[] =>
      board.sort(board.tasks.filter(test)).map((other) => other.id);
    return {
      ...task,
      ...readBody(store.readFile(task.path)?.text ?? ''),
      unreadable: board.fileOf(task).unreadable ?? false,
      blocks: idsOf((other) => other.dependsOn.length > 0 && board.dependenciesOf(other).includes(task)),
      subtasks: idsOf((other) => board.parentOf(other) === task),
    };
  },
});
