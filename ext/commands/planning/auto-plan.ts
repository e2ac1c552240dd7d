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
import { chooseModel, MODEL_FIELDS } from '../agents/choose-model';
import { type Context, defineCommand, optional, taskRef } from '../command';
import { loadPlanning } from './groups';
import { askForProposal, planRequest } from './plan-request';

const REQUIREMENT_FIELDS = {
  requirement: optional(z.string(), 'What is needed, in your own words'),
  spec: optional(z.string(), 'A file that says what is needed'),
  planId: optional(z.string(), 'A plan to add the tasks to (default: a new one)'),
};

/** A requirement to plan, or a task to split. */
export type ProposalRequest = z.output<z.ZodMiniObject<typeof REQUIREMENT_FIELDS & typeof MODEL_FIELDS>> & {
  taskId?: string;
};

export interface PlannerPrompt {
  system: string;
  prompt: string;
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

async function prepare(
  { requirement = '', spec, planId, taskId }: ProposalRequest,
  context: Context,
): Promise<PlannerPrompt & { planId?: string; parent?: Task }> {
  if (!requirement.trim() && !spec && taskId === undefined)
    throw new BoardError('usage', 'Say what you need, or name a spec.');
  const { board, planning } = await loadPlanning(context);
  const plan = planId === undefined ? undefined : planning.plans.resolve(planId);
  const parent = taskId === undefined ? undefined : board.resolve(taskId);
  if (parent && !planning.isOpen(parent))
    throw new BoardError('invalid', `${parent.id} is finished or archived, so there is nothing to split.`);
  const parts = parent
    ? [
        `Split ${parent.id} into two to eight smaller tasks that together meet all its criteria. None of them depends on ${parent.id} itself. Its file:`,
        fenced(context.store.readFile(parent.path)?.text ?? parent.title),
      ]
    : [
        plan && `The tasks are for the plan "${plan.title}". ${plan.goal}`,
        spec && (await readSpec(context, spec)),
        requirement.trim() ? `Plan this requirement:\n${requirement}` : 'Plan what the spec asks for.',
      ];
  const request = parts.filter(Boolean).join('\n\n');
  const { system, pieces } = await planRequest(context, request);
  return { system, prompt: [...pieces.map(({ text }) => text), request].join('\n\n'), planId: plan?.id, parent };
}

export async function propose(request: ProposalRequest, context: Context): Promise<Proposal> {
  const { system, prompt, planId, parent } = await prepare(request, context);
  const { backend, model } = request;
  const choice = await chooseModel(context, { backend, model, agent: requireAgent(context.store, 'planner') });
  const proposal = await askForProposal(context, choice, system, [{ role: 'user', content: prompt }], parent);
  return planId ? { planId, tasks: proposal.tasks, notes: proposal.notes } : proposal;
}

export const autoPlan = defineCommand({
  summary: 'Have a model turn a requirement or a spec into a proposal of tasks. It writes nothing',
  effect: 'execute',
  isLong: true,
  input: { ...REQUIREMENT_FIELDS, ...MODEL_FIELDS },
  run: propose,
});

export const splitTask = defineCommand({
  summary: 'Have a model split a large task into a proposal of subtasks. It writes nothing',
  effect: 'execute',
  isLong: true,
  input: { taskId: taskRef(), ...MODEL_FIELDS },
  run: propose,
});

export const plannerPrompt = defineCommand({
  summary: 'What "autoPlan" or "splitTask" would send to the model. It sends nothing',
  effect: 'execute',
  input: { ...REQUIREMENT_FIELDS, taskId: optional(z.string(), 'The task to split') },
  async run(request, context): Promise<PlannerPrompt> {
    const { system, prompt } = await prepare(request, context);
    return { system, prompt };
  },
});
