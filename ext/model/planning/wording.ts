import { plural } from '../words';
import { dayOf } from './days';
import type { GroupProgress } from './planning';
import type { Sprint } from './sprint';

export const progressLine = ({ tasks, points }: GroupProgress): string =>
  `${tasks.done} of ${plural(tasks.total, 'task')}${points.total > 0 ? ` and ${points.done} of ${plural(points.total, 'point')}` : ''} done`;

/** Such as "day 3 of 14, until 2027-03-14". */
export function sprintTime({ status, start, end, completed, durationDays }: Sprint, today: string): string {
  if (!start || !end) return `${status}, ${plural(durationDays, 'day')}`;
  if (status !== 'active') return `${status}, ${start} to ${completed ?? end}`;
  const day = dayOf(today) - dayOf(start) + 1;
  if (day < 1) return `starts on ${start}`;
  return day > durationDays
    ? `${plural(day - durationDays, 'day')} past its end on ${end}`
    : `day ${day} of ${durationDays}, until ${end}`;
}

export function loadLine(points: number, velocity: number | null): string {
  const against =
    velocity === null ? ', and no velocity yet to compare with' : ` against a recent velocity of ${velocity}`;
  return `${plural(points, 'point')} committed${against}`;
}
