import * as z from 'zod/mini';
import type { Board } from '../model/board';
import { BoardError } from '../model/errors';
import { type Filter, parseFilter } from '../model/filter';
import { defineCommand, optional } from './command';

export function checkedFilter(query: string, board: Board): Filter {
  const filter = parseFilter(query, board.stages);
  if (filter.mistakes.length > 0) throw new BoardError('invalid', filter.mistakes.join('\n'));
  return filter;
}

export const list = defineCommand({
  summary: 'List tasks in board order',
  effect: 'read',
  input: {
    filter: optional(
      z.string(),
      'Words in the id, title or labels, and @person, #label, !priority, stage:…, is:blocked',
    ),
    ready: optional(z.boolean(), 'Only tasks that are not started and not blocked'),
    all: optional(z.boolean(), 'Include the archive'),
  },
  cli: { positional: ['filter'], examples: ['list', 'list "@ana #auth is:open"', 'list --ready --json'] },
  async run({ filter: query = '', ready, all }, { store }) {
    const board = await store.read();
    const filter = checkedFilter(query, board);
    const withArchive = all || filter.wantsArchive;
    return board.sort(
      board.tasks.filter(
        (task) =>
          (withArchive || !task.archived) &&
          (!ready || task.ready) &&
          filter.matchesFields(task) &&
          filter.matchesWords(task),
      ),
    );
  },
});
