import * as z from 'zod/mini';
import { backendNamed } from '../model/agents/agent';
import type { Board } from '../model/board';
import { BoardError } from '../model/errors';
import { readAgents, waitingAgentPaths } from '../store/agents';
import { type ApprovalKind, Approvals } from '../store/approvals';
import type { MarkdownStateManager } from '../store/markdown-state-manager';
import { configuredServers, mcpWaiting } from '../store/mcp-servers';
import { expandHome, type Workspace, Workspaces } from '../store/workspaces';
import { defineCommand, optional } from './command';

interface Waiting {
  value: string;
  kind: ApprovalKind;
  use: string;
}

/** Commands, backends and paths that the repository names, and that do nothing until they are approved. */
function waitingIn(store: MarkdownStateManager, board: Board): Waiting[] {
  const { setup, verify, backend } = board.settings;
  const named: [use: string, ApprovalKind, (string | null | undefined)[]][] = [
    ['a repository to work in', 'places', new Workspaces(store.location, board).waiting],
    ['a place to read agents from', 'places', waitingAgentPaths(store)],
    [
      'a backend to send code to',
      'places',
      [backendNamed(backend ?? ''), ...readAgents(store).map((agent) => agent.backend)],
    ],
    ['a command that prepares a worktree', 'commands', [setup]],
    ['a command that checks a run', 'commands', [verify]],
    ['an MCP server to start', 'commands', mcpWaiting(store.location)],
  ];
  return named.flatMap(([use, kind, values]) => {
    const approved = new Approvals(store.location, kind).list();
    return values.flatMap((value) => (value && !approved.includes(value) ? { value, kind, use } : []));
  });
}

const KINDS = ['places', 'commands'] as const;

/** A value is approved for what the board now names it as. One that it does not name yet is the user's own, for any use. */
function kindsFor(value: string, waiting: Waiting[], approved: string[]): readonly ApprovalKind[] {
  const uses = waiting.filter((other) => other.value === value);
  const kinds = new Set([...uses.map(({ kind }) => kind), ...(backendNamed(value) ? (['places'] as const) : [])]);
  if (kinds.size > 1)
    throw new BoardError(
      'invalid',
      `The board names "${value}" as a command, and it is also a path or a backend. Nothing was approved.`,
    );
  return kinds.size > 0 || approved.includes(value) ? [...kinds] : KINDS;
}

export interface Trust {
  waiting: string[];
  approved: string[];
  /** What each waiting value is for. */
  uses: Record<string, string>;
}

export const trust = defineCommand({
  summary: 'List what the board names that needs your approval, or approve one exact value for this repository',
  effect: 'approve',
  input: {
    value: optional(z.string().check(z.minLength(1)), 'The value, as the list gives it'),
    revoke: optional(z.boolean(), 'Take the approval back'),
  },
  cli: { positional: ['value'], examples: ['trust', 'trust lm-studio', 'trust "npm test"', 'trust ../api --revoke'] },
  async run({ value: typed, revoke }, { store, warn }): Promise<Trust> {
    const board = await store.read();
    const approved = (): string[] => [...new Set(KINDS.flatMap((kind) => new Approvals(store.location, kind).list()))];
    if (revoke && typed === undefined) throw new BoardError('usage', 'Name the value whose approval to take back.');
    if (typed !== undefined) {
      const before = waitingIn(store, board);
      // A shell turns `~/Repos` into the full path before we see it.
      const known = [...before.map(({ value }) => value), ...approved()];
      const value = known.includes(typed) ? typed : (known.find((path) => expandHome(path) === typed) ?? typed);
      if (revoke && !approved().includes(value)) throw new BoardError('not-found', `"${value}" is not approved.`);
      for (const kind of revoke ? KINDS : kindsFor(value, before, approved()))
        await new Approvals(store.location, kind).set(value, !revoke);
    }
    const { problem } = configuredServers(store.location);
    if (problem) warn?.(problem);
    const uses = new Map(waitingIn(store, board).map(({ value, use }) => [value, use]));
    return { waiting: [...uses.keys()], approved: approved(), uses: Object.fromEntries(uses) };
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
