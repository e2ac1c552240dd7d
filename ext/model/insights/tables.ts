import { plural } from '../words';
import type { CycleTime } from './flow';
import type { Forecast } from './forecast';
import type { Chart, Insights } from './insights';

export const CHART_TITLES: Record<Chart, string> = {
  burndown: 'Burndown',
  velocity: 'Velocity',
  flow: 'Cumulative flow',
  cycleTime: 'Cycle time',
  forecast: 'Forecast',
};

const cells = (...values: (string | number | null | undefined)[]): string[] =>
  values.map((value) => String(value ?? ''));

/** Each chart as rows below a row of heads, for the terminal, tooltips and screen readers. */
export const TABLES: Record<Chart, (insights: Insights) => string[][]> = {
  burndown: ({ burndown }) => [
    ['Day', 'Remaining', 'Scope', 'Added', 'Removed', 'Ideal'],
    ...(burndown?.days ?? []).map((day) =>
      cells(day.date, day.remaining, day.scope, day.added || null, day.removed || null, day.ideal),
    ),
  ],
  velocity: ({ velocity }) => [
    ['Sprint', 'Committed', 'Done'],
    ...velocity.sprints.map((sprint) => cells(sprint.name, sprint.committed, sprint.velocity)),
  ],
  flow: ({ flow }) => [
    ['Day', ...flow.stages.map(({ name }) => name)],
    ...flow.dates.map((date, index) => cells(date, ...flow.stages.map(({ counts }) => counts[index]))),
  ],
  cycleTime: ({ cycleTime }) => [
    ['Days', 'Tasks'],
    ...(cycleTime?.buckets ?? []).map(({ label, count }) => cells(label, count)),
  ],
  forecast: ({ forecast }) =>
    forecast
      ? [
          ['Chance', 'Done by'],
          ['15%', forecast.earliest],
          ['50%', forecast.likely],
          ['85%', forecast.latest],
        ]
      : [],
};

export const cycleLine = ({ count, median, p85 }: CycleTime): string =>
  `Of ${plural(count, 'task')}, half were done within ${plural(median, 'day')} and 85% within ${p85}.`;

export const forecastLine = ({ remaining, tasksPerWeek, days }: Forecast): string =>
  `For ${plural(remaining, 'open task')}, at the ${tasksPerWeek} a week that the whole board finished in the last ${days} days.`;
