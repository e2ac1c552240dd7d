import * as z from 'zod/mini';
import { backendNamed } from '../model/agents/agent';
import type { Board } from '../model/board';
import { BoardError } from '../model/errors';
import { readAgents, waitingAgentPaths } from '../store/agents';
import { Approvals } from '../store/approvals';
import type { MarkdownStateManager } from '../store/markdown-state-manager';
import { mcpWaiting } from '../store/mcp-servers';
import { expandHome, type Workspace, Workspaces } from '../store/workspaces';
import { defineCommand, optional } from './command';

/** Commands, backends and paths that the repository names, and that do nothing until they are approved. */
function waitingValues(store: MarkdownStateManager, board: Board): string[] {
  const { setup, verify, backend } = board.settings;
  const approved = new Approvals(store.location).list();
  const named = [backendNamed(backend ?? ''), ...readAgents(store).map((agent) => agent.backend), setup, verify];
  return [
    ...new Set([
      ...new Workspaces(store.location, board).waiting,
      ...waitingAgentPaths(store),
      ...named.flatMap((value) => (value && !approved.includes(value) ? value : [])),
      ...mcpWaiting(store.location),
    ]),
  ];
}

export const trust = defineCommand({
  summary: 'List what the board names that needs your approval, or approve one exact value for this repository',
  effect: 'approve',
  input: {
    value: optional(z.string().check(z.minLength(1)), 'The value, as the list gives it'),
    revoke: optional(z.boolean(), 'Take the approval back'),
  },
  cli: { positional: ['value'], examples: ['trust', 'trust lm-studio', 'trust "npm test"', 'trust ../api --revoke'] },
  async run({ value: typed, revoke }, { store }): Promise<{ waiting: string[]; approved: string[] }> {
    const board = await store.read();
    const approvals = new Approvals(store.location);
    if (revoke && typed === undefined) throw new BoardError('usage', 'Name the value whose approval to take back.');
    if (typed !== undefined) {
      // A shell turns `~/Repos` into the full path before we see it.
      const known = [...waitingValues(store, board), ...approvals.list()];
      const value = known.includes(typed) ? typed : (known.find((path) => expandHome(path) === typed) ?? typed);
      if (revoke && !approvals.list().includes(value)) throw new BoardError('not-found', `"${value}" is not approved.`);
      await approvals.set(value, !revoke);
    }
    return { waiting: waitingValues(store, board), approved: approvals.list() };
  },
});

export const repos = defineCommand({
  summary: 'List the repositories that tasks can name as their workspace',
  effect: 'read',
  input: {},
  cli: { examples: ['repos'] },
  async run(_, { store, hostFolders }): Promise<{ repositories: Workspace[]; waiting: string[] }> {
    const { all, waiting } = new Workspaces(store.location, await store.refresh([]), hostFolders);
    return { repositories: all, waiting };
  },
});
