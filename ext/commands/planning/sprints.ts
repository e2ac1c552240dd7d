import * as z from 'zod/mini';
import { today } from '../../model/dates';
import { BoardError } from '../../model/errors';
import { withNumber } from '../../model/ids';
import { setFields } from '../../model/planning/fields';
import { type Planning, totalPoints } from '../../model/planning/planning';
import { blankSprint, DEFAULT_DAYS, MOST_DAYS, type Sprint } from '../../model/planning/sprint';
import type { Values } from '../../model/record-write';
import type { Task } from '../../model/task';
import type { Transaction } from '../../store/transaction';
import { type Context, defineCommand, optional, taskRefs } from '../command';
import { checkedDate } from '../task-fields';
import {
  assign,
  assignTasks,
  changePlanning,
  checkedGoal,
  createGroup,
  deleteGroup,
  editGroup,
  goalField,
  latestSprintRef,
  listCommand,
  loadPlanning,
  sprintRef,
  uncompleted,
  type WithProgress,
  withProgress,
} from './groups';

export type SprintSummary = WithProgress<Sprint>;

export interface SprintDetail extends SprintSummary {
  tasks: Task[];
  /** The mean of the last three completed sprints. */
  recentVelocity: number | null;
  /** Tasks that wait for unfinished ones outside the sprint. */
  blockedFromOutside: { id: string; blockers: string[] }[];
}

const durationDays = optional(z.number(), `Its length in days (default: ${DEFAULT_DAYS})`);

export async function sprintDetail(context: Context, ref: string | undefined): Promise<SprintDetail> {
  const { board, planning } = await loadPlanning(context);
  const { sprints } = planning;
  const sprint = (ref === undefined && (planning.latestSprint ?? sprints.all[0])) || sprints.resolve(ref);
  return {
    ...withProgress(planning, sprint),
    tasks: board.sort(planning.tasksOf(sprint)),
    recentVelocity: planning.recentVelocity,
    blockedFromOutside: [...planning.blockersOutside(sprint)].map(([path, blockers]) => ({
      id: board.at(path)?.id ?? path,
      blockers,
    })),
  };
}

function checkedDays(days: number | undefined): number | undefined {
  if (days === undefined || (Number.isInteger(days) && days >= 1 && days <= MOST_DAYS)) return days;
  throw new BoardError('invalid', `A sprint lasts from 1 to ${MOST_DAYS} whole days, not ${days}.`);
}

/** `Sprint 7` is followed by `Sprint 8`. */
function nextName({ sprints }: Planning): string {
  const last = sprints.all.findLast(({ name }) => /\d$/.test(name))?.name ?? `Sprint ${sprints.all.length}`;
  let number = (Number(/(\d+)[\d.]*$/.exec(last)?.[1]) % 1e9) + 1;
  for (let tries = sprints.all.length; tries > 0 && sprints.named(withNumber(last, number)); tries--) number++;
  return withNumber(last, number);
}

/** Gives the new sprint's id. */
export const addSprint = (
  transaction: Transaction,
  planning: Planning,
  name: string | undefined,
  values: Values,
): string =>
  createGroup(transaction, planning.sprints, blankSprint(), {
    status: 'planned',
    ...values,
    name: name ?? nextName(planning),
  });

/** What starting writes. One sprint is active at a time. */
function startValues({ sprints }: Planning, tasks: readonly Task[]): Values {
  const { current } = sprints;
  if (current)
    throw new BoardError(
      'invalid',
      `${current.name} is active, and only one sprint can be. Complete it first, with "agent-board sprint complete".`,
    );
  return { status: 'active', start: today(), committed: totalPoints(tasks) };
}

function joining(tasks: Task[]): Task[] {
  const archived = tasks.find((task) => task.archived);
  if (archived) throw new BoardError('invalid', `${archived.id} is in the archive. Restore it first.`);
  return tasks;
}

export const listSprints = listCommand('sprint', 'List the sprints, oldest first', ({ sprints }) => sprints);

export const getSprint = defineCommand({
  summary: 'Show a sprint with its tasks, and its points against recent velocity',
  effect: 'read',
  input: { sprintId: latestSprintRef },
  cli: { positional: ['sprintId'], examples: ['sprint show', 'sprint show sprint-1'] },
  run: ({ sprintId }, context): Promise<SprintDetail> => sprintDetail(context, sprintId),
});

export const createSprint = defineCommand({
  summary: 'Create a sprint. It can be filled and started in the same step',
  effect: 'write',
  input: {
    name: optional(z.string(), 'What it is called (default: the next number)'),
    goal: goalField,
    durationDays,
    tasks: optional(z.array(z.string()), 'Tasks to put in it, by id'),
    start: optional(z.boolean(), 'Start it today'),
  },
  cli: {
    positional: ['name'],
    examples: ['sprint create', 'sprint create "Sprint 2" --goal "Login works" --duration-days 7 --tasks 1,2 --start'],
  },
  async run({ name, goal, durationDays: days, tasks: refs = [], start }, context): Promise<SprintDetail> {
    const id = await changePlanning(context, 'create sprint', (transaction, planning) => {
      const named = refs.flatMap((ref) => ref.split(',')).map((ref) => transaction.board.resolve(ref));
      const tasks = joining([...new Set(named)]);
      const created = addSprint(transaction, planning, name, {
        goal: checkedGoal(goal),
        durationDays: checkedDays(days) ?? DEFAULT_DAYS,
        ...(start && startValues(planning, tasks)),
      });
      assign(transaction, 'sprint', tasks, created);
      return created;
    });
    return sprintDetail(context, id);
  },
});

export const editSprint = defineCommand({
  summary: "Change a sprint's name, goal or dates",
  effect: 'write',
  input: {
    sprintId: sprintRef,
    name: optional(z.string(), 'What it is called'),
    goal: goalField,
    durationDays: optional(z.number(), 'Its length in days'),
    start: optional(z.string(), 'Its first day, such as 2027-03-01'),
  },
  cli: { positional: ['sprintId'], examples: ['sprint edit current --duration-days 10'] },
  async run({ sprintId, name, goal, durationDays: days, start }, context): Promise<SprintDetail> {
    const id = await changePlanning(context, 'edit sprint', (transaction, { sprints }) => {
      const sprint = sprints.resolve(sprintId);
      const dates = (days ?? start) !== undefined && {
        durationDays: checkedDays(days) ?? sprint.durationDays,
        start: start === undefined ? undefined : checkedDate(start),
        end: null,
      };
      if (dates) uncompleted(sprint);
      editGroup(transaction, sprints, sprint, { name, goal: checkedGoal(goal), ...dates });
      return sprint.id;
    });
    return sprintDetail(context, id);
  },
});

export const addTaskToSprint = defineCommand({
  summary: 'Put tasks in a sprint',
  effect: 'write',
  input: { sprintId: sprintRef, taskId: taskRefs() },
  cli: { positional: ['sprintId', 'taskId'], examples: ['sprint add sprint-1 1 2'] },
  run: ({ sprintId, taskId }, context) =>
    assignTasks(context, 'schedule', 'sprint', taskId, ({ sprints }, tasks) => {
      joining(tasks);
      return uncompleted(sprints.resolve(sprintId)).id;
    }),
});

export const removeTaskFromSprint = defineCommand({
  summary: 'Send tasks back to the backlog',
  effect: 'write',
  input: { taskId: taskRefs() },
  cli: { positional: ['taskId'], examples: ['sprint remove 2'] },
  run: ({ taskId }, context) => assignTasks(context, 'unschedule', 'sprint', taskId, () => null),
});

export const startSprint = defineCommand({
  summary: 'Start a sprint today',
  effect: 'write',
  input: { sprintId: optional(z.string(), "A sprint's id or name (default: the next planned one)") },
  cli: { positional: ['sprintId'], examples: ['sprint start', 'sprint start sprint-1'] },
  async run({ sprintId }, context): Promise<SprintDetail> {
    const id = await changePlanning(context, 'start sprint', (transaction, planning) => {
      const sprint = sprintId === undefined ? planning.nextSprint : planning.sprints.resolve(sprintId);
      if (!sprint)
        throw new BoardError('not-found', 'No sprint is planned. Create one with "agent-board sprint create".');
      if (uncompleted(sprint).status === 'active') throw new BoardError('invalid', `${sprint.name} is already active.`);
      const values = startValues(planning, planning.tasksOf(sprint));
      transaction.rewrite(sprint.path, (text) =>
        setFields(text, { ...values, durationDays: sprint.durationDays, end: null }),
      );
      return sprint.id;
    });
    return sprintDetail(context, id);
  },
});

export const deleteSprint = defineCommand({
  summary: 'Delete a sprint that is not completed. Its tasks return to the backlog',
  effect: 'write',
  input: { sprintId: sprintRef },
  cli: { positional: ['sprintId'], examples: ['sprint delete sprint-2'] },
  run: ({ sprintId }, context) =>
    changePlanning(context, 'delete sprint', (transaction, { sprints }) =>
      deleteGroup(transaction, sprints, uncompleted(sprints.resolve(sprintId))),
    ),
});
