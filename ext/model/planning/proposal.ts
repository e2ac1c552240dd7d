import { BoardError } from '../errors';
import { findCycles } from '../graph';
import { oneLine } from '../lines';
import { readPoints } from '../task-read';
import { PRIORITIES, type Priority, priorityOf } from '../vocabulary';
import { fold } from '../words';

export interface ProposedTask {
  /** `new-1` and so on. */
  id: string;
  title: string;
  description: string;
  priority: Priority | null;
  storyPoints: number | null;
  acceptanceCriteria: string[];
  /** Ids in the proposal or on the board. */
  dependsOn: string[];
  labels: string[];
  assignees: string[];
}

/** Tasks that are not written until somebody accepts them. */
export interface Proposal {
  /** Of a new plan. With neither this nor `planId`, only tasks are made. */
  title?: string;
  goal?: string;
  /** A plan that exists. */
  planId?: string;
  /** The task that these are the parts of. */
  parent?: string;
  tasks: ProposedTask[];
  /** What was left out or mended, for the person who reviews it. */
  notes?: string[];
}

const MOST_PROPOSED = 1000;
const OWN_ID = /^new-\d+$/;

type Loose = Record<string, unknown>;
const isObject = (value: unknown): value is Loose =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The value of the first of these keys that is there, however it is spelt. */
function pick(source: unknown, ...names: string[]): unknown {
  const entries = isObject(source) ? Object.entries(source) : [];
  return names.map((name) => entries.find(([key]) => fold(key) === name)?.[1]).find((value) => value != null);
}

function textOf(value: unknown): string {
  if (isObject(value)) return textOf(pick(value, 'text', 'id', 'title', 'name', 'description'));
  return Array.isArray(value) ? value.map(textOf).join('\n') : String(value ?? '').trim();
}

const listOf = (value: unknown, separator: RegExp): string[] =>
  (Array.isArray(value) ? value.map(textOf) : textOf(value).split(separator))
    .map(oneLine)
    .filter((item) => !/^(none|null|n\/a|)$/i.test(item));

function readTask(source: unknown, index: number, faults: string[]): ProposedTask {
  const title = oneLine(textOf(isObject(source) ? pick(source, 'title', 'name', 'summary', 'task') : source));
  const fault = (text: string): null => {
    faults.push(`Task ${index + 1}: ${text}`);
    return null;
  };
  const [priority, points] = [pick(source, 'priority'), pick(source, 'storypoints', 'points', 'estimate')].map(textOf);
  if (!title) fault('it has no title.');
  return {
    id: textOf(pick(source, 'id', 'ref', 'key')),
    title,
    description: textOf(pick(source, 'description', 'details', 'body')),
    priority: priority
      ? (priorityOf(priority) ?? fault(`"${priority}" is not a priority. Use ${PRIORITIES.join(', ')}.`))
      : null,
    storyPoints: points ? (readPoints(points) ?? fault(`points must be a number from 0 up, not "${points}".`)) : null,
    acceptanceCriteria: listOf(pick(source, 'acceptancecriteria', 'criteria', 'acceptance'), /\n/).map((text) =>
      text.replace(/^[-*] +(?:\[[ x]\] +)?/, ''),
    ),
    dependsOn: listOf(pick(source, 'dependson', 'dependencies', 'blockedby'), /[,\n]/),
    labels: listOf(pick(source, 'labels', 'tags'), /,/),
    assignees: listOf(pick(source, 'assignees', 'assignee'), /,/),
  };
}

/** Gives every task an id of our own, and points each dependency at one of those or at the board. */
function link(tasks: ProposedTask[], idOnBoard: (ref: string) => string | undefined, faults: string[]): void {
  const given = new Map(tasks.filter(({ id }) => id).map((task) => [fold(task.id), task]));
  const titled = new Map(tasks.map((task) => [fold(task.title), task]));
  for (const task of tasks)
    if (task.id && given.get(fold(task.id)) !== task) faults.push(`Two tasks have the id "${task.id}".`);
  const first = tasks.some(({ dependsOn }) => dependsOn.includes('0')) ? 0 : 1;
  const ids = new Map(tasks.map((task, index) => [task, `new-${index + 1}`]));
  for (const [index, task] of tasks.entries()) {
    const targets = task.dependsOn.flatMap((ref) => {
      const place = given.size === 0 ? /^(?:new-|#)?(\d+)$/.exec(ref)?.[1] : undefined;
      const own =
        given.get(fold(ref)) ?? titled.get(fold(ref)) ?? given.get(`new${ref}`) ?? tasks[Number(place) - first];
      const id = own ? ids.get(own) : idOnBoard(ref);
      // One of our own ids that names nothing is a task that was trimmed away.
      if (!id && !OWN_ID.test(ref))
        faults.push(`Task ${index + 1}: it depends on "${ref}", which is neither in the proposal nor on the board.`);
      return id ?? [];
    });
    task.dependsOn = [...new Set(targets)];
  }
  for (const [task, id] of ids) task.id = id;
}

/** Checks a proposal from a person, a script or a model, in any usual spelling. A refusal names every fault. */
export function readProposal(value: unknown, idOnBoard: (ref: string) => string | undefined): Proposal {
  const source = [pick(value, 'proposal'), pick(value, 'plan')].find((inner) => pick(inner, 'tasks')) ?? value;
  const list = Array.isArray(source) ? source : pick(source, 'tasks', 'subtasks', 'stories');
  if (!Array.isArray(list) || list.length === 0)
    throw new BoardError('invalid', 'A proposal is an object with a list of "tasks", and at least one in it.');
  if (list.length > MOST_PROPOSED)
    throw new BoardError('invalid', `A proposal can have ${MOST_PROPOSED} tasks at most.`);

  const faults: string[] = [];
  const tasks = list.map((task, index) => readTask(task, index, faults));
  link(tasks, idOnBoard, faults);
  if (faults.length > 0) throw new BoardError('invalid', faults.slice(0, 20).join('\n'));
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const [cycle] = findCycles(tasks, ({ dependsOn }) => dependsOn.flatMap((id) => byId.get(id) ?? []));
  if (cycle)
    throw new BoardError('cycle', `The tasks make a cycle: ${cycle.map(({ title }) => `"${title}"`).join(' → ')}.`);

  const text = (...names: string[]): string | undefined =>
    textOf(pick(source, ...names) ?? pick(pick(source, 'plan'), ...names)) || undefined;
  return { title: text('title', 'name'), goal: text('goal'), planId: text('planid'), parent: text('parent'), tasks };
}

/** Takes a task out. What waited for it waits for `instead`, or else for what it waited for. */
export function withoutTask(proposal: Proposal, gone: ProposedTask, instead = gone.dependsOn): Proposal {
  const relink = (task: ProposedTask): ProposedTask => ({
    ...task,
    dependsOn: [...new Set(task.dependsOn.flatMap((id) => (id === gone.id ? instead : id)))],
  });
  return { ...proposal, tasks: proposal.tasks.filter(({ id }) => id !== gone.id).map(relink) };
}
