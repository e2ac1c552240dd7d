import type { Board } from '../board';
import { dateOf, dayOf } from '../planning/days';
import type { Task } from '../task';
import type { StageKind } from '../vocabulary';
import { daily, type Timelines } from './timeline';

export interface Flow {
  dates: string[];
  /** In the board's order, with the tasks in each at the end of each day. */
  stages: { id: string; name: string; kind: StageKind; counts: number[] }[];
}

export function cumulativeFlow(board: Board, { all, today }: Timelines, first: number): Flow {
  const stages = new Map(board.stages.map((stage) => [stage.id, stage]));
  for (const { moments } of all)
    for (const { state } of moments) if (state && !stages.has(state.stage.id)) stages.set(state.stage.id, state.stage);
  return {
    dates: Array.from({ length: today - first + 1 }, (_, index) => dateOf(first + index)),
    stages: [...stages.values()]
      .map(({ id, name, kind }) => {
        const { totals } = daily(all, first, today, ({ stage }) => Number(stage.id === id));
        return { id, name, kind, counts: totals };
      })
      .filter(({ counts }) => counts.some((count) => count > 0)),
  };
}

export interface Finish {
  task: Task;
  day: number;
  /** The first and the last both count. One that was never seen under way took a day. */
  days: number;
}

/** The tasks that are done now, and that history saw being finished. */
export function finishes({ all, firstDay }: Timelines): Finish[] {
  return all.flatMap(({ task, moments }) => {
    const lastOpen = moments.findLastIndex(({ state }) => state?.stage.kind !== 'done');
    const day = moments[lastOpen + 1]?.day;
    if (!task || day === undefined) return [];
    // One that arrives done was finished before, unless it was created that day.
    if (lastOpen < 0 && (day === firstDay || !task.created || dayOf(task.created) !== day)) return [];
    const start = moments.find(({ state }) => state?.stage.kind === 'active' || state?.stage.kind === 'review');
    return { task, day, days: day - (start?.day ?? day) + 1 };
  });
}

export interface CycleTime {
  count: number;
  median: number;
  /** Days within which 85 in 100 were done. */
  p85: number;
  buckets: { label: string; count: number }[];
  slowest: { id: string; title: string; days: number }[];
}

const BUCKET_TOPS = [1, 2, 3, 5, 8, 13, 21, Number.POSITIVE_INFINITY];
export const SLOWEST_SHOWN = 3;

export function cycleTime(finished: readonly Finish[]): CycleTime | null {
  if (finished.length === 0) return null;
  const sorted = finished.toSorted((a, b) => b.days - a.days);
  const percentile = (share: number): number => (sorted.at(-Math.ceil((share * sorted.length) / 100)) as Finish).days;
  return {
    count: sorted.length,
    median: percentile(50),
    p85: percentile(85),
    buckets: BUCKET_TOPS.map((top, index) => {
      const bottom = (BUCKET_TOPS[index - 1] ?? 0) + 1;
      return {
        label: top === bottom ? String(top) : Number.isFinite(top) ? `${bottom}–${top}` : `${bottom}+`,
        count: sorted.filter(({ days }) => days >= bottom && days <= top).length,
      };
    }),
    slowest: sorted.slice(0, SLOWEST_SHOWN).map(({ task: { id, title }, days }) => ({ id, title, days })),
  };
}
