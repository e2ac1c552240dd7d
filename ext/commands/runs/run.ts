import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod/mini';
import { parsePermissions } from '../../ai/permissions';
import { isLive, type RunState } from '../../model/agents/run';
import { PERMISSIONS } from '../../model/approval';
import { BoardError } from '../../model/errors';
import { runFolder } from '../../store/claims';
import { isLocked, withLock } from '../../store/lock';
import { RunStates } from '../../store/run-states';
import { MODEL_FIELDS } from '../agents/choose-model';
import { defineCommand, optional, taskRef } from '../command';
import { alreadyRunning, boardWith } from '../git/task-branch';
import { type QueueResult, readyQueue, runQueue } from './queue';
import { type RunResult, runTask, saveInterrupted } from './run-task';

const RUN_FIELDS = {
  agent: optional(z.string(), "The agent (default: one that waits, the stage's, or developer)"),
  ...MODEL_FIELDS,
  allow: optional(
    z.union([z.string(), z.array(z.string())]),
    `What it may do unasked, with commas between: ${PERMISSIONS.join(', ')}`,
  ),
  coach: optional(z.boolean(), 'Let the coach add related code and choose among the backend’s models'),
};

export const run = defineCommand({
  summary: 'Have an agent do a task on its branch, in a worktree, and commit the work with a log',
  effect: 'execute',
  isLong: true,
  input: { id: taskRef(), feedback: optional(z.string(), 'What to change in the work so far'), ...RUN_FIELDS },
  cli: {
    positional: ['id'],
    examples: [
      'run TASK-1',
      'run 1 --backend lm-studio --allow write,shell',
      'run 1 --feedback "Also handle an empty list"',
    ],
  },
  hasFailed: ({ state }: RunResult) => state !== 'done',
  async run({ id, agent, feedback, allow = [], ...options }, context): Promise<RunResult> {
    const allowed = parsePermissions([allow].flat());
    const task = (await boardWith(context.store, id)).resolve(id);
    if (task.blockedBy.length > 0)
      context.warn?.(`${task.id} depends on ${task.blockedBy.join(', ')}, whose work is not in its base yet.`);
    return runTask(context, task, { agent, feedback: feedback?.trim() || undefined }, { ...options, allow: allowed });
  },
});

export const runReady = defineCommand({
  summary: 'Run the ready tasks, a few at a time. A task starts only once what it depends on is merged',
  effect: 'execute',
  isLong: true,
  input: {
    filter: optional(z.string(), 'Only tasks that match, as for "list"'),
    dryRun: optional(z.boolean(), 'Only say which tasks would be in the queue'),
    ...RUN_FIELDS,
  },
  cli: { positional: ['filter'], examples: ['run-ready --dry-run', 'run-ready "#auth" --allow write'] },
  hasFailed: ({ runs }: QueueResult) => runs.some(({ state }) => state !== 'done'),
  async run({ filter = '', dryRun, agent, allow = [], ...options }, context): Promise<QueueResult> {
    const allowed = parsePermissions([allow].flat());
    const tasks = await readyQueue(context, filter);
    if (dryRun) return { runs: [], waiting: tasks.map(({ id, blockedBy }) => ({ id, waitsFor: [...blockedBy] })) };
    return runQueue(context, tasks, agent, { ...options, allow: allowed });
  },
});

const STOP_PATIENCE_MS = 30_000;

export const stop = defineCommand({
  summary:
    "Stop a task's run, in whichever process it is, and commit its work and log. It also clears a run that waits or has ended",
  effect: 'execute',
  input: { id: taskRef() },
  cli: { positional: ['id'], examples: ['stop TASK-1'] },
  async run({ id: ref }, context): Promise<RunState> {
    const { location } = context.store;
    const states = new RunStates(location);
    const id = states.of(ref)?.id ?? (await context.store.read()).resolve(ref).id;
    const found = states.of(id);
    if (!found) throw new BoardError('not-found', `${id} has no run.`);
    if (isLive(found)) {
      mkdirSync(dirname(states.stopFile(id)), { recursive: true });
      writeFileSync(states.stopFile(id), '');
      for (const since = Date.now(); isLocked(runFolder(location, id)); await sleep(25))
        if (Date.now() - since > STOP_PATIENCE_MS)
          throw new BoardError('locked', `The run of ${id} has not stopped yet. End its process.`);
      return states.of(id) as RunState;
    }
    const clear = async (): Promise<RunState> => {
      const saved = (await saveInterrupted(context, found)) as RunState;
      const isWaiting = saved.state === 'pending' || saved.state === 'waiting';
      const cleared = {
        ...saved,
        state: isWaiting ? 'stopped' : saved.state,
        next: undefined,
        isDismissed: true,
      } as const;
      if (cleared.log) states.save(cleared);
      else states.forget(id);
      return cleared;
    };
    return withLock(runFolder(location, id), clear, alreadyRunning(id));
  },
});
