import { Board } from '../board';
import { type Criterion, outline, withoutCriteria } from '../body';
import { idKey } from '../ids';
import { withEol } from '../lines';
import { readRecord, splitRecord } from '../record';
import type { Settings } from '../settings';
import type { Problem, Task, TaskFile } from '../task';
import { fieldOf, isEditStamp } from '../vocabulary';
import { compareText } from '../words';

/** A task's file at one moment. */
export interface Version {
  file: TaskFile;
  text: string;
}

export type Value = string | number | boolean | null | readonly string[] | readonly Criterion[];

export interface TaskChange {
  id: string;
  title: string;
  kind: 'added' | 'removed' | 'changed';
  path: string;
  fields: Record<string, { from: Value; to: Value }>;
  /** Set for what is not a task: plan, sprint, agent, memory or template. */
  record?: string;
}

export interface PlanChanges {
  changes: TaskChange[];
  /** Tasks whose place in their stage is all that changed. */
  reordered: string[];
  /** The change in total points on the board. */
  points: number;
}

const COMPARED = [
  'id',
  'title',
  'stage',
  'archived',
  'priority',
  'points',
  'assignees',
  'labels',
  'dependsOn',
  'parent',
  'sprint',
  'plan',
  'workspace',
  'due',
] as const;

interface Reading {
  task: Task;
  key: string;
  hasOwnKeys: boolean;
  text: string;
}

const errorIn = ({ task }: Reading): Problem | undefined =>
  task.problems.find(({ severity, code }) => severity === 'error' && code !== 'cycle' && code !== 'duplicate-id');

const bodyOf = (reading: Reading | undefined): string | undefined =>
  reading && !errorIn(reading) ? reading.text.slice(splitRecord(reading.text).bodyStart) : undefined;

function bodyValues(text: string): [string, Value][] {
  const { bodyStart } = splitRecord(text);
  const body = outline(text, bodyStart);
  const description = withEol(withoutCriteria(text, body, [{ start: 0, end: bodyStart }]), '\n');
  return [
    ['criteria', body.criteria.map((criterion) => ({ text: criterion.text, done: criterion.done }))],
    ['description', description.replace(/\n{3,}/g, '\n\n').trim() || null],
  ];
}

/** What a reviewer cares about, by name. The user's own keys count too. */
function valuesOf(reading: Reading, withBody: boolean): Map<string, Value> {
  const { task, text, hasOwnKeys } = reading;
  const values = new Map<string, Value>(COMPARED.map((field) => [field, task[field]]));
  const error = errorIn(reading);
  if (error) return values.set('error', `line ${error.line}: ${error.message}`);
  for (const [name, value] of withBody ? bodyValues(text) : []) values.set(name, value);
  const frontmatter = hasOwnKeys ? readRecord(text).frontmatter : undefined;
  for (const { key, value } of frontmatter?.root.entries ?? []) {
    const name = key === 'criteria' || key === 'description' ? `${key} key` : key;
    if (!fieldOf(key) && !isEditStamp(key) && !values.has(name))
      values.set(
        name,
        withEol(value.kind === 'scalar' ? value.text : text.slice(value.start, value.end), '\n') || null,
      );
  }
  return values;
}

/** Equal for values that say the same: lists are sets, and `7` is `TASK-7`. */
function meaningOf(field: string, value: Value | undefined): string {
  if (!value && value !== 0) return '';
  if (typeof value !== 'object') return field === 'parent' || field === 'id' ? idKey(String(value)) : String(value);
  return value
    .map((item) => (typeof item !== 'string' ? JSON.stringify(item) : field === 'dependsOn' ? idKey(item) : item))
    .sort()
    .join('\n');
}

export function fieldChanges(
  from: Map<string, Value> | undefined,
  to: Map<string, Value> | undefined,
): TaskChange['fields'] {
  const isWhole = !from || !to;
  const names = [...new Set([...(to?.keys() ?? []), ...(from?.keys() ?? [])])].filter(
    (name) => !(isWhole && (name === 'id' || name === 'title')),
  );
  const differing = names.filter((name) => meaningOf(name, from?.get(name)) !== meaningOf(name, to?.get(name)));
  return Object.fromEntries(
    differing.map((name) => [name, { from: from?.get(name) ?? null, to: to?.get(name) ?? null }]),
  );
}

function changeOf(before: Reading | undefined, after: Reading | undefined): TaskChange {
  const withBody = bodyOf(before) !== bodyOf(after);
  const fields = fieldChanges(before && valuesOf(before, withBody), after && valuesOf(after, withBody));
  const { id, title, path } = ((after ?? before) as Reading).task;
  return { id, title, kind: !before ? 'added' : !after ? 'removed' : 'changed', path, fields };
}

function readAll(settings: Settings, versions: Version[]): Reading[] {
  const { tasks } = new Board(
    settings,
    versions.map(({ file }) => file),
  );
  return versions.map(({ file, text }, index) => ({
    task: tasks[index] as Task,
    key: file.key,
    hasOwnKeys: Boolean(file.hasOwnKeys),
    text,
  }));
}

/** A task is itself under the same id and path, else the same id, else the same path, else the same title and text. */
function pairUp(before: Reading[], after: Reading[]): [Reading | undefined, Reading | undefined][] {
  const pairs: [Reading | undefined, Reading | undefined][] = [];
  const [gone, come] = [new Set(before), new Set(after)];
  const identities: ((reading: Reading) => string)[] = [
    ({ key, task }) => `${key}\n${task.path}`,
    ({ key }) => key,
    ({ task }) => task.path,
    ({ task, text }) => `${task.title}\n${text.replaceAll(task.id, '')}`,
  ];
  for (const identityOf of identities) {
    const waiting = new Map([...gone].map((reading) => [identityOf(reading), reading]));
    for (const reading of waiting.size > 0 ? come : []) {
      const old = waiting.get(identityOf(reading));
      if (old && gone.delete(old) && come.delete(reading)) pairs.push([old, reading]);
    }
  }
  for (const reading of gone) pairs.push([reading, undefined]);
  for (const reading of come) pairs.push([undefined, reading]);
  return pairs;
}

/** Compares plans rather than lines. It needs only the files that differ. */
export function comparePlans(settings: Settings, before: Version[], after: Version[]): PlanChanges {
  const result: PlanChanges = { changes: [], reordered: [], points: 0 };
  const pointsOf = (reading?: Reading): number => (reading && !reading.task.archived && reading.task.points) || 0;
  const pairs = pairUp(readAll(settings, before), readAll(settings, after));
  for (const [old, now] of pairs.sort(([a, b], [c, d]) => compareText((b ?? a)?.key ?? '', (d ?? c)?.key ?? ''))) {
    const change = changeOf(old, now);
    if (Object.keys(change.fields).length > 0) result.changes.push(change);
    else if (old?.task.rank !== now?.task.rank) result.reordered.push(change.id);
    result.points += pointsOf(now) - pointsOf(old);
  }
  return { ...result, points: Number(result.points.toFixed(2)) };
}

/** The items that a list field gained and lost. */
export function listChange(change: TaskChange, field: string): { added: string[]; removed: string[] } {
  const [from, to] = [change.fields[field]?.from, change.fields[field]?.to].map(
    (value) => (value ?? []) as string[],
  ) as [string[], string[]];
  const missingFrom = (items: string[], others: string[]): string[] => {
    const known = new Set(others.map((item) => meaningOf(field, [item])));
    return items.filter((item) => !known.has(meaningOf(field, [item])));
  };
  return { added: missingFrom(to, from), removed: missingFrom(from, to) };
}

export function criteriaChange({ fields }: TaskChange): Record<'added' | 'removed' | 'ticked' | 'unticked', string[]> {
  const [from, to] = [fields.criteria?.from, fields.criteria?.to].map(
    (value) => new Map(((value ?? []) as Criterion[]).map(({ text, done }) => [text, done])),
  ) as [Map<string, boolean>, Map<string, boolean>];
  const texts = [...to.keys()];
  return {
    added: texts.filter((text) => !from.has(text)),
    removed: [...from.keys()].filter((text) => !to.has(text)),
    ticked: texts.filter((text) => to.get(text) && from.get(text) === false),
    unticked: texts.filter((text) => !to.get(text) && from.get(text)),
  };
}
