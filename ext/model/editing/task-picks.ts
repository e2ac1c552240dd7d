import type { Board } from '../board';
import { isFinished } from '../stages';
import type { Task } from '../task';
import { compareText, searchable } from '../words';

const inOrder = new WeakMap<Board, Task[]>();

export const isClosed = (board: Board, task: Task): boolean => task.archived || isFinished(board.stageOf(task).kind);

function likeliestFirst(board: Board): Task[] {
  const { files, tasks } = board;
  const newest = files
    .map(({ key }, index) => ({ key, task: tasks[index] as Task }))
    .sort((a, b) => compareText(b.key, a.key))
    .map(({ task }) => task);
  return [...newest.filter((task) => !isClosed(board, task)), ...newest.filter((task) => isClosed(board, task))];
}

/** Tasks whose id or title has every typed word: the one that is named, then open ones, newest first. */
export function pickTasks(board: Board, typed: string, most: number): Task[] {
  if (!inOrder.has(board)) inOrder.set(board, likeliestFirst(board));
  const words = searchable(typed).split(/\s+/);
  const found = new Set(board.named(typed.trim()));
  for (const task of inOrder.get(board) as Task[]) {
    if (found.size >= most) break;
    const name = searchable(`${task.id} ${task.title}`);
    if (words.every((word) => name.includes(word))) found.add(task);
  }
  return [...found];
}
