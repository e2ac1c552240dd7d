import { Permissions } from '../../ai/permissions';
import { toolsOf } from '../../model/agents/agent';
import { DEFAULT_AGENT } from '../../model/agents/built-in';
import { stageAfter, workStage } from '../../model/agents/pipeline';
import type { Permission } from '../../model/approval';
import type { Board } from '../../model/board';
import { messageOf } from '../../model/errors';
import type { Stage } from '../../model/stages';
import { plural } from '../../model/words';
import { requireAgent } from '../../store/agents';
import { redactorFor } from '../../store/session-files';
import { chooseModel, registryOf } from '../agents/choose-model';
import { AgentWork, type RunningContext } from './agent-work';
import type { Check } from './checks';
import { findTaskToRun, RunCheckout } from './run-checkout';
import { RunRecorder, type RunReporter } from './run-recorder';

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

export interface StepResult {
  state: 'done' | 'failed' | 'stopped';
  /** What happened, for a person. */
  text: string;
  verify: Check['outcome'] | null;
  /** Where the task was moved. */
  movedTo?: Stage;
  sendBack?: string;
}

function stageFor(board: Board, current: Stage, step: Step, writes: boolean): Stage {
  if (step.stage !== undefined) return board.resolveStage(step.stage);
  const belongs = current.agent === step.agent || current.kind === 'active' || (current.kind === 'review' && !writes);
  return belongs ? current : (workStage(board.stages, step.agent) ?? current);
}

/** One agent's run, from the choice of its model to the commit of its work and log. Throws only if it could not start. */
export async function runStep(
  context: RunningContext,
  reporter: RunReporter,
  path: string,
  step: Step,
  options: RunOptions,
  maySendBack: boolean,
): Promise<StepResult> {
  const { store, signal } = context;
  const agent = requireAgent(store, step.agent);
  const writes = toolsOf(agent).has('writeFile');
  const owner = reporter.state.id;
  reporter.update({
    agent: agent.id,
    state: 'running',
    text: 'Starting',
    startedAt: new Date().toISOString(),
    usage: undefined,
  });
  const chosen = await chooseModel(context, { ...options, agent, owner });
  const coached = options.coach
    ? await (await import('./run-coach')).coachRun(context, path, chosen, step.feedback)
    : undefined;
  const choice = coached?.choice ?? chosen;
  reporter.update({ backend: choice.backend.id, model: choice.model.id, text: 'Opening its branch' });
  const [checkout, stage] = await store.inGitTurn(async () => {
    signal.throwIfAborted();
    const opened = await RunCheckout.open(context, await findTaskToRun(context, path));
    const home = await opened.start(agent.id, (current) =>
      stageFor(opened.found.board, current, { ...step, agent: agent.id }, writes),
    );
    return [opened, home] as const;
  });
  reporter.update({
    ...(writes && { author: agent.id }),
    branch: checkout.branch,
    worktree: checkout.git.root,
    text: 'Reading the project',
  });

  const { apiKey } = (await registryOf(context)).settings;
  const recorder = new RunRecorder(
    context,
    reporter,
    checkout.store.location,
    redactorFor([checkout.found.git.root, checkout.git.root], apiKey),
  );
  const permissions = new Permissions(options.allow, context.ask, owner);
  permissions.hasUnseenWrites = Boolean(checkout.found.branch && reporter.state.hasUnseenWrites);
  recorder.noteWrites(permissions.hasUnseenWrites);
  const work = new AgentWork(context, checkout, recorder, {
    agent,
    choice,
    stage,
    feedback: step.feedback,
    permissions,
    extra: coached?.pieces ?? [],
  });
  if (coached) recorder.add({ type: 'notice', text: coached.summary });
  const failure = await work.run().then(() => undefined, messageOf);

  const state = signal.aborted ? 'stopped' : failure === undefined ? 'done' : 'failed';
  const { stages } = checkout.found.board;
  const sendBack = state === 'done' ? work.sendBack : undefined;
  const isHandedIn = state === 'done' && sendBack === undefined;
  const goesBackTo =
    sendBack !== undefined && maySendBack ? workStage(stages, reporter.state.author ?? DEFAULT_AGENT) : undefined;
  const movedTo = isHandedIn ? stageAfter(stages, stage) : goesBackTo;
  const leftOut = await checkout.changes.leftOut();
  const notes = [
    ...(state === 'done' ? [] : [state === 'stopped' ? 'Stopped.' : `Failed: ${failure}`]),
    ...(sendBack === undefined
      ? []
      : [`${maySendBack ? 'Sent back' : 'Still wants changes, and may not send it back again'}: ${sendBack}`]),
    ...Object.values(work.checks).flatMap(({ name, outcome, detail }) =>
      outcome === 'skipped'
        ? `${name} was skipped: ${detail}.`
        : outcome === 'passed' && name === 'verify'
          ? 'verify passed.'
          : [],
    ),
    ...(leftOut.length > 0
      ? [
          `Not committed, since they may hold secrets: ${leftOut.slice(0, 20).join(', ')}. If they belong on the branch, commit them in its worktree.`,
        ]
      : []),
    ...(work.unapproved > 0 ? [`${plural(work.unapproved, 'tool call')} had no permission. See --allow.`] : []),
  ];
  recorder.writeLog(state, notes);
  const summary = recorder.log.summary(isHandedIn ? undefined : notes[0]) || 'finished';
  const result = { state, verify: work.checks.verify?.outcome ?? null } as const;
  try {
    await checkout.save(reporter.state, summary, movedTo);
  } catch (error) {
    return {
      ...result,
      state: 'failed',
      text: `The work is in ${checkout.git.root}, but saving it failed. ${messageOf(error)}`,
    };
  }
  reporter.update({ isSaved: true });
  if (state === 'done') await coached?.remember(checkout);
  return {
    ...result,
    movedTo,
    sendBack,
    text: [...(isHandedIn ? [`${summary}.`] : []), ...notes].join('\n'),
  };
}
