import type { Board } from '../board';
import { dateOf, dayOf } from '../planning/days';
import type { Plan } from '../planning/plan';
import type { Planning } from '../planning/planning';
import type { Sprint } from '../planning/sprint';
import { type Burndown, burndownOf } from './burndown';
import { type CycleTime, cumulativeFlow, cycleTime, type Flow, finishes } from './flow';
import { FEWEST_DAYS, FEWEST_FINISHED, type Forecast, forecast } from './forecast';
import type { History, Timelines } from './timeline';

export type Chart = 'burndown' | 'velocity' | 'flow' | 'cycleTime' | 'forecast';

export interface Insights {
  burndown: Burndown | null;
  velocity: { sprints: { id: string; name: string; committed: number; velocity: number }[]; recent: number | null };
  flow: Flow;
  cycleTime: CycleTime | null;
  forecast: Forecast | null;
  /** The plan of the forecast. Without one it is for all open tasks. */
  planId: string | null;
  /** Why a chart is missing or says less than it might. */
  notes: Partial<Record<Chart | 'history', string>>;
}

export interface Past {
  board: Board;
  planning: Planning;
  history: History;
  timelines: Timelines;
}

const SPRINTS_SHOWN = 12;

export function historyNote({ history, timelines }: Past): string | undefined {
  if (history.isShallow)
    return `This clone is shallow, so history starts on ${dateOf(timelines.firstDay)}. "git fetch --unshallow" gets the rest.`;
  const isEmpty = history.steps.every(({ changes }) => changes.length === 0);
  return (
    history.problem ??
    (isEmpty ? 'No task is committed yet, so there is no history. Commit the board as you go.' : undefined)
  );
}

function burndownNote(
  sprint: Sprint | undefined,
  burndown: Burndown | null,
  { firstDay }: Timelines,
): string | undefined {
  if (!sprint) return 'Start a sprint to see its burndown.';
  if (!burndown) return `${sprint.name} has not started.`;
  const isEarlier = !sprint.burndown && dayOf(sprint.start as string) < firstDay;
  return isEarlier ? `History is too short for the days before ${dateOf(firstDay)}.` : undefined;
}

export function insightsOf(past: Past, sprint: Sprint | undefined, plan: Plan | undefined, days: number): Insights {
  const { board, planning, timelines } = past;
  const first = Math.max(timelines.firstDay, timelines.today - days + 1);
  const finished = finishes(timelines);
  const remaining = (plan ? planning.tasksOf(plan) : board.tasks).filter((task) => planning.isOpen(task)).length;
  const burndown = sprint ? burndownOf(sprint, planning, timelines) : null;
  const cycle = cycleTime(finished.filter(({ day }) => day >= first));
  const range = remaining > 0 ? forecast(remaining, finished, timelines) : null;
  const sprints = planning.completedSprints.slice(-SPRINTS_SHOWN).map((completed) => ({
    id: completed.id,
    name: completed.name,
    committed: planning.plannedOf(completed),
    velocity: planning.velocityOf(completed),
  }));
  const noRange =
    remaining === 0
      ? 'No open task is left to forecast.'
      : `History is too short for a forecast. It takes ${FEWEST_DAYS} days and ${FEWEST_FINISHED} tasks finished in the last 12 weeks.`;
  return {
    burndown,
    velocity: { sprints, recent: planning.recentVelocity },
    flow: cumulativeFlow(board, timelines, first),
    cycleTime: cycle,
    forecast: range,
    planId: plan?.id ?? null,
    notes: {
      history: historyNote(past),
      burndown: burndownNote(sprint, burndown, timelines),
      velocity: sprints.length === 0 ? 'Complete a sprint to see its velocity.' : undefined,
      flow: first === timelines.today ? 'History is too short for a trend: it has only today.' : undefined,
      cycleTime: cycle ? undefined : 'History is too short: it shows no task being finished in these days.',
      forecast: range ? undefined : noRange,
    },
  };
}
