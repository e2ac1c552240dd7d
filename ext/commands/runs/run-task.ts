import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULT_AGENT } from '../../model/agents/built-in';
import type { RunState } from '../../model/agents/run';
import { BoardError, messageOf } from '../../model/errors';
import type { Task } from '../../model/task';
import { runFolder } from '../../store/claims';
import { withLock } from '../../store/lock';
import { RunStates } from '../../store/run-states';
import type { Context } from '../command';
import { alreadyRunning } from '../git/task-branch';
import type { RunningContext } from './agent-work';
import { findTaskToRun, RunCheckout } from './run-checkout';
import { RunReporter } from './run-recorder';
import { type RunOptions, runStep, type Step, type StepResult } from './run-step';

export interface RunResult extends Pick<StepResult, 'state' | 'text' | 'verify'> {
  id: string;
  branch: string | null;
  /** From the board folder, on the branch. */
  log: string | null;
  worktree: string | null;
  /** An agent that waits for a person before it goes on. */
  pending: string | null;
}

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
  const checkout = await RunCheckout.existing(context, await findTaskToRun(context, run.id));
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
async function runPipeline(
  context: RunningContext,
  reporter: RunReporter,
  path: string,
  first: Step,
  options: RunOptions,
  earlierRounds: number,
): Promise<StepResult> {
  for (let [step, rounds] = [first, earlierRounds]; ; ) {
    const result = await runStep(
      context,
      reporter,
      path,
      step,
      options,
      rounds < context.store.settings.read().agents.reviewRounds,
    );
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

/** Claims the task, runs it to its end, and lets the claim go. What `wanted` leaves open comes from a step that waits, or from the stage. */
export async function runTask(
  requester: Context,
  task: Task,
  wanted: Partial<Step>,
  options: RunOptions,
): Promise<RunResult> {
  const base = { ...requester, ...requester.background };
  const { store } = base;
  const states = new RunStates(store.location);
  const { id, title, path } = task;
  const claimed = async (): Promise<RunResult> => {
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, ...(base.signal ? [base.signal] : [])]);
    const context = { ...base, signal };
    const previous = await saveInterrupted(context, states.of(id));
    const waiting =
      previous?.state === 'pending' &&
      !wanted.feedback &&
      (wanted.agent ?? previous.next?.agent) === previous.next?.agent
        ? previous.next
        : undefined;
    const board = await store.read();
    const author = previous?.author ?? DEFAULT_AGENT;
    const agent =
      wanted.agent ??
      waiting?.agent ??
      (wanted.feedback ? author : (board.stageOf(board.at(path) ?? task)?.agent ?? author));
    const step = { agent, stage: wanted.stage ?? waiting?.stage, feedback: wanted.feedback ?? waiting?.feedback };
    const fresh = {
      state: 'running',
      text: 'Starting',
      startedAt: new Date().toISOString(),
      next: undefined,
      isDismissed: undefined,
    } as const;
    const reporter = new RunReporter(context, { entries: 0, ...previous, id, title, agent, ...fresh });
    reporter.update({});
    rmSync(states.stopFile(id), { force: true });
    const watch = setInterval(() => existsSync(states.stopFile(id)) && stop.abort(), POLL_MS / 4);
    const onWait = (): void => reporter.update({ state: 'queued', text: 'Waits for another run to end' });
    const result = await inFreePlace(context, onWait, () =>
      runPipeline(context, reporter, path, step, options, waiting?.rounds ?? 0),
    )
      .catch((error: unknown): StepResult => {
        const ended = signal.aborted
          ? ({ state: 'stopped', text: 'Stopped.' } as const)
          : ({ state: 'failed', text: messageOf(error) } as const);
        reporter.update(ended);
        if (!signal.aborted && reporter.state.log === previous?.log) throw error;
        return { ...ended, verify: null };
      })
      .finally(() => clearInterval(watch));
    const { branch = null, log = null, worktree = null, next } = reporter.state;
    return {
      id,
      state: result.state,
      branch,
      log,
      worktree,
      text: result.text,
      verify: result.verify,
      pending: next?.agent ?? null,
    };
  };
  return withLock(runFolder(store.location, id), claimed, alreadyRunning(id));
}
