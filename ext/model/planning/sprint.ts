import { newRecord } from '../record-write';
import { kindOf } from '../vocabulary';
import { plural } from '../words';
import { addDays, dayOf } from './days';
import { FieldReader, type RecordFile, setFields } from './fields';
import type { Group } from './groups';
import { RETRO_SECTIONS, type Retrospective, readRetrospective } from './retrospective';
import { addItems, itemsIn, removeItems, sectionTitle } from './sections';

export const DEFAULT_DAYS = 14;
export const MOST_DAYS = 366;

/** A task as it was when its sprint was completed. */
export interface Outcome {
  id: string;
  title: string;
  points: number;
  /** Its cycle time, where history showed one. */
  days: number | null;
}

/** One figure for the end of each day of a sprint. */
export interface BurndownSeries {
  unit: 'points' | 'tasks';
  scope: number[];
  remaining: number[];
  added: number[];
}

export interface Sprint extends Group {
  status: 'planned' | 'active' | 'completed';
  durationDays: number;
  start: string | null;
  /** Its last day. */
  end: string | null;
  /** The points that it held when it started. */
  committed: number | null;
  /** From here on, what completing wrote down. */
  completed: string | null;
  velocity: number | null;
  burndown: BurndownSeries | null;
  done: Outcome[];
  carriedOver: Outcome[];
  retrospective: Retrospective;
}

/** One that was marked completed by hand has no result in its file. */
export const isRecorded = ({ status, completed }: Sprint): boolean => status === 'completed' && completed !== null;

function readStatus(fields: FieldReader): Sprint['status'] {
  const text = fields.text('status');
  const kind = text === undefined || /^(future|upcoming)$/i.test(text) ? 'backlog' : kindOf(text)?.meaning;
  if (kind === 'done' || kind === 'cancelled') return 'completed';
  if (kind === 'active' || kind === 'review' || /^current$/i.test(text ?? '')) return 'active';
  if (!kind) fields.warn('status', 'unknown-status', `"${text}" is not a status. Use planned, active or completed.`);
  return 'planned';
}

/** A last day that somebody wrote down wins over a duration. */
function readDuration(fields: FieldReader, start: string | null): number {
  const [text, end] = [fields.text('durationDays'), fields.date('end')];
  if (text === undefined && !(start && end)) return DEFAULT_DAYS;
  const [, count, weeks] = /^(\d+)\s*(?:d|days?|(w|weeks?))?$/i.exec(text ?? '') ?? [];
  const days = start && end ? dayOf(end) - dayOf(start) + 1 : Number(count) * (weeks ? 7 : 1);
  if (days >= 1 && days <= MOST_DAYS) return days;
  const message = `A sprint lasts from 1 to ${MOST_DAYS} whole days. ${DEFAULT_DAYS} are assumed.`;
  return fields.warn(start && end ? 'end' : 'durationDays', 'invalid-duration', message) ?? DEFAULT_DAYS;
}

const OUTCOME = /^(.{1,200}?)\s\((\d+(?:\.\d+)?)\spoints?(?:,\s(\d+)\sdays?)?\):\s*(.*)$/;

const outcomeLine = ({ id, title, points, days }: Outcome): string =>
  `${id} (${plural(points, 'point')}${days === null ? '' : `, ${plural(days, 'day')}`}): ${title}`;

function readOutcomes(text: string, section: 'done' | 'carriedOver'): Outcome[] {
  return itemsIn(text, section).flatMap((item) => {
    const [, id, points, days, title = ''] = OUTCOME.exec(item.text) ?? [];
    return id ? { id, title, points: Number(points), days: days ? Number(days) : null } : [];
  });
}

export function readSprint(file: RecordFile): Sprint {
  const fields = new FieldReader(file);
  const text = file.problem ? '' : file.text;
  const start = fields.date('start');
  const durationDays = readDuration(fields, start);
  const [scope = [], remaining = [], added = []] = ['scope', 'remaining', 'added'].map((key) => fields.numbers(key));
  const unit = fields.text('unit') === 'tasks' ? 'tasks' : 'points';
  return {
    ...fields.group(),
    status: readStatus(fields),
    durationDays,
    start,
    end: start && addDays(start, durationDays - 1),
    committed: fields.number('committed'),
    completed: fields.date('completed'),
    velocity: fields.number('velocity'),
    burndown: scope.length > 0 ? { unit, scope, remaining, added } : null,
    done: readOutcomes(text, 'done'),
    carriedOver: readOutcomes(text, 'carriedOver'),
    retrospective: readRetrospective(text),
  };
}

/** Every key and heading is there from the start, so that git merges what two people fill in. */
export function blankSprint(): string {
  const keys = ['name', 'goal', 'status', 'start', 'durationDays', 'order', 'committed', 'completed', 'velocity'];
  const headings = RETRO_SECTIONS.map((section) => `## ${sectionTitle(section)}`);
  return newRecord(Object.fromEntries(keys.map((key) => [key, null])), headings.join('\n\n'));
}

type SprintResult = Pick<Sprint, 'completed' | 'velocity' | 'burndown' | 'done' | 'carriedOver'>;

/** Writes down every figure, so that no later edit of a task can change one. */
export function recordResult(text: string, { completed, velocity, burndown, done, carriedOver }: SprintResult): string {
  const series = Object.entries(burndown ?? {}).map(([key, value]) => [key, [value].flat().join(', ')]);
  const withFields = setFields(text, { status: 'completed', completed, velocity, ...Object.fromEntries(series) });
  // A sprint that was opened again by hand still has its last result.
  const stale = [...itemsIn(withFields, 'done'), ...itemsIn(withFields, 'carriedOver')].filter((item) =>
    OUTCOME.test(item.text),
  );
  const withDone = addItems(removeItems(withFields, stale), 'done', done.map(outcomeLine));
  return addItems(withDone, 'carriedOver', carriedOver.map(outcomeLine));
}
