import { dateOf } from '../planning/days';
import { rounded } from '../planning/planning';
import type { Finish } from './flow';
import type { Timelines } from './timeline';

export interface Forecast {
  /** Open tasks. */
  remaining: number;
  tasksPerWeek: number;
  /** The days of history that it rests on. */
  days: number;
  /** The dates by which the work is done with a chance of 15, 50 and 85 in 100. */
  earliest: string;
  likely: string;
  latest: string;
}

const WINDOW_DAYS = 84;
export const FEWEST_DAYS = 7;
export const FEWEST_FINISHED = 5;
/** The 85th percentile of the normal distribution. */
const Z85 = 1.0364;
const MOST_DAYS_AHEAD = 36_500;

/** Takes each coming day to be like a past one, so that the tasks done in n days are about normal around n × mean. */
export function forecast(remaining: number, finished: readonly Finish[], timelines: Timelines): Forecast | null {
  const { today, firstDay } = timelines;
  const days = Math.min(WINDOW_DAYS, today - firstDay + 1);
  const recent = finished.filter(({ day }) => day > today - days);
  if (days < FEWEST_DAYS || recent.length < FEWEST_FINISHED) return null;

  const perDay = new Map<number, number>();
  for (const { day } of recent) perDay.set(day, (perDay.get(day) ?? 0) + 1);
  const mean = recent.length / days;
  const meanSquare = perDay.values().reduce((sum, count) => sum + count ** 2, 0) / days;
  const deviation = Math.sqrt(Math.max(0, meanSquare - mean ** 2));
  // Solves n × mean − z × deviation × √n = remaining for √n.
  const dateAt = (z: number): string => {
    const root = (z * deviation + Math.sqrt((z * deviation) ** 2 + 4 * mean * remaining)) / (2 * mean);
    return dateOf(today + Math.min(MOST_DAYS_AHEAD, Math.ceil(rounded(root ** 2))));
  };
  const tasksPerWeek = Math.round(mean * 70) / 10;
  return { remaining, tasksPerWeek, days, earliest: dateAt(-Z85), likely: dateAt(0), latest: dateAt(Z85) };
}
