import type { ErrorCode } from '../../model/errors';
import type { Stage } from '../../model/stages';
import type { Problem, Task } from '../../model/task';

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

export type Reply = { kind: 'reply'; id: number; undo?: string; redo?: string } & (
  | { result: unknown }
  | { error: Failure }
);

/** Something that the user asked for outside the page, as from the command palette. */
export type Intent = { kind: 'intent' } & ({ action: 'show'; path: string } | { action: 'add' });

export type HostMessage = Changes | Reply | Intent | { kind: 'unavailable'; reason: string };

/** What only a host can do. Every other request is a message of the command table. */
export type HostRequest = { type: 'openFile'; path: string; line?: number } | { type: 'findPaths'; text: string };

export type PageMessage = { kind: 'hello' } | { kind: 'request'; id: number; message: unknown };
