import type { Board } from '../../model/board';
import { today } from '../../model/dates';
import { BoardError } from '../../model/errors';
import type { Past } from '../../model/insights/insights';
import { buildTimelines, type History } from '../../model/insights/timeline';
import type { Planning } from '../../model/planning/planning';
import { BoardRepository } from '../../store/versions/board-repository';
import { readTaskHistory } from '../../store/versions/task-history';
import type { Context } from '../command';
import { loadPlanning } from './groups';

/** Where git cannot tell, the work tree is all there is, and the result says why. */
export async function readHistory({ store, signal, emit }: Context): Promise<History> {
  const onProgress = (done: number, total: number): void =>
    emit?.({ type: 'progress', text: 'Reading history', done, total });
  try {
    return await readTaskHistory(new BoardRepository(store), { signal, onProgress });
  } catch (error) {
    if (!(error instanceof BoardError && error.code === 'git')) throw error;
    return {
      states: [],
      steps: [],
      uncommitted: new Set(),
      isShallow: false,
      problem: `There is no history. ${error.message}`,
    };
  }
}

export const pastOf = (board: Board, planning: Planning, history: History): Past => ({
  board,
  planning,
  history,
  timelines: buildTimelines(board, history, today()),
});

export async function loadPast(context: Context): Promise<Past> {
  const [history, { board, planning }] = await Promise.all([readHistory(context), loadPlanning(context)]);
  return pastOf(board, planning, history);
}
