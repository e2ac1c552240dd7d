import { dateOf, dayOf } from '../planning/days';
import { type Planning, rounded } from '../planning/planning';
import { type BurndownSeries, MOST_DAYS, type Sprint } from '../planning/sprint';
import { daily, type State, type Timelines } from './timeline';

export interface BurndownDay {
  date: string;
  /** An even pace from the first day's scope to nothing on the last. */
  ideal: number;
  /** Null for a day that has not come. */
  scope: number | null;
  remaining: number | null;
  added: number;
  removed: number;
}

export interface Burndown {
  sprintId: string;
  name: string;
  unit: BurndownSeries['unit'];
  days: BurndownDay[];
}

/** From the sprint's first day until it was completed, or until today. */
export function burndownSeries(sprint: Sprint, planning: Planning, { all, today }: Timelines): BurndownSeries | null {
  if (!sprint.start) return null;
  const first = dayOf(sprint.start);
  const stop = sprint.status === 'completed' ? dayOf(sprint.completed ?? (sprint.end as string)) : today;
  const last = Math.min(stop, today, first + 2 * MOST_DAYS);
  if (last < first) return null;

  const isMember = (state: State | undefined): boolean => planning.sprints.named(state?.sprint ?? null) === sprint;
  const members = all.filter(({ moments }) => moments.some(({ state }) => isMember(state)));
  const hasPoints = members.some(({ moments }) => moments.some(({ state }) => isMember(state) && state?.points));
  const size = (state: State): number => (isMember(state) ? (hasPoints ? (state.points ?? 0) : 1) : 0);
  const { totals: scope, gains: added } = daily(members, first, last, size);
  const remaining = daily(members, first, last, (state) => (state.stage.kind === 'done' ? 0 : size(state))).totals;

  // A sprint that was filled but committed only days later did not start empty.
  const known = scope.findIndex((total) => total > 0);
  if (known > 0 && sprint.committed) {
    for (const series of [scope, remaining]) series.fill(sprint.committed, 0, known);
    added[known] = Math.max(0, (scope[known] as number) - sprint.committed);
  }
  const unit = hasPoints ? 'points' : 'tasks';
  return { unit, scope: scope.map(rounded), remaining: remaining.map(rounded), added: added.map(rounded) };
}

export function burndownOf(sprint: Sprint, planning: Planning, timelines: Timelines): Burndown | null {
  const recorded = sprint.status === 'completed' ? sprint.burndown : null;
  const series = recorded ?? burndownSeries(sprint, planning, timelines);
  if (!series || !sprint.start) return null;
  const { unit, scope, remaining } = series;
  const first = dayOf(sprint.start);
  const days = Array.from({ length: Math.max(scope.length, sprint.durationDays) }, (_, index): BurndownDay => {
    const [before, now, added = 0] = [scope[index - 1], scope[index], series.added[index]];
    return {
      date: dateOf(first + index),
      ideal: rounded((scope[0] as number) * Math.max(0, 1 - index / Math.max(1, sprint.durationDays - 1))),
      scope: now ?? null,
      remaining: remaining[index] ?? null,
      added,
      removed: before === undefined || now === undefined ? 0 : rounded(before + added - now),
    };
  });
  return { sprintId: sprint.id, name: sprint.name, unit, days };
}
