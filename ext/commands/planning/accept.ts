import * as z from 'zod/mini';
import type { Board } from '../../model/board';
import { BoardError } from '../../model/errors';
import { findPath, formatPath } from '../../model/graph';
import type { Planning } from '../../model/planning/planning';
import { type Proposal, readProposal } from '../../model/planning/proposal';
import type { Task } from '../../model/task';
import type { Committed } from '../../store/markdown-state-manager';
import { readPlanning } from '../../store/planning';
import type { Transaction } from '../../store/transaction';
import { type Context, change, defineCommand, described } from '../command';
import { createTasks, type Draft } from '../create-tasks';
import { readable } from './groups';
import { addPlan } from './plans';

export interface Accepted {
  /** The plan's id, where the tasks are in one. */
  id: string | null;
  tasks: Task[];
}

export const proposalField = described(
  z.union([z.record(z.string(), z.unknown()), z.array(z.unknown())]) as z.ZodMiniType<unknown, object>,
  '{title?, goal?, tasks: [{id, title, description, priority, storyPoints, acceptanceCriteria, dependsOn}]}. "dependsOn" names new tasks or those on the board',
);

export const checkedProposal = (value: unknown, board: Board): Proposal =>
  readProposal(value, (ref) => board.find(ref)?.id);

/** The parts take the task's place: its sprint, labels and blockers, and its points if they have their own. */
function asPartsOf(transaction: Transaction, { sprints }: Planning, parent: Task, drafts: Draft[]): Draft[] {
  const { board } = transaction;
  for (const ref of drafts.flatMap(({ dependsOn = [] }) => dependsOn)) {
    const target = board.find(ref);
    const way = target && findPath(target, parent, (task) => board.dependenciesOf(task));
    if (way)
      throw new BoardError(
        'cycle',
        `A part of ${parent.id} cannot wait for ${formatPath(way)}: that would make a cycle.`,
      );
  }
  if (drafts.some(({ points }) => points !== null)) transaction.edit(parent, { set: { points: null } });
  const refs = new Set(drafts.map(({ ref }) => ref));
  return drafts.map(({ label = [], dependsOn = [], ...draft }) => ({
    ...draft,
    parent: parent.path,
    priority: draft.priority ?? parent.priority,
    plan: draft.plan ?? parent.plan,
    sprint: sprints.named(parent.sprint)?.status === 'completed' ? null : parent.sprint,
    workspace: parent.workspace,
    label: [...parent.labels, ...label],
    dependsOn: dependsOn.some((ref) => refs.has(ref)) ? dependsOn : [...parent.blockedBy, ...dependsOn],
  }));
}

/** All of it or none. */
export async function writeProposal(
  value: unknown,
  context: Context,
): Promise<Accepted & Pick<Committed<unknown>, 'changes'>> {
  const { location } = context.store;
  const { result, tasksAt, changes } = await change(context, 'accept plan', async (transaction) => {
    const { board } = transaction;
    const planning = readPlanning(location, board);
    const { title, goal, planId, parent, tasks } = checkedProposal(value, board);
    const id = planId
      ? readable(planning.plans.resolve(planId)).id
      : title && !parent
        ? addPlan(transaction, planning, title, goal)
        : null;
    const drafts = tasks.map(
      (task): Draft => ({
        ref: task.id,
        title: task.title,
        description: task.description || undefined,
        priority: task.priority,
        points: task.storyPoints,
        criterion: task.acceptanceCriteria,
        dependsOn: task.dependsOn,
        label: task.labels,
        assignee: task.assignees,
        plan: id,
      }),
    );
    const placed = parent ? asPartsOf(transaction, planning, board.resolve(parent), drafts) : drafts;
    return { id, created: await createTasks(transaction, location, placed) };
  });
  return { id: result.id, tasks: tasksAt(result.created.map(({ path }) => path)), changes };
}

export const acceptPlan = defineCommand({
  summary: 'Write a proposal to the board, all of it or none. With no title it makes tasks and no plan',
  effect: 'write',
  input: { proposal: proposalField },
  async run({ proposal }, context): Promise<Accepted> {
    const { id, tasks } = await writeProposal(proposal, context);
    return { id, tasks };
  },
});
