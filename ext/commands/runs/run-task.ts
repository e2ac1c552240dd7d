import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULT_AGENT } from '../../model/agents/built-in';
import type { CheckOutcome, RunState } from '../../model/agents/run';
import { BoardError, messageOf } from '../../model/errors';
import type { Task } from '../../model/task';
import { runFolder } from '../../store/claims';
import { withLock } from '../../store/lock';
import { RunStates } from '../../store/run-states';
import type { Context } from '../command';
import { alreadyRunning, findTaskInGit } from '../git/task-branch';
import type { RunningContext } from './agent-work';
import { RunCheckout } from './run-checkout';
import { RunReporter } from './run-recorder';
import { type ClaimedRun, type RunOptions, runStep, type Step, type StepResult } from './run-step';

export interface RunResult extends Pick<StepResult, 'state' | 'text'> {
  id: string;
  verify: CheckOutcome | null;
  branch: string | null;
  /** From the board folder, on the branch. */
  log: string | null;
  worktree: string | null;
  /** An agent that waits for a person before it goes on. */
  pending: string | null;
}

type NextStep = NonNullable<RunState['next']>;

const POLL_MS = 200;

/** Waits for one of the places that all processes share. */
async function inFreePlace<T>(
  { store, signal }: RunningContext,
  onWait: () => void,
  work: () => Promise<T>,
): Promise<T> {
  const taken = new BoardError('locked', '');
  for (let round = 0; ; round++) {
    for (let place = 0; place < store.settings.read().agents.maxRuns; place++) {
      try {
        return await withLock(join(store.location.sharedFolder, 'places', String(place)), work, taken);
      } catch (error) {
        if (error !== taken) throw error;
      }
    }
    if (round === 0) onWait();
    await sleep(POLL_MS, undefined, { signal });
  }
}

/** Commits what a run left when its process died; in the user's own checkout, only its log. Call it with the task's run lock. */
export async function saveInterrupted(context: Context, run: RunState | undefined): Promise<RunState | undefined> {
  if (run?.isSaved !== false) return run;
  const checkout = await RunCheckout.existing(context, await findTaskInGit(context, run.id));
  // What cannot be committed stays as uncommitted files, which the next step then names.
  await checkout
    ?.save(run, 'interrupted')
    .catch((error: unknown) =>
      context.warn?.(`What the last run left in ${checkout.git.root} could not be committed. ${messageOf(error)}`),
    );
  const saved = { ...run, isSaved: true };
  new RunStates(context.store.location).save(saved);
  return saved;
}

/** Runs an agent, and then the agent of each stage that the task is moved to. */
async function runPipeline(run: ClaimedRun, { rounds = 0, ...first }: NextStep): Promise<StepResult> {
  const { context, reporter } = run;
  for (let step = first; ; ) {
    const result = await runStep(run, step, rounds < context.store.settings.read().agents.reviewRounds);
    const { movedTo, sendBack } = result;
    if (movedTo?.agent === undefined || movedTo.kind === 'done') {
      reporter.update({ state: result.state, text: result.text });
      return result;
    }
    step = { agent: movedTo.agent, stage: movedTo.id, feedback: sendBack };
    if (sendBack !== undefined) rounds++;
    if (!movedTo.approval) continue;
    reporter.update({ state: 'pending', text: result.text, next: { ...step, rounds } });
    return result;
  }
}

/** What `wanted` leaves open comes from a step that waits, or else from the stage. Feedback goes to the work's author. */
function firstStep(wanted: Partial<Step>, previous: RunState | undefined, stageAgent: string | undefined): NextStep {
  const waiting = previous?.state === 'pending' && !wanted.feedback ? previous.next : undefined;
  if (waiting && (wanted.agent ?? waiting.agent) === waiting.agent)
    return { ...waiting, stage: wanted.stage ?? waiting.stage };
  const author = previous?.author ?? DEFAULT_AGENT;
  return { ...wanted, agent: wanted.agent ?? (wanted.feedback ? author : (stageAgent ?? author)) };
}

/** Aborts the work's signal when any process asks for a stop. */
async function untilStopped<T>(
  context: Context,
  id: string,
  work: (context: RunningContext) => Promise<T>,
): Promise<T> {
  const file = new RunStates(context.store.location).stopFile(id);
  const stop = new AbortController();
  rmSync(file, { force: true });
  const watch = setInterval(() => existsSync(file) && stop.abort(), POLL_MS / 4);
  const signal = AbortSignal.any([stop.signal, ...(context.signal ? [context.signal] : [])]);
  return work({ ...context, signal }).finally(() => clearInterval(watch));
}

/** Throws only if no agent could start. */
async function runToEnd(run: ClaimedRun, step: NextStep): Promise<StepResult> {
  const { context, reporter } = run;
  const earlierLog = reporter.state.log;
  const onWait = (): void => reporter.update({ state: 'queued', text: 'Waits for another run to end' });
  try {
    return await inFreePlace(context, onWait, () => runPipeline(run, step));
  } catch (error) {
    const { aborted } = context.signal;
    const ended: StepResult = aborted
      ? { state: 'stopped', text: 'Stopped.' }
      : { state: 'failed', text: messageOf(error) };
    reporter.update(ended);
    if (!aborted && reporter.state.log === earlierLog) throw error;
    return ended;
  }
}

/** Claims the task, runs it to its end, and lets the claim go. */
export function runTask(
  requester: Context,
  task: Task,
  wanted: Partial<Step>,
  options: RunOptions,
): Promise<RunResult> {
  const { store } = requester;
  const { id, title, path } = task;
  const claimed = async (context: RunningContext): Promise<RunResult> => {
    const previous = await saveInterrupted(context, new RunStates(store.location).of(id));
    const stage = store.settings.read().stages.find((known) => known.id === task.stage);
    const step = firstStep(wanted, previous, stage?.agent);
    const reporter = RunReporter.begin(context, previous, {
      id,
      title,
      agent: step.agent,
      state: 'running',
      text: 'Starting',
    });
    const { state, text } = await runToEnd({ context, reporter, path, options }, step);
    const { branch = null, log = null, worktree = null, verify = null, next } = reporter.state;
    return { id, state, branch, log, worktree, text, verify, pending: next?.agent ?? null };
  };
  const context = { ...requester, ...requester.background };
  return withLock(runFolder(store.location, id), () => untilStopped(context, id, claimed), alreadyRunning(id));
}
