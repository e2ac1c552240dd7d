import * as z from 'zod/mini';
import { wordsOf } from '../model/search';
import type { Task } from '../model/task';
import { searchable } from '../model/words';
import { defineCommand, described, optional } from './command';
import { checkedFilter } from './list';

export const search = defineCommand({
  summary: 'Search titles and text, best match first. A typo is forgiven',
  effect: 'read',
  input: {
    text: described(z.string(), 'Words that must all occur, and any terms that "list" takes'),
    all: optional(z.boolean(), 'Include the archive'),
    limit: optional(z.int().check(z.minimum(1)), 'The most tasks to give'),
  },
  cli: { positional: ['text'], examples: ['search "rate limit"', 'search "lgoin is:open" --limit 5'] },
  async run({ text, all, limit }, context): Promise<Task[]> {
    const { store } = context;
    const board = await store.read();
    const filter = await checkedFilter(text, board, context);
    const isWanted = (task: Task): boolean =>
      (all || filter.wantsArchive || !task.archived) && filter.matchesFields(task);
    if (wordsOf(filter.text).length === 0)
      return board.sort(board.tasks.filter((task) => isWanted(task) && filter.matchesWords(task))).slice(0, limit);

    const scores = await store.search(filter.text);
    for (const task of board.named(filter.text)) scores.set(task.path, Number.MAX_SAFE_INTEGER);
    const hits: { task: Task; score: number }[] = [];
    for (const [path, score] of scores) {
      const task = board.at(path);
      if (!task || !isWanted(task)) continue;
      // The words in their order in a title beat the same words apart, and a short title says more with them.
      const phrase = searchable(task.title).includes(filter.text) ? 1.5 + filter.text.length / task.title.length : 1;
      hits.push({ task, score: score * phrase });
    }
    return hits
      .sort((a, b) => b.score - a.score)
      .slice(0, limit)
      .map((hit) => hit.task);
  },
});
