import * as z from 'zod/mini';
import type { Board } from '../../model/board';
import { BoardError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { setFields } from '../../model/planning/fields';
import type { Group, GroupField, Groups } from '../../model/planning/groups';
import type { GroupProgress, Planning } from '../../model/planning/planning';
import type { Sprint } from '../../model/planning/sprint';
import type { Values } from '../../model/record-write';
import type { Task } from '../../model/task';
import { readPlanning } from '../../store/planning';
import type { Transaction } from '../../store/transaction';
import { type Command, type Context, change, changeTasks, defineCommand, described, optional } from '../command';
import { singleLine } from '../task-fields';

export const sprintRef = described(z.string(), "A sprint's id or name");
export const planRef = described(z.string(), "A plan's id or title");
export const activeSprintRef = optional(z.string(), "A sprint's id or name (default: the active one)");
export const latestSprintRef = optional(
  z.string(),
  "A sprint's id or name (default: the active or last completed one)",
);
export const goalField = optional(z.string(), 'What it is to achieve');

export async function loadPlanning({ store }: Context): Promise<{ board: Board; planning: Planning }> {
  const board = await store.read();
  return { board, planning: readPlanning(store.location, board) };
}

export type WithProgress<T extends Group> = T & { progress: GroupProgress };

export const withProgress = <T extends Group>(planning: Planning, group: T): WithProgress<T> => ({
  ...group,
  progress: planning.progressOf(group),
});

/** The command that lists the plans, or the sprints. */
export const listCommand = <T extends Group>(
  field: GroupField,
  summary: string,
  groupsOf: (planning: Planning) => Groups<T>,
): Command<Record<never, never>, WithProgress<T>[]> =>
  defineCommand({
    summary,
    effect: 'read',
    input: {},
    cli: { examples: [`${field} list`] },
    async run(_, context) {
      const { planning } = await loadPlanning(context);
      return groupsOf(planning).all.map((group) => withProgress(planning, group));
    },
  });

/** One step to undo, with the plans and sprints as they are under the lock. */
export async function changePlanning<T>(
  context: Context,
  label: string,
  work: (transaction: Transaction, planning: Planning) => T | Promise<T>,
): Promise<T> {
  const withPlanning = (transaction: Transaction): T | Promise<T> =>
    work(transaction, readPlanning(context.store.location, transaction.board));
  return (await change(context, label, withPlanning)).result;
}

/** For a change that turns on what the record says. */
export function readable<T extends Group>(group: T): T {
  const [problem] = group.problems;
  if (group.unreadable) throw new BoardError('unreadable', `${group.path}:${problem?.line}: ${problem?.message}`);
  return group;
}

export function uncompleted(sprint: Sprint): Sprint {
  if (readable(sprint).status !== 'completed') return sprint;
  throw new BoardError(
    'invalid',
    `${sprint.name} is already completed${sprint.completed ? ` (${sprint.completed})` : ''}.`,
  );
}

export function latestSprint(planning: Planning, ref: string | undefined): Sprint {
  const sprint = ref === undefined ? planning.latestSprint : planning.sprints.resolve(ref);
  if (sprint) return readable(sprint);
  throw new BoardError('not-found', 'No sprint has started yet. Start one with "agent-board sprint start".');
}

function checkedName(text: string): string {
  if (text.length <= LIMITS.titleCharacters) return singleLine(text, 'A name');
  throw new BoardError('invalid', `A name can have ${LIMITS.titleCharacters} characters at most.`);
}

/** Empty text clears it. */
export const checkedGoal = (goal: string | undefined): string | null | undefined =>
  goal === undefined ? undefined : goal.trim() || null;

/** Writes the file of a new plan or sprint, and gives its id. */
export function createGroup<T extends Group>(
  transaction: Transaction,
  groups: Groups<T>,
  blank: string,
  values: Values & { name: string },
  id = groups.newId(values.name),
): string {
  const name = checkedName(values.name);
  transaction.create(`${groups.field}s/${id}.md`, blank, (text) =>
    setFields(text, { ...values, name, order: groups.nextOrder }),
  );
  return id;
}

export function assign(transaction: Transaction, field: GroupField, tasks: Iterable<Task>, id: string | null): void {
  for (const task of tasks) transaction.edit(task, { set: { [field]: id } });
}

/** One step that puts tasks in the plan or sprint whose id `choose` gives, or in none. */
export const assignTasks = (
  context: Context,
  label: string,
  field: GroupField,
  refs: Parameters<typeof changeTasks>[2],
  choose: (planning: Planning, tasks: Task[]) => string | null,
): ReturnType<typeof changeTasks> =>
  changeTasks(context, label, refs, (transaction, tasks) => {
    assign(transaction, field, tasks, choose(readPlanning(context.store.location, transaction.board), tasks));
    return undefined;
  });

/** Tasks that name it by its old name get its id, so that they stay in it. */
export function editGroup<T extends Group>(
  transaction: Transaction,
  groups: Groups<T>,
  group: T,
  { name, ...values }: Values & { name: string | undefined },
): void {
  const { field } = groups;
  transaction.rewrite(group.path, (text) =>
    setFields(text, { ...values, name: name === undefined ? name : checkedName(name) }),
  );
  if (name === undefined || name === group.name) return;
  const byName = transaction.board.tasks.filter(
    (task) => groups.named(task[field]) === group && task[field] !== group.id,
  );
  assign(transaction, field, byName, group.id);
}

/** Its tasks stay on the board. */
export function deleteGroup<T extends Group>(transaction: Transaction, groups: Groups<T>, group: T): { id: string } {
  const members = transaction.board.tasks.filter((task) => groups.named(task[groups.field]) === group);
  assign(transaction, groups.field, members, null);
  transaction.write(group.path, undefined);
  return { id: group.id };
}

type GroupFields = Partial<Record<GroupField, string | null>>;

/** Where a board has files for its sprints or plans, a task may name only those, or what other tasks name. */
export async function withKnownGroups<Fields extends GroupFields>(fields: Fields, context: Context): Promise<Fields> {
  const { board, planning } = await loadPlanning(context);
  const checked = <T extends Group>(groups: Groups<T>, check: (group: T) => T): string | null | undefined => {
    const ref = fields[groups.field];
    if (!ref?.trim() || ref === 'none') return ref;
    const isFreeText =
      ref !== 'current' &&
      !groups.find(ref) &&
      (groups.all.length === 0 || board.tasks.some((task) => task[groups.field] === ref));
    return isFreeText ? ref : check(groups.resolve(ref)).id;
  };
  return { ...fields, sprint: checked(planning.sprints, uncompleted), plan: checked(planning.plans, readable) };
}
