/** What a user can allow a model for a whole run. Board changes count as writes. */
export const PERMISSIONS = ['write', 'shell', 'mcp', 'fetch'] as const;
export type Permission = (typeof PERMISSIONS)[number];

/** Something that waits for a person. */
export interface Question {
  /** `trust` approves one exact value for the repository, and is remembered. */
  kind: Permission | 'trust';
  title: string;
  /** The exact command, address, arguments or value. */
  detail?: string;
  /** A unified diff of a write. */
  patch?: string;
  /** What else the person should know before they answer. */
  note?: string;
  /** The task's id or the thread's, so that a page can show the question in its place. */
  owner?: string;
}

export interface Answer {
  /** `run` approves this kind for the rest of the run or the chat turn. */
  decision: 'once' | 'run' | 'reject';
  /** For a rejection. The model receives it. */
  reason?: string;
}

export type Ask = (question: Question, signal?: AbortSignal) => Promise<Answer>;
