import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import { BoardError } from '../model/errors';
import type { Task } from '../model/task';
import { didYouMean } from '../model/words';
import type { Command, Context } from './command';
import { COMMAND_NAMES, isCommandName, loadCommand } from './table';

z.config(english());

/** Only a person's move starts a stage's agent: never a model's, a pull or a file edit. */
export const mayStartAgents = (command: Command | undefined, { store, background, isCommandLine }: Context): boolean =>
  command?.movesTasks === true &&
  Boolean(background ?? isCommandLine) &&
  store.settings.read().stages.some(({ agent }) => agent);

/** Checks a message from any host and runs it. */
export async function dispatch(message: unknown, context: Context): Promise<unknown> {
  const { type, ...fields } = (typeof message === 'object' ? (message ?? {}) : {}) as Record<string, unknown>;
  if (typeof type !== 'string')
    throw new BoardError('usage', 'A message is an object with a "type", such as {"type": "list"}.');
  if (!isCommandName(type))
    throw new BoardError('usage', `There is no message "${type}".${didYouMean(type, COMMAND_NAMES)}`);

  const command = await loadCommand(type);
  const names = Object.keys(command.input);
  const stray = Object.keys(fields).find((name) => !names.includes(name));
  if (stray !== undefined)
    throw new BoardError('usage', `"${type}" has no field "${stray}".${didYouMean(stray, names)}`);
  const input = z.object(command.input).safeParse(fields);
  if (!input.success)
    throw new BoardError(
      'usage',
      input.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`).join('\n'),
    );
  const { store } = context;
  const writesBefore = store.writeCount;
  const before = mayStartAgents(command, context) ? await store.read() : undefined;
  const result = await command.run(input.data, context);
  if (
    !context.isModel &&
    command.effect === 'write' &&
    store.writeCount > writesBefore &&
    store.settings.read().git.autoCommit
  ) {
    const { commit, commitOrWarn } = await import('./git/commit');
    await commitOrWarn(context, () => commit.run({}, context));
  }
  if (before)
    await (await import('./runs/stage-agents')).startStageAgents(context, before, [result as Task | Task[]].flat());
  return result;
}
