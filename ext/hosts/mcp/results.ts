import type { TaskDetail } from '../../commands/show';
import { shorten } from '../../model/plan/wording';
import type { Task } from '../../model/task';

export const PAGE = 20;
export const LARGEST_PAGE = 100;
const BODY_CHARACTERS = 12_000;

interface Paging {
  offset?: number;
  limit?: number;
}

export function page<T>(all: readonly T[], { offset = 0, limit = PAGE }: Paging, show: (item: T) => unknown): object {
  const end = offset + Math.min(limit, LARGEST_PAGE);
  return { total: all.length, items: all.slice(offset, end).map(show), nextOffset: end < all.length ? end : null };
}

/** A task as one line of a list. */
export function brief(task: Task): object {
  const { id, stage, priority, points, assignees, labels, blockedBy, parent, archived, problems } = task;
  const title = shorten(task.title, 200);
  // Its path is the only name that such a task answers to.
  const path = problems.some(({ code }) => code === 'duplicate-id') ? task.path : null;
  const problem = problems[0]?.message;
  return { id, title, stage, priority, points, assignees, labels, blockedBy, parent, archived, path, problem };
}

/** The body has the description and the criteria in it. */
export function detail(task: TaskDetail, offset = 0): object {
  const { body, description, criteria, rank, problems, blocks, subtasks, ...fields } = task;
  const end = offset + BODY_CHARACTERS;
  return {
    ...fields,
    problems: problems.map(({ message }) => message),
    blocks: blocks.slice(0, LARGEST_PAGE),
    subtasks: subtasks.slice(0, LARGEST_PAGE),
    body: body.slice(offset, end),
    nextOffset: end < body.length ? end : null,
  };
}
