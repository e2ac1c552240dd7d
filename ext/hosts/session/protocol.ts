import type { LiveEvent } from '../../commands/events';
import type { Conflicts } from '../../commands/git/resolve';
import type { ProposalRequest } from '../../commands/planning/auto-plan';
import type { RunEvent, RunState } from '../../model/agents/run';
import type { Answer, Question } from '../../model/approval';
import type { ErrorCode } from '../../model/errors';
import type { Proposal } from '../../model/planning/proposal';
import type { Stage } from '../../model/stages';
import type { Problem, Task } from '../../model/task';
import type { Claim } from '../../store/claims';
import type { BranchStatus } from '../../store/versions/branch-status';
import type { ChatIntent, ChatRequest } from './chat-requests';

/** Everything about a board but its tasks. */
export interface BoardInfo {
  exists: boolean;
  name: string;
  folder: string;
  stages: Stage[];
  maxTasksPerStage: number | null;
  numericRanks: boolean;
  problems: Problem[];
}

/** The difference from change `number - 1`. Change 1 is the difference from nothing. */
export interface Changes {
  kind: 'changes';
  number: number;
  info: BoardInfo;
  changed: Task[];
  /** Paths. */
  removed: string[];
}

export interface Failure {
  code: ErrorCode | 'internal';
  message: string;
}

export type Reply = { kind: 'reply'; id: number; undo?: string; redo?: string; warnings?: string[] } & (
  | { result: unknown }
  | { error: Failure }
);

/** It follows the first paint, and changes apart from the tasks. */
export interface GitState extends BranchStatus {
  /** Changes whenever a ref does. */
  version: string;
  /** Why there is nothing from git. */
  problem?: string;
  hasMergeDriver?: boolean;
  merging?: Conflicts;
}

/** The path of the task whose branch is checked out. */
export const currentTaskPath = (state: GitState | undefined): string | undefined =>
  Object.entries(state?.branches ?? {}).find(([, branch]) => branch.isCurrent)?.[0];

export interface OpenQuestion extends Question {
  key: number;
}

export interface ActivityState {
  runs: RunState[];
  claims: Claim[];
  questions: OpenQuestion[];
}

export type Screen = 'board' | 'plans' | 'sprints' | 'insights' | 'agents';

/** Something that the user asked for outside the page, as from the command palette. */
export type Intent = { kind: 'intent' } & (
  | { action: 'show'; path: string; withHistory?: boolean }
  | { action: 'add' | 'reveal' | 'history' }
  | { action: 'plan'; request?: ProposalRequest; proposal?: Proposal }
  | { action: 'screen'; screen: Screen; item?: string }
  | { action: 'chat'; chat: ChatIntent }
  | { action: 'review'; base: string }
);

export type HostMessage =
  | Changes
  | Reply
  | Intent
  | { kind: 'git'; state: GitState }
  | { kind: 'activity'; state: ActivityState }
  | { kind: 'run'; event: RunEvent }
  | { kind: 'records' }
  | { kind: 'event'; id: number; event: LiveEvent }
  | { kind: 'unavailable'; reason: string };

/** What only a host can do. Every other request is a message of the command table. */
export type HostRequest =
  | { type: 'openFile'; path: string; line?: number }
  | { type: 'findPaths'; text: string }
  | { type: 'openDiff'; id: string; path?: string; commit?: string }
  | { type: 'openPullRequest'; id: string }
  | { type: 'openPlanPullRequest' }
  | { type: 'openWorktree'; id: string }
  | { type: 'switchBoard'; root: string }
  | { type: 'existingTasks' }
  | { type: 'useExistingTasks'; folder?: string }
  | { type: 'followAdvice'; message: string; step: number }
  | { type: 'answer'; key: number; answer: Answer }
  | ChatRequest;

/** `painted` follows change 1, and is what git waits for. */
export type PageMessage =
  | { kind: 'hello' }
  | { kind: 'painted' }
  | { kind: 'cancel'; id: number }
  | { kind: 'request'; id: number; message: unknown };
