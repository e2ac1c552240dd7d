import { basename } from 'node:path';
import * as z from 'zod/mini';
import { BoardError } from '../../model/errors';
import { idKey } from '../../model/ids';
import { oneLine } from '../../model/lines';
import { shorten } from '../../model/plan/wording';
import { NextTasks } from '../../model/planning/next';
import type { Task } from '../../model/task';
import { Claims } from '../../store/claims';
import { defineCommand, optional, taskRef } from '../command';
import { checkedFilter } from '../list';
import { loadPlanning } from './groups';

export const next = defineCommand({
  summary: 'Say which task to work on next, and why',
  effect: 'read',
  input: {
    filter: optional(z.string(), 'Only tasks that match, as for "list"'),
    claim: optional(z.boolean(), 'Take it, so that nobody else is offered it until it is finished or released'),
    by: optional(z.string(), 'Who claims it (default: the name of this checkout)'),
  },
  cli: { positional: ['filter'], examples: ['next', 'next "#auth" --claim --by reviewer'] },
  async run({ filter: query = '', claim, by }, context): Promise<(Task & { reasons: string[] }) | null> {
    const { location } = context.store;
    const { board, planning } = await loadPlanning(context);
    const { matchesFields, matchesWords } = await checkedFilter(`is:ready ${query}`, board, context);
    const ranking = new NextTasks(board, planning);
    const ranked = ranking.rank(board.tasks.filter((task) => matchesFields(task) && matchesWords(task)));
    const claims = new Claims(location);
    const holder = shorten(oneLine(by ?? ''), 80) || basename(location.projectRoot);
    const task = claim ? await claims.takeFirst(board, ranked, holder) : claims.firstFree(board, ranked);
    return task ? { ...task, reasons: ranking.reasonsFor(task) } : null;
  },
});

export const release = defineCommand({
  summary: 'Give up the claim on a task',
  effect: 'write',
  input: { id: taskRef() },
  cli: { positional: ['id'], examples: ['release TASK-1'] },
  async run({ id: ref }, { store }): Promise<{ id: string }> {
    const board = await store.read();
    const claims = new Claims(store.location);
    // A task that only another worktree has can be released from here too.
    const { id } = claims.list(board).find((claim) => idKey(claim.id) === idKey(ref)) ?? board.resolve(ref);
    if (await claims.release(board, id)) return { id };
    throw new BoardError('not-found', `Nobody has claimed ${id}.`);
  },
});
