import { Permissions } from '../../ai/permissions';
import { type Agent, toolsOf } from '../../model/agents/agent';
import { workStage } from '../../model/agents/pipeline';
import type { Permission } from '../../model/approval';
import type { Board } from '../../model/board';
import { messageOf } from '../../model/errors';
import type { Stage } from '../../model/stages';
import { requireAgent } from '../../store/agents';
import { redactorFor } from '../../store/session-files';
import { chooseModel, registryOf } from '../agents/choose-model';
import { findTaskInGit } from '../git/task-branch';
import { AgentWork, type RunningContext } from './agent-work';
import { isKeptOutOfGit } from './run-changes';
import { RunCheckout } from './run-checkout';
import { RunRecorder, type RunReporter } from './run-recorder';
import { type Ending, handedIn, notesOn, sentBack } from './step-ending';

/** What the user chose. It holds for every agent that the run leads to. */
export interface RunOptions {
  backend?: string;
  model?: string;
  allow: readonly Permission[];
  coach?: boolean;
}

export interface Step {
  agent: string;
  /** The id of the stage that it works in. Without it, the task's own or the first active one. */
  stage?: string;
  feedback?: string;
}

/** A task that this process has claimed. */
export interface ClaimedRun {
  context: RunningContext;
  reporter: RunReporter;
  /** The task's file. */
  path: string;
  options: RunOptions;
}

export interface StepResult extends Omit<Ending, 'obstacle'> {
  /** What happened, for a person. */
  text: string;
}

const writes = (agent: Agent): boolean => toolsOf(agent).has('writeFile');

function stageFor(board: Board, current: Stage, agent: Agent, wanted: string | undefined): Stage {
  if (wanted !== undefined) return board.resolveStage(wanted);
  const belongs =
    current.agent === agent.id || current.kind === 'active' || (current.kind === 'review' && !writes(agent));
  return belongs ? current : (workStage(board.stages, agent.id) ?? current);
}

/** Opens the task's branch, and there moves the task to the stage that the agent works in. */
function openCheckout({ context, path }: ClaimedRun, agent: Agent, stage?: string): Promise<[RunCheckout, Stage]> {
  return context.store.inGitTurn(async () => {
    context.signal.throwIfAborted();
    const checkout = await RunCheckout.open(context, await findTaskInGit(context, path));
    return [checkout, await checkout.start(agent.id, (now) => stageFor(checkout.found.board, now, agent, stage))];
  });
}

/** Chooses the model, opens the branch and starts the log. */
async function prepareWork(run: ClaimedRun, step: Step): Promise<AgentWork> {
  const { context, reporter, path, options } = run;
  const [agent, owner] = [requireAgent(context.store, step.agent), reporter.state.id];
  const startedAt = new Date().toISOString();
  reporter.update({ agent: agent.id, state: 'running', text: 'Starting', startedAt, usage: undefined });
  const chosen = await chooseModel(context, { ...options, agent, owner });
  const coached = options.coach
    ? await (await import('./run-coach')).coachRun(context, path, chosen, step.feedback)
    : undefined;
  const choice = coached?.choice ?? chosen;
  reporter.update({ backend: choice.backend.id, model: choice.model.id, text: 'Opening its branch' });

  const [checkout, stage] = await openCheckout(run, agent, step.stage);
  const { found, git, branch, store } = checkout;
  reporter.update({
    ...(writes(agent) && { author: agent.id }),
    ...(!found.branch && { hasUnseenWrites: false, verify: undefined }),
    branch,
    worktree: git.root,
    text: 'Reading the project',
  });
  const { apiKey } = (await registryOf(context)).settings;
  const redact = redactorFor([found.git.root, git.root], [checkout.projectFolder], apiKey);
  const recorder = new RunRecorder(context, reporter, store.location, redact);
  if (coached) recorder.add({ type: 'notice', text: coached.summary });
  const permissions = new Permissions(options.allow, context.ask, owner);
  permissions.hasUnseenWrites = Boolean(reporter.state.hasUnseenWrites);
  const assignment = { agent, choice, stage, feedback: step.feedback, permissions, coached };
  return new AgentWork(context, checkout, recorder, assignment);
}

async function doWork({ context, reporter }: ClaimedRun, work: AgentWork, maySendBack: boolean): Promise<Ending> {
  const failure = await work.run().then(() => undefined, messageOf);
  if (context.signal.aborted) return { state: 'stopped', obstacle: 'Stopped.' };
  if (failure !== undefined) return { state: 'failed', obstacle: `Failed: ${failure}` };
  const { stages } = work.checkout.found.board;
  return work.sendBack === undefined
    ? handedIn(stages, work.assignment.stage)
    : sentBack(stages, work.sendBack, maySendBack, reporter.state.author);
}

/** Commits the work with its log, and moves the task. */
async function saveWork(
  { reporter }: ClaimedRun,
  work: AgentWork,
  { obstacle, ...ending }: Ending,
): Promise<StepResult> {
  const { checkout, recorder } = work;
  const files = await checkout.changes.own();
  const leftOut = files.filter(isKeptOutOfGit).map(({ path }) => path);
  const notes = notesOn(work, leftOut);
  recorder.writeLog(ending.state, obstacle ? [obstacle, ...notes] : notes);
  // Many places show only this line, and the agent may claim there that all is well.
  const caveat = !obstacle && reporter.state.verify === 'skipped' ? ' (not verified)' : '';
  const summary = (recorder.log.summary(obstacle) || 'finished') + caveat;
  try {
    await checkout.save(reporter.state, summary, ending.movedTo, files);
  } catch (error) {
    return { state: 'failed', text: `The work is in ${checkout.git.root}, but saving it failed. ${messageOf(error)}` };
  }
  reporter.update({ isSaved: true });
  if (ending.state === 'done') await work.assignment.coached?.remember(checkout);
  return { ...ending, text: [obstacle ?? `${summary}.`, ...notes].join('\n') };
}

/** One agent's run, from the choice of its model to the commit of its work and log. Throws only if it could not start. */
export async function runStep(run: ClaimedRun, step: Step, maySendBack: boolean): Promise<StepResult> {
  const work = await prepareWork(run, step);
  return saveWork(run, work, await doWork(run, work, maySendBack));
}
