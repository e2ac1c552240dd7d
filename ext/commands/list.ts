import * as z from 'zod/mini';
import type { Board } from '../model/board';
import { BoardError, messageOf } from '../model/errors';
import { type Filter, namesGroup, parseFilter } from '../model/filter';
import { type Context, defineCommand, optional } from './command';

/** The paths of tasks that have advanced on another branch. Where git cannot tell, the files alone decide. */
async function takenElsewhere(board: Board, context: Context): Promise<Record<string, unknown>> {
  try {
    return (await (await import('./git/branches')).readBranchStatus(context, board)).advanced;
  } catch (error) {
    context.warn?.(`Other branches were not looked at. ${messageOf(error)}`);
    return {};
  }
}

export async function checkedFilter(query: string, board: Board, context: Context): Promise<Filter> {
  const planning = namesGroup(query)
    ? (await import('../store/planning')).readPlanning(context.store.location, board)
    : undefined;
  const filter = parseFilter(query, board.stages, {
    membership: planning?.membership,
    taken: /is:ready/i.test(query) ? await takenElsewhere(board, context) : {},
  });
  if (filter.mistakes.length > 0) throw new BoardError('invalid', filter.mistakes.join('\n'));
  return filter;
}

export const list = defineCommand({
  summary: 'List tasks in board order',
  effect: 'read',
  input: {
    filter: optional(
      z.string(),
      'Words in the id, title or labels, and @person, #label, !priority, stage:…, sprint:current, is:blocked',
    ),
    ready: optional(z.boolean(), 'Only tasks that are not blocked, and not started here or on an unmerged branch'),
    all: optional(z.boolean(), 'Include the archive'),
  },
  cli: { positional: ['filter'], examples: ['list', 'list "@ana #auth is:open"', 'list --ready --json'] },
  async run({ filter: query = '', ready, all }, context) {
    const board = await context.store.read();
    const filter = await checkedFilter(ready ? `${query} is:ready` : query, board, context);
    const withArchive = all || filter.wantsArchive;
    return board.sort(
      board.tasks.filter(
        (task) => (withArchive || !task.archived) && filter.matchesFields(task) && filter.matchesWords(task),
      ),
    );
  },
});
