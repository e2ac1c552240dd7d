import { readFileSync, rmSync } from 'node:fs';
import * as z from 'zod/mini';
import { BoardError, messageOf } from '../../model/errors';
import type { Proposal } from '../../model/planning/proposal';
import { errorCode, writeAtomically } from '../../store/files';
import { lastProposalFile } from '../../store/planning';
import { type Context, defineCommand, optional } from '../command';
import { dispatch } from '../dispatch';
import type { Accepted } from './accept';
import { autoPlan, type PlannerPrompt, type ProposalRequest, plannerPrompt, propose, splitTask } from './auto-plan';

const DECISION_FIELDS = {
  accept: optional(z.boolean(), 'Write the proposal to the board at once'),
  branch: optional(z.boolean(), 'Accept it on a new branch, and commit it there for a pull request'),
  dryRun: optional(z.boolean(), 'Print what would be sent to the model, and send nothing'),
};

/** As a message, so that `git.autoCommit` applies. */
const write = (proposal: unknown, onBranch: boolean | undefined, context: Context): Promise<Accepted> =>
  dispatch({ type: onBranch ? 'acceptPlanOnBranch' : 'acceptPlan', proposal }, context) as Promise<Accepted>;

/** A model answers differently each time, so its proposal is kept for `plan accept`. */
async function proposeAndDecide(
  { accept, branch, dryRun, ...request }: ProposalRequest & z.output<z.ZodMiniObject<typeof DECISION_FIELDS>>,
  context: Context,
): Promise<Proposal | Accepted | PlannerPrompt> {
  if (dryRun) return plannerPrompt.run(request, context);
  const proposal = await propose(request, context);
  writeAtomically(lastProposalFile(context.store.location), `${JSON.stringify(proposal, undefined, 2)}\n`);
  return accept || branch ? acceptPlanFile.run({ branch }, context) : proposal;
}

export const planAndAccept = defineCommand({
  summary: 'Have a model turn a requirement or a spec into tasks. Nothing is written until you accept them',
  effect: 'execute',
  isLong: true,
  input: { ...autoPlan.input, ...DECISION_FIELDS },
  cli: {
    positional: ['requirement'],
    examples: ['plan auto "People can reset their password"', 'plan auto --spec docs/login.md --accept'],
  },
  run: proposeAndDecide,
});

export const splitAndAccept = defineCommand({
  summary: 'Have a model split a large task into subtasks. Nothing is written until you accept them',
  effect: 'execute',
  isLong: true,
  input: { ...splitTask.input, ...DECISION_FIELDS },
  cli: { positional: ['taskId'], examples: ['plan split TASK-1', 'plan split TASK-1 --accept'] },
  run: proposeAndDecide,
});

export const acceptPlanFile = defineCommand({
  summary: 'Accept the last proposal, or one in a JSON file',
  effect: 'execute',
  input: { file: optional(z.string(), 'The file, or - for standard input'), branch: DECISION_FIELDS.branch },
  cli: { positional: ['file'], examples: ['plan accept', 'plan accept proposal.json --branch'] },
  async run({ file, branch }, context): Promise<Accepted> {
    const source = file ?? lastProposalFile(context.store.location);
    let proposal: unknown;
    try {
      proposal = JSON.parse(new TextDecoder().decode(readFileSync(source === '-' ? 0 : source)));
    } catch (error) {
      const missing = file ? `There is no file ${file}.` : 'No proposal is waiting.';
      if (errorCode(error) === 'ENOENT')
        throw new BoardError('not-found', `${missing} Get a proposal with "agent-board plan auto".`);
      throw new BoardError('invalid', `${source} cannot be read as JSON: ${messageOf(error)}`);
    }
    const accepted = await write(proposal, branch, context);
    if (!file) rmSync(source);
    return accepted;
  },
});
