/** `usage` exits with 2 in the CLI. The screens turn other codes into an offer, such as `stale` into "Keep mine". */
export type ErrorCode =
  | 'usage'
  | 'no-board'
  | 'not-found'
  | 'ambiguous'
  | 'invalid'
  | 'cycle'
  | 'unreadable'
  | 'stale'
  | 'conflict'
  | 'locked'
  | 'io'
  | 'git'
  | 'backend'
  | 'unapproved'
  | 'stopped';

/** A refusal whose message tells a person what happened and what to do next. */
export class BoardError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** Text that cannot be read, with the offset of the cause. */
export class ReadError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly offset = 0,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
