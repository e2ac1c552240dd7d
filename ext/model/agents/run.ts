import type { BackendId, Message, Usage } from './conversation';

/** `pending` waits for a person to start a stage's agent. `waiting` is in the queue of ready tasks. `queued` waits for a free place. */
export type RunPhase = 'pending' | 'waiting' | 'queued' | 'running' | 'done' | 'failed' | 'stopped' | 'interrupted';

export const isLive = ({ state }: { state: RunPhase }): boolean => state === 'queued' || state === 'running';

export type CheckOutcome = 'passed' | 'failed' | 'skipped';

/** A task's latest run. */
export interface RunState {
  id: string;
  title: string;
  agent: string;
  state: RunPhase;
  /** What it is doing, or how it ended. */
  text: string;
  startedAt: string;
  /** How many entries its transcript has. */
  entries: number;
  backend?: BackendId;
  model?: string;
  usage?: Usage;
  branch?: string;
  worktree?: string;
  /** From the board folder. */
  log?: string;
  transcript?: string;
  /** Set once its log is committed. */
  isSaved?: boolean;
  /** The branch holds something that an agent wrote and no person saw. It carries over to the next run. */
  hasUnseenWrites?: boolean;
  /** How `verify` last went on this branch, whichever agent's turn it was. */
  verify?: CheckOutcome;
  /** The last agent that could write, which is the one that gets feedback. */
  author?: string;
  /** For `pending`: what starts once a person says so, and how often the work has been sent back. */
  next?: { agent: string; stage?: string; feedback?: string; rounds?: number };
  /** For `waiting`: what the user chose for the queue. */
  inQueue?: { agent?: string; backend?: string; model?: string };
  /** The user has seen how it ended. */
  isDismissed?: boolean;
}

/** One piece of what the model is sent. */
export interface ContextPiece {
  kind: string;
  path?: string;
  text: string;
}

/** One line of a run's transcript. */
export type RunEntry =
  | { type: 'context'; pieces: (ContextPiece & { tokens: number })[] }
  | { type: 'message'; message: Message }
  | { type: 'notice'; text: string }
  | {
      type: 'check';
      name: 'setup' | 'verify';
      command: string;
      outcome: CheckOutcome;
      detail: string;
      output: string;
    };

/** `number` counts a transcript's entries from 1. `text` streams the answer that the next entry will hold whole. */
export type RunEvent = { type: 'run'; id: string } & (
  | { state: RunState }
  | { number: number; entry: RunEntry }
  | { text: string }
);
