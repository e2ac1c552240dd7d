import { addTo } from '../collections';
import type { Task } from '../task';
import { inWorkOrder } from './dependencies';

export interface Place {
  column: number;
  row: number;
}

export interface Layout<T> {
  places: Map<T, Place>;
  edges: [from: T, to: T][];
  columns: number;
  rows: number;
}

const FEWEST_COLUMNS_FOR_LOOSE = 3;

/**
 * Puts each task one column after the last that it waits for, near their rows. It takes one pass, where a general
 * layout library holds the page for seconds at 500 tasks. Rows line up, so a long edge can run in the gap between two.
 */
export function layOut<T extends Task>(tasks: readonly T[]): Layout<T> {
  const ordered = inWorkOrder(tasks);
  const edges = [...ordered].flatMap(([task, before]) => before.map((from): [T, T] => [from, task]));
  const linked = new Set(edges.flat());
  const places = new Map<T, Place>();
  const placeOf = (task: T): Place => places.get(task) as Place;
  const columns = new Map<number, T[]>();
  for (const [task, before] of ordered) {
    if (!linked.has(task)) continue;
    const column = before.reduce((most, other) => Math.max(most, placeOf(other).column + 1), 0);
    places.set(task, { column, row: 0 });
    addTo(columns, column, task);
  }

  // Tasks that lead to the same one start side by side.
  const firstEdge = new Map(edges.map(([from], index): [T, number] => [from, index]).reverse());
  const wantedRow = (task: T): number => {
    const before = ordered.get(task) as T[];
    return before.reduce((sum, other) => sum + placeOf(other).row, 0) / (before.length || 1);
  };
  let rows = 0;
  for (const column of columns.values()) {
    const wishes = column.map((task) => ({ task, wish: wantedRow(task), tie: firstEdge.get(task) ?? edges.length }));
    rows = Math.max(rows, column.length);
    let free = 0;
    for (const [index, { task, wish }] of wishes.sort((a, b) => a.wish - b.wish || a.tie - b.tie).entries()) {
      const row = Math.max(free, Math.min(Math.floor(wish), rows - column.length + index));
      placeOf(task).row = row;
      free = row + 1;
    }
  }

  const loose = tasks.filter((task) => !linked.has(task));
  const width = Math.max(columns.size, Math.min(loose.length, FEWEST_COLUMNS_FOR_LOOSE), 1);
  for (const [index, task] of loose.entries())
    places.set(task, { column: index % width, row: rows + Math.floor(index / width) });
  return { places, edges, columns: width, rows: rows + Math.ceil(loose.length / width) };
}
