import * as z from 'zod/mini';
import type { Board } from '../model/board';
import { parentEdges } from '../model/board-problems';
import { uniqueBy } from '../model/collections';
import { readDate } from '../model/dates';
import { BoardError } from '../model/errors';
import { type Edges, findPath, formatPath } from '../model/graph';
import { idKey } from '../model/ids';
import { LIMITS } from '../model/limits';
import { oneLine } from '../model/lines';
import { labelName, personName, type Task } from '../model/task';
import { readPoints } from '../model/task-read';
import type { TaskEdit } from '../model/task-write';
import { PRIORITIES, priorityOf } from '../model/vocabulary';
import { didYouMean, fold } from '../model/words';
import type { ListEdit } from '../model/yaml/splice';
import type { Transaction } from '../store/transaction';
import { optional } from './command';

const texts = z.array(z.string());
const clearable = z.nullable(z.string());

/** What `add` and `edit` both take. Empty text or null clears a field. */
export const TASK_FIELDS = {
  description: optional(z.string(), 'What and why, in Markdown'),
  stage: optional(z.string(), "A stage's id or name"),
  priority: optional(clearable, PRIORITIES.join(', ')),
  points: optional(z.nullable(z.union([z.string(), z.number()])), 'The estimate, from 0 up'),
  sprint: optional(clearable, 'The sprint that it is in'),
  due: optional(clearable, 'A date, such as 2027-03-01'),
  parent: optional(clearable, 'The task that this is a subtask of'),
  plan: optional(clearable, 'The plan that it is in'),
  workspace: optional(clearable, 'The repository that its branch and code go in'),
  assignee: optional(texts, 'Adds a person'),
  label: optional(texts, 'Adds a label'),
  dependsOn: optional(texts, 'Adds a task that must be finished first'),
  criterion: optional(texts, 'Adds an acceptance criterion'),
};

export interface TaskFields extends z.output<z.ZodMiniObject<typeof TASK_FIELDS>> {
  title?: string;
  removeAssignee?: string[];
  removeLabel?: string[];
  removeDependsOn?: string[];
}

export function singleLine(text: string, noun: string): string {
  const line = oneLine(text);
  if (line === '') throw new BoardError('invalid', `${noun} cannot be empty.`);
  return line;
}

function checkedTitle(text: string): string {
  if (text.length > LIMITS.titleCharacters)
    throw new BoardError(
      'invalid',
      `A title can have ${LIMITS.titleCharacters} characters at most. Put the rest in the description.`,
    );
  return singleLine(text, 'A title');
}

function checkedPoints(text: string): string {
  const points = readPoints(text);
  if (points === undefined) throw new BoardError('invalid', `Points must be a number from 0 up, not "${text}".`);
  return String(points);
}

export function checkedDate(text: string): string {
  const reading = readDate(text);
  if ('date' in reading) return reading.date;
  throw new BoardError('invalid', reading.message);
}

/** The id to write for a link from `task`, which is absent while it is being created. */
function checkedLink(board: Board, task: Task | undefined, ref: string, edges: Edges<Task>): string {
  const target = board.resolve(ref);
  const wayBack = task && findPath(target, task, edges);
  if (task && wayBack) throw new BoardError('cycle', `That would make a cycle: ${formatPath([task, ...wayBack])}.`);
  return target.id;
}

const splitNames = (values: string[] = []): string[] =>
  values
    .flatMap((value) => value.split(','))
    .map((name) => name.trim())
    .filter(Boolean);

function listEdit(
  present: readonly string[],
  add: string[],
  removed: string[] | undefined,
  keyOf: (item: string) => string,
): ListEdit | undefined {
  // A name typed by hand in quotes may hold a comma.
  const remove = [...(removed ?? []), ...splitNames(removed)];
  if (add.length + remove.length === 0) return undefined;
  const added = new Set(add.map(keyOf));
  const gone = new Set(remove.map(keyOf).filter((key) => !added.has(key)));
  const known = new Set(present.map(keyOf));
  return {
    map: (item) => (gone.has(keyOf(item)) ? undefined : item),
    add: uniqueBy(add, keyOf).filter((item) => !known.has(keyOf(item))),
  };
}

/** Checks what a person asked for and spells it the way the board does. The stage is `placeTasks`' part. */
export function toTaskEdit({ board, conventions }: Transaction, task: Task | undefined, fields: TaskFields): TaskEdit {
  const value = (
    input: string | number | null | undefined,
    check: (text: string) => string,
  ): string | null | undefined => {
    if (input === undefined) return undefined;
    const text = String(input ?? '').trim();
    return text === '' || text === 'none' ? null : check(text);
  };
  const spelledPriority = (text: string): string => {
    const priority = priorityOf(text);
    if (!priority)
      throw new BoardError(
        'invalid',
        `"${text}" is not a priority.${didYouMean(text, PRIORITIES)} Use ${PRIORITIES.join(', ')}.`,
      );
    return (priority === task?.priority && board.fileOf(task).priority) || conventions.priority(priority);
  };
  const name = (text: string): string => singleLine(text, 'A name');
  const people = splitNames(fields.assignee).map((person) => conventions.personPrefix() + personName(name(person)));
  const dependencyKey = (id: string): string => idKey(board.find(id)?.id ?? id);
  const known = new Set(task?.dependsOn.map(dependencyKey));
  const dependencies = splitNames(fields.dependsOn).map((ref) =>
    known.has(dependencyKey(ref)) ? ref : checkedLink(board, task, ref, (from) => board.dependenciesOf(from)),
  );

  return {
    set: {
      title: fields.title === undefined ? undefined : checkedTitle(fields.title),
      priority: value(fields.priority, spelledPriority),
      points: value(fields.points, checkedPoints),
      due: value(fields.due, checkedDate),
      parent: value(fields.parent, (ref) => checkedLink(board, task, ref, parentEdges(board))),
      sprint: value(fields.sprint, name),
      plan: value(fields.plan, name),
      workspace: value(fields.workspace, name),
    },
    lists: {
      assignees: listEdit(task?.assignees ?? [], people, fields.removeAssignee, (item) => fold(personName(item))),
      labels: listEdit(
        task?.labels ?? [],
        splitNames(fields.label).map((label) => labelName(name(label))),
        fields.removeLabel,
        (item) => fold(labelName(item)),
      ),
      dependsOn: listEdit(task?.dependsOn ?? [], dependencies, fields.removeDependsOn, dependencyKey),
    },
    description: fields.description,
    criteria: fields.criterion && {
      add: fields.criterion.map((text) => ({ text: singleLine(text, 'A criterion'), done: false })),
    },
  };
}
