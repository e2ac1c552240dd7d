import { DEFAULT_AGENT } from '../../model/agents/built-in';
import { isLive } from '../../model/agents/run';
import type { Board } from '../../model/board';
import { messageOf } from '../../model/errors';
import type { Task } from '../../model/task';
import { requireAgent } from '../../store/agents';
import { Claims } from '../../store/claims';
import { RunStates } from '../../store/run-states';
import { chooseModel } from '../agents/choose-model';
import type { Context } from '../command';
import { hasLanded } from '../git/cleanup';
import { findTaskInGit } from '../git/task-branch';
import { checkedFilter, list } from '../list';
import { RunReporter } from './run-recorder';
import type { RunOptions } from './run-step';
import { type RunResult, runTask } from './run-task';

export interface QueueResult {
  runs: RunResult[];
  /** Tasks that start once what they depend on is merged. */
  waiting: { id: string; waitsFor: string[] }[];
}

/** A done task's code is in the base if it has no branch, or if that has landed there. */
async function isInBase(context: Context, board: Board, task: Task): Promise<boolean> {
  const { kind } = board.stageOf(task);
  if (kind !== 'done') return kind === 'cancelled';
  const { git, base, branch } = await findTaskInGit(context, task.path);
  return !branch || hasLanded(git, branch, base);
}

async function missingFromBase(context: Context, board: Board, task: Task): Promise<string[]> {
  const missing: string[] = [];
  for (const other of board.dependenciesOf(task)) if (!(await isInBase(context, board, other))) missing.push(other.id);
  return missing;
}

const notStarted =
  ({ id }: Task) =>
  (error: unknown): RunResult => {
    const nothing = { branch: null, log: null, worktree: null, verify: null, pending: null };
    return { id, state: 'failed', text: messageOf(error), ...nothing };
  };

/** Runs the tasks whose dependencies are in the base, a few at a time, and notes the others as waiting. */
async function workThrough(
  context: Context,
  tasks: Task[],
  agent: string | undefined,
  options: RunOptions,
): Promise<QueueResult> {
  const { store } = context;
  const { signal } = context.background ?? context;
  const board = await store.read();
  const states = new RunStates(store.location);
  const result: QueueResult = { runs: [], waiting: [] };
  const inQueue = { agent, backend: options.backend, model: options.model };
  const queue: Task[] = [];
  for (const task of tasks) {
    const waitsFor = await missingFromBase(context, board, task);
    const text = waitsFor.length > 0 ? `Waits for ${waitsFor.join(', ')} to be merged` : 'In the queue';
    const { id, title } = task;
    RunReporter.begin(context, undefined, {
      id,
      title,
      agent: agent ?? DEFAULT_AGENT,
      state: 'waiting',
      text,
      inQueue,
    });
    if (waitsFor.length > 0) result.waiting.push({ id, waitsFor });
    else queue.push(task);
  }
  const worker = async (): Promise<void> => {
    for (let task = queue.shift(); task; task = queue.shift()) {
      // The user may have taken it out of the queue, or started it.
      if (states.of(task.id)?.state !== 'waiting') continue;
      const now = (await store.read()).at(task.path);
      if (signal?.aborted || !now?.ready) states.forget(task.id);
      else result.runs.push(await runTask(context, now, { agent }, options).catch(notStarted(task)));
    }
  };
  await Promise.all(Array.from({ length: board.settings.agents.maxRuns }, worker));
  return result;
}

/** The ready tasks that match, and after them those that wait only for these or for other runs. */
export async function readyQueue(context: Context, query: string): Promise<Task[]> {
  const { location } = context.store;
  const ready = await list.run({ filter: query, ready: true }, context);
  const board = await context.store.read();
  const runs = new Map(new RunStates(location).all().map((run) => [run.id, run]));
  const claimed = new Set(new Claims(location).list(board).map(({ id }) => id));
  const isFree = ({ id }: Task): boolean =>
    !claimed.has(id) && !isLive(runs.get(id) ?? { state: 'done' }) && !runs.get(id)?.branch;
  const queue = new Map(ready.filter(isFree).map((task) => [task.id, board.at(task.path) as Task]));
  const filter = await checkedFilter(query, board, context);
  const blocked = board.tasks.filter(
    (task) =>
      task.blockedBy.length > 0 &&
      !task.archived &&
      board.stageOf(task).kind === 'backlog' &&
      isFree(task) &&
      filter.matchesFields(task) &&
      filter.matchesWords(task),
  );
  for (let size = -1; size < queue.size; ) {
    size = queue.size;
    for (const task of blocked)
      if (task.blockedBy.every((id) => queue.has(id) || runs.get(id)?.branch)) queue.set(task.id, task);
  }
  return [...queue.values()];
}

export async function runQueue(
  context: Context,
  tasks: Task[],
  agent: string | undefined,
  options: RunOptions,
): Promise<QueueResult> {
  // One question and one error for the whole queue, not one for each task.
  if (tasks.length > 0)
    await chooseModel(context, { ...options, agent: requireAgent(context.store, agent ?? DEFAULT_AGENT) });
  return workThrough(context, tasks, agent, options);
}

/** After the user has merged a task, starts those of the queue that waited only for it. */
export async function continueQueue(context: Context, merged: string): Promise<void> {
  const board = await context.store.read();
  const waiting = new RunStates(context.store.location).all().flatMap(({ id, state, inQueue }) => {
    const task = board.find(id);
    return state === 'waiting' && task?.dependsOn.includes(merged) && board.stageOf(task).kind === 'backlog'
      ? { task, ...inQueue }
      : [];
  });
  await Promise.all(
    waiting.map(({ task, agent, backend, model }) =>
      workThrough(context, [task], agent, { backend, model, allow: [] }),
    ),
  );
}
