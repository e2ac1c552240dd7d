import { createInterface } from 'node:readline/promises';
import type { Context } from '../../commands/command';
import { completable } from '../../commands/planning/complete-sprint';
import { loadPlanning } from '../../commands/planning/groups';
import { BoardError } from '../../model/errors';
import { plural } from '../../model/words';
import { safeLine } from './terminal';

/** Asks a person at a terminal where a sprint's unfinished tasks go. */
export async function askCarryOver(fields: { sprintId?: string }, context: Context): Promise<string> {
  const { planning } = await loadPlanning(context);
  const left = planning.tasksOf(completable(planning, fields.sprintId)).filter((task) => planning.isOpen(task));
  if (left.length === 0) return 'backlog';
  const next = planning.nextSprint?.name ?? 'a new sprint';
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const question = `${plural(left.length, 'task')} unfinished. Move to the [b]acklog, the [n]ext (${next}), or a sprint by name? [B/n] `;
  const answer = await new Promise<string | undefined>((resolve) => {
    prompt.on('close', () => resolve(undefined));
    prompt.question(safeLine(question)).then(resolve, () => resolve(undefined));
  });
  prompt.close();
  if (answer === undefined) throw new BoardError('invalid', 'The sprint was not completed.');
  return { b: 'backlog', n: 'next' }[answer.trim().toLowerCase()] ?? answer;
}
