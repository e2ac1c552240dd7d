import * as z from 'zod/mini';
import { BoardError } from '../model/errors';
import { isNumeric, place, UNRANKED_NUMBER } from '../model/rank';
import type { Stage } from '../model/stages';
import type { Task } from '../model/task';
import type { TaskEdit } from '../model/task-write';
import type { Transaction } from '../store/transaction';
import { optional } from './command';

export const POSITION_FIELDS = {
  before: optional(z.string(), 'Place it above this task in the stage'),
  after: optional(z.string(), 'Place it below this task in the stage'),
};

export type Position = z.output<z.ZodMiniObject<typeof POSITION_FIELDS>>;

function indexIn({ board }: Transaction, column: Task[], stage: Stage, { before, after }: Position): number {
  const ref = before ?? after;
  if (before !== undefined && after !== undefined)
    throw new BoardError('usage', 'Give either "before" or "after", not both.');
  if (ref === undefined) {
    // Other tools show unnumbered tasks last, so the end of the numbered ones is the end that both agree on.
    const unnumbered = board.numericRanks ? column.findIndex((task) => board.rankOf(task) === UNRANKED_NUMBER) : -1;
    return unnumbered < 0 ? column.length : unnumbered;
  }
  const neighbour = board.resolve(ref);
  const index = column.indexOf(neighbour);
  if (index >= 0) return before === undefined ? index + 1 : index;
  const isThere = neighbour.stage === stage.id && !neighbour.archived;
  throw new BoardError(
    'invalid',
    isThere
      ? `${neighbour.id} cannot be placed next to itself.`
      : `${neighbour.id} is in ${neighbour.archived ? 'the archive' : neighbour.stage}, not in ${stage.id}.`,
  );
}

/** Ranks for `count` cards that arrive in a stage. Neighbours that have to make room are written at once. */
export function makeRoom(
  transaction: Transaction,
  stage: Stage,
  position: Position,
  count: number,
  leaving: Task[] = [],
): string[] {
  const { board } = transaction;
  const moving = new Set(leaving);
  const column = board.column(stage).filter((task) => !moving.has(task));
  const index = indexIn(transaction, column, stage, position);
  const { from, ranks } = place(
    column.map((task) => board.rankOf(task)),
    index,
    count,
    board.numericRanks,
  );
  const own = ranks.splice(index - from, count);
  ranks.forEach((rank, offset) => {
    const neighbour = column[from + offset] as Task;
    if (!board.fileOf(neighbour).unreadable) transaction.edit(neighbour, rankEdit(transaction, neighbour, rank));
  });
  return own;
}

function rankEdit({ board }: Transaction, task: Task, rank: string, stage?: string): TaskEdit {
  const keepsNumber =
    !board.numericRanks && task.rank !== null && isNumeric(task.rank) && board.fileOf(task).keys?.rank !== undefined;
  return { set: { stage, rank }, besideOwnKey: keepsNumber ? 'rank' : undefined };
}

/** Moves tasks to a stage, in their order. With no position, those that are there already stay where they are. */
export function placeTasks(transaction: Transaction, tasks: Task[], stage: Stage, position: Position = {}): void {
  const isPlaced = position.before !== undefined || position.after !== undefined;
  const moving = tasks.filter((task) => isPlaced || task.stage !== stage.id);
  if (moving.length === 0) return;
  const ranks = makeRoom(transaction, stage, position, moving.length, moving);
  const spelling = transaction.conventions.stage(stage);
  moving.forEach((task, index) => {
    transaction.edit(
      task,
      rankEdit(transaction, task, ranks[index] as string, task.stage === stage.id ? undefined : spelling),
    );
  });
}
