import type { Board } from '../board';
import { Conventions } from '../conventions';
import { today } from '../dates';
import { parseId } from '../ids';
import { lineEnd, lineStart } from '../lines';
import type { Task } from '../task';
import { type Field, PRIORITIES } from '../vocabulary';
import { fold, plural } from '../words';
import type { Range } from '../yaml/nodes';
import { formatScalar } from '../yaml/splice';
import { type Cursor, cursorAt } from './cursor';
import { linksIn } from './mentions';
import { formsOf, holdsTaskFields, keyName, keysOf, schemaAt } from './schema-walk';
import { pickTasks } from './task-picks';

export interface Choice {
  label: string;
  detail?: string;
}

export interface Suggestion extends Choice, Range {
  kind: 'key' | 'value' | 'task';
  /** What takes the place of the range. */
  text: string;
}

/** The names that a board's other records give out, by the key that takes them. */
export type RecordNames = (key: 'sprint' | 'plan' | 'agent') => Choice[];

const MOST_TASKS = 100;

function byUse(board: Board, valuesOf: (task: Task) => readonly (string | null)[]): Choice[] {
  const counts = new Map<string, number>();
  for (const task of board.tasks)
    for (const value of valuesOf(task)) if (value !== null) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([label, count]) => ({ label, detail: plural(count, 'task') }));
}

function taskChoices(board: Board, key: string, names: RecordNames): Choice[] | undefined {
  const conventions = new Conventions(board);
  switch (key) {
    case 'stage':
      return board.stages
        .filter((stage) => stage.listed || board.settings.stagesFrom !== 'board')
        .map((stage) => ({ label: conventions.stage(stage), detail: stage.name }));
    case 'priority':
      return PRIORITIES.map((priority) => ({ label: conventions.priority(priority) }));
    case 'points':
      return [1, 2, 3, 5, 8, 13].map((points) => ({ label: String(points) }));
    case 'assignees':
    case 'labels':
      return byUse(board, (task) => task[key]);
    case 'sprint':
    case 'plan':
      return [...names(key), ...byUse(board, (task) => [task[key]])];
    case 'workspace':
      return byUse(board, (task) => [task.workspace]);
    case 'created':
    case 'due':
      return [{ label: today(), detail: 'today' }];
    default:
      return undefined;
  }
}

function tasksFor(board: Board, typed: string, range: Range, taken: (Task | undefined)[] = []): Suggestion[] {
  return pickTasks(board, typed, MOST_TASKS)
    .filter((task) => !taken.includes(task))
    .map(({ id, title }) => ({ ...range, kind: 'task', label: id, detail: title, text: id }));
}

function valuesAt(
  board: Board,
  kind: string,
  text: string,
  cursor: Cursor,
  offset: number,
  names: RecordNames,
): Suggestion[] {
  const { path, start, end } = cursor;
  const key = keyName(kind, path.at(-1) ?? '');
  const isField = holdsTaskFields(kind) && path.length === 1;
  // Without a space after the colon it is not YAML.
  const gap = text[start - 1] === ':' ? ' ' : '';
  const typed = text.slice(start, offset);
  if (isField && (key === 'dependson' || key === 'parent')) {
    const links = linksIn(text).filter(
      (link) => link.start !== start && (link.field === 'id' || fold(link.field ?? '') === key),
    );
    const taken = links.map(({ id }) => board.find(id));
    return tasksFor(board, typed, { start, end }, taken).map((task) => ({ ...task, text: gap + task.text }));
  }
  const choices =
    (isField ? taskChoices(board, key, names) : key === 'agent' ? names(key) : undefined) ??
    formsOf(schemaAt(kind, path))
      .flatMap((form) => form.enum ?? (form.type === 'boolean' ? [true, false] : []))
      .map((value) => ({ label: String(value) }));
  const isQuoted = /["']/.test(text[start - 1] ?? '');
  const seen = new Set(text.slice(lineStart(text, start), start).split(/[:[]/).at(-1)?.split(',').map(fold));
  const person = key === 'assignees' && isField ? new Conventions(board).personPrefix() : '';
  return choices
    .filter(({ label }) => seen.size < seen.add(fold(label)).size)
    .map((choice) => {
      const value = person + choice.label;
      const yaml = isQuoted || /^(true|false)$/.test(value) ? value : formatScalar(value, { bare: true, inFlow: true });
      return { ...choice, kind: 'value', start, end, text: gap + yaml };
    });
}

function keysAt(board: Board, kind: string, text: string, { path, keysBeside, start, end }: Cursor): Suggestion[] {
  const present = new Set(keysBeside.map((key) => keyName(kind, key)));
  const { keyFor } = new Conventions(board);
  return keysOf(schemaAt(kind, path))
    .filter(([key]) => !present.has(fold(key)))
    .map(([key, { description, type }]) => {
      const label = kind === 'tasks' ? keyFor(key as Field) : key;
      const rest = text[end] === ':' ? '' : type === 'object' ? ':' : ': ';
      return { kind: 'key', label, detail: description, start, end, text: label + rest };
    });
}

/** After the board's own prefix, such as `TASK-`, in any text. */
export function completeMention(board: Board, text: string, offset: number): Suggestion[] {
  const before = text.slice(Math.max(lineStart(text, offset), offset - 100), offset);
  const [typed, prefix, rest = ''] = /(?<![\w-])([a-z]{1,16})-(\w*)$/i.exec(before) ?? [];
  if (!typed || parseId(`${prefix}-1`)?.prefix !== board.idSeries) return [];
  // In lower case it is more often the start of a word such as `task-list`.
  const [sample] = pickTasks(board, '', 1);
  if (!sample?.id.startsWith(`${prefix}-`) && !/^\d/.test(rest)) return [];
  const digits = /^\d*/.exec(text.slice(offset, lineEnd(text, offset)))?.[0] ?? '';
  return tasksFor(board, /^\d/.test(rest) ? typed : rest, {
    start: offset - typed.length,
    end: offset + digits.length,
  });
}

/** For a file of the board. `kind` is as in `jsonSchemaOf`. */
export function complete(board: Board, kind: string, text: string, offset: number, names: RecordNames): Suggestion[] {
  const cursor = cursorAt(kind, text, offset);
  if (!cursor) return completeMention(board, text, offset);
  const keys = cursor.place === 'value' ? [] : keysAt(board, kind, text, cursor);
  const found = [...keys, ...(cursor.path.length > 0 ? valuesAt(board, kind, text, cursor, offset, names) : [])];
  return found.length > 0 || cursor.path.join() === 'id' ? found : completeMention(board, text, offset);
}

/** What the key at an offset is for. */
export function describeKey(kind: string, text: string, offset: number): (Range & { text: string }) | undefined {
  const cursor = cursorAt(kind, text, offset);
  if (!cursor || cursor.place === 'value' || text[cursor.end] !== ':') return undefined;
  const { description } = schemaAt(kind, [...cursor.path, text.slice(cursor.start, cursor.end)]);
  return description ? { start: cursor.start, end: cursor.end, text: description } : undefined;
}
