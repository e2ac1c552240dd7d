export interface EditorState {
  /** From the project's root. */
  path: string;
  languageId: string;
  text: string;
  /** An offset in the text. */
  cursor: number;
  selection?: string;
  diagnostics?: string[];
}

export interface FailedCommand {
  command: string;
  exitCode: number;
  output: string;
}

export type Tier = 'fast' | 'standard' | 'strongest';

/** What a host knows of the user: where they are, and their settings. */
export interface CoachOptions {
  editor?: EditorState;
  failedCommand?: FailedCommand;
  /** Model ids. Several, with commas between, serve several backends. */
  tiers?: Partial<Record<Tier, string>>;
  user?: string;
}

/** One thing that the coach adds to a request. The user may remove it. */
export interface CoachPiece {
  id: string;
  kind: 'coaching' | 'file' | 'selection' | 'diagnostics' | 'terminal' | 'snippet';
  label: string;
  /** Exactly what is sent. */
  text: string;
  path?: string;
  /** From 1, both included. */
  lines?: [number, number];
}

export interface Route {
  model: string;
  tier: Tier;
  reason: string;
}

export interface Component {
  name: string;
  /** From the project's root. */
  path: string;
  /** Markdown. */
  usage: string;
}

export interface Check {
  /** Out of 100. */
  score: number;
  reasons: string[];
}
