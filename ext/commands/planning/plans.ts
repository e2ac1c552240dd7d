import * as z from 'zod/mini';
import { BoardError } from '../../model/errors';
import { criticalPath } from '../../model/planning/dependencies';
import { blankPlan, type Plan } from '../../model/planning/plan';
import type { Planning, PlanningRecords } from '../../model/planning/planning';
import type { Task } from '../../model/task';
import { readPlanningRecords } from '../../store/planning';
import type { Transaction } from '../../store/transaction';
import { type Context, defineCommand, described, optional, taskRefs } from '../command';
import {
  assignTasks,
  changePlanning,
  checkedGoal,
  createGroup,
  deleteGroup,
  editGroup,
  goalField,
  listCommand,
  loadPlanning,
  planRef,
  readable,
  type WithProgress,
  withProgress,
} from './groups';

export type PlanSummary = WithProgress<Plan>;

export interface PlanDetail extends PlanSummary {
  tasks: Task[];
  criticalPath: string[];
}

const title = described(z.string(), 'What the plan is called');

async function planDetail(context: Context, ref: string | undefined): Promise<PlanDetail> {
  const { board, planning } = await loadPlanning(context);
  const plan = planning.plans.resolve(ref);
  const tasks = board.sort(planning.tasksOf(plan));
  const path = criticalPath(tasks.filter((task) => planning.isOpen(task)));
  return { ...withProgress(planning, plan), tasks, criticalPath: path.map(({ id }) => id) };
}

/** Gives the new plan's id. */
export const addPlan = (
  transaction: Transaction,
  { plans }: Planning,
  name: string,
  goal: string | undefined,
): string => createGroup(transaction, plans, blankPlan(), { name, goal: checkedGoal(goal) });

export const planningRecords = defineCommand({
  summary: 'Every sprint and plan as its file has it',
  effect: 'read',
  input: {},
  run: async (_, { store }): Promise<PlanningRecords> => readPlanningRecords(store.location),
});

export const listPlans = listCommand('plan', 'List the plans with their progress', ({ plans }) => plans);

export const getPlan = defineCommand({
  summary: 'Show a plan with its tasks, progress and critical path',
  effect: 'read',
  input: { planId: optional(z.string(), "A plan's id or title (default: the newest with work left)") },
  cli: { positional: ['planId'], examples: ['plan show', 'plan show user-login'] },
  run: ({ planId }, context): Promise<PlanDetail> => planDetail(context, planId),
});

export const createPlan = defineCommand({
  summary: 'Create a plan',
  effect: 'write',
  input: { title, goal: goalField, planId: optional(z.string(), 'Its id (default: made from the title)') },
  cli: { positional: ['title'], examples: ['plan create "User login" --goal "People can sign in safely"'] },
  async run({ title: name, goal, planId }, context): Promise<PlanDetail> {
    const id = await changePlanning(context, 'create plan', (transaction, planning) => {
      if (planId === undefined) return addPlan(transaction, planning, name, goal);
      if (planning.plans.named(planId)) throw new BoardError('invalid', `There is already a plan ${planId}.`);
      if (planning.plans.newId(planId) !== planId.toLowerCase())
        throw new BoardError('invalid', `"${planId}" cannot be a plan's id. Try "${planning.plans.newId(planId)}".`);
      return createGroup(transaction, planning.plans, blankPlan(), { name, goal: checkedGoal(goal) }, planId);
    });
    return planDetail(context, id);
  },
});

export const editPlan = defineCommand({
  summary: "Change a plan's title or goal",
  effect: 'write',
  input: { planId: planRef, title: optional(z.string(), 'What the plan is called'), goal: goalField },
  cli: { positional: ['planId'], examples: ['plan edit user-login --goal "Passkeys too"'] },
  async run({ planId, title: name, goal }, context): Promise<PlanDetail> {
    const id = await changePlanning(context, 'edit plan', (transaction, { plans }) => {
      const plan = readable(plans.resolve(planId));
      editGroup(transaction, plans, plan, { name, goal: checkedGoal(goal) });
      return plan.id;
    });
    return planDetail(context, id);
  },
});

export const addTaskToPlan = defineCommand({
  summary: 'Put tasks in a plan',
  effect: 'write',
  input: { planId: planRef, taskId: taskRefs() },
  cli: { positional: ['planId', 'taskId'], examples: ['plan add user-login 1 2'] },
  run: ({ planId, taskId }, context) =>
    assignTasks(context, 'plan', 'plan', taskId, ({ plans }) => readable(plans.resolve(planId)).id),
});

export const deletePlan = defineCommand({
  summary: "Delete a plan's file. Its tasks stay on the board",
  effect: 'write',
  input: { planId: planRef },
  cli: { positional: ['planId'], examples: ['plan delete user-login'] },
  run: ({ planId }, context) =>
    changePlanning(context, 'delete plan', (transaction, { plans }) =>
      deleteGroup(transaction, plans, plans.resolve(planId)),
    ),
});
