import type { RunEntry, RunState } from '../../model/agents/run';
import { RunStates } from '../../store/run-states';
import { readTranscript } from '../../store/transcript';
import { defineCommand, taskRef } from '../command';

export const runs = defineCommand({
  summary: "Show each task's latest run, from all worktrees and processes",
  effect: 'read',
  input: {},
  cli: { examples: ['runs'] },
  run: async (_, { store }): Promise<RunState[]> => new RunStates(store.location).all(),
});

export const transcript = defineCommand({
  summary: "What a task's latest run was sent, and its last 200 steps",
  effect: 'read',
  input: { id: taskRef() },
  async run({ id }, { store }): Promise<{ entries: RunEntry[]; count: number }> {
    const states = new RunStates(store.location);
    return readTranscript((states.of(id) ?? states.of((await store.read()).resolve(id).id))?.transcript);
  },
});
