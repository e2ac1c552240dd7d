import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import * as z from 'zod/mini';
import { Workspace } from '../../ai/workspace';
import { fenced } from '../../model/agents/conversation';
import { BoardError } from '../../model/errors';
import type { Proposal } from '../../model/planning/proposal';
import type { Task } from '../../model/task';
import { requireAgent } from '../../store/agents';
import { realPath } from '../../store/location';
import { chooseModel, MODEL_FIELDS, type Wanted } from '../agents/choose-model';
import { type Context, defineCommand, optional, taskRef } from '../command';
import type { Accepted } from './accept';
import { accept, branchField } from './accept-on-branch';
import { loadPlanning } from './groups';
import { askForProposal, planRequest } from './plan-request';

export type ProposalRequest = Parameters<typeof autoPlan.run | typeof splitTask.run>[0];

async function propose(
  context: Context,
  { backend, model }: Wanted,
  request: string,
  parent?: Task,
): Promise<Proposal> {
  const { system, pieces } = await planRequest(context, request);
  const choice = await chooseModel(context, { backend, model, agent: requireAgent(context.store, 'planner') });
  const content = [...pieces.map(({ text }) => text), request].join('\n\n');
  return askForProposal(context, choice, system, [{ role: 'user', content }], parent);
}

/** What a person types on the command line may be anywhere. Any other path is from the project's root, and stays in it. */
async function readSpec({ store, isCommandLine }: Context, spec: string): Promise<string> {
  const folders = [...(isCommandLine ? [''] : []), store.location.projectRoot];
  const file = folders.map((folder) => realPath(resolve(folder, spec))).find(existsSync);
  if (!file) throw new BoardError('not-found', `There is no file ${spec}.`);
  const workspace = isCommandLine
    ? new Workspace(dirname(file), [basename(file)])
    : new Workspace(store.location.projectRoot);
  return `The spec, ${spec}:\n${fenced((await workspace.read(file)).replace(/^\ufeff/, ''))}`;
}

export const autoPlan = defineCommand({
  summary: 'Have a model turn a requirement or a spec into a proposal of tasks. It writes nothing',
  effect: 'execute',
  isLong: true,
  input: {
    requirement: optional(z.string(), 'What is needed, in your own words'),
    spec: optional(z.string(), 'A file that says what is needed'),
    planId: optional(z.string(), 'A plan to add the tasks to (default: a new one)'),
    ...MODEL_FIELDS,
  },
  async run({ requirement = '', spec, planId, ...wanted }, context): Promise<Proposal> {
    if (!requirement.trim() && !spec) throw new BoardError('usage', 'Give a requirement, or a file as "spec".');
    const plan = planId === undefined ? undefined : (await loadPlanning(context)).planning.plans.resolve(planId);
    const parts = [
      plan && `The tasks are for the plan "${plan.title}". ${plan.goal}`,
      spec && (await readSpec(context, spec)),
      requirement.trim() ? `Plan this requirement:\n${requirement}` : 'Plan what the spec asks for.',
    ];
    const { title, goal, ...proposal } = await propose(context, wanted, parts.filter(Boolean).join('\n\n'));
    return plan ? { planId: plan.id, ...proposal } : { title, goal, ...proposal };
  },
});

export const splitTask = defineCommand({
  summary: 'Have a model split a large task into a proposal of subtasks. It writes nothing',
  effect: 'execute',
  isLong: true,
  input: { taskId: taskRef(), ...MODEL_FIELDS },
  async run({ taskId, ...wanted }, context): Promise<Proposal> {
    const { board, planning } = await loadPlanning(context);
    const task = board.resolve(taskId);
    if (!planning.isOpen(task))
      throw new BoardError('invalid', `${task.id} is finished or archived, so there is nothing to split.`);
    const request = `Split ${task.id} into two to eight smaller tasks that together meet all its criteria. None of them depends on ${task.id} itself. Its file:`;
    return propose(
      context,
      wanted,
      `${request}\n${fenced(context.store.readFile(task.path)?.text ?? task.title)}`,
      task,
    );
  },
});

const ACCEPT_FIELDS = { accept: optional(z.boolean(), 'Write the proposal to the board at once'), branch: branchField };

const decide = (
  proposal: Proposal,
  isAccepted: boolean | undefined,
  branch: boolean | undefined,
  context: Context,
): Promise<Accepted> | Proposal => (isAccepted || branch ? accept(proposal, branch, context) : proposal);

export const planAndAccept = defineCommand({
  ...autoPlan,
  summary: 'Have a model turn a requirement or a spec into tasks. Nothing is written until you accept them',
  input: { ...autoPlan.input, ...ACCEPT_FIELDS },
  cli: {
    positional: ['requirement'],
    examples: ['plan auto "People can reset their password" --json', 'plan auto --spec docs/login.md --accept'],
  },
  run: async ({ accept: isAccepted, branch, ...input }, context): Promise<Proposal | Accepted> =>
    decide(await autoPlan.run(input, context), isAccepted, branch, context),
});

export const splitAndAccept = defineCommand({
  ...splitTask,
  summary: 'Have a model split a large task into subtasks. Nothing is written until you accept them',
  input: { ...splitTask.input, ...ACCEPT_FIELDS },
  cli: { positional: ['taskId'], examples: ['plan split TASK-1', 'plan split TASK-1 --accept'] },
  run: async ({ accept: isAccepted, branch, ...input }, context): Promise<Proposal | Accepted> =>
    decide(await splitTask.run(input, context), isAccepted, branch, context),
});
