import type { BackendId, Message, ToolCall, ToolSpec, Usage } from '../model/agents/conversation';
import { BoardError } from '../model/errors';

export interface ModelInfo {
  id: string;
  name: string;
  /** How many tokens a request may have. */
  window: number;
  /** Set for a model that is not loaded yet. Its true window is known once it has answered. */
  isWindowGuessed?: boolean;
}

export interface ModelRequest {
  model: ModelInfo;
  system: string;
  messages: readonly Message[];
  tools: readonly ToolSpec[];
}

export type BackendEvent =
  | { type: 'text'; text: string }
  | { type: 'tool-call'; call: ToolCall }
  | { type: 'usage'; usage: Usage }
  | { type: 'notice'; text: string }
  /** A program asks its model again, so the step's text so far is void. */
  | { type: 'retry'; text: string }
  /** The answer ended at the model's length limit. */
  | { type: 'cut' }
  /** A sign of life with nothing to show, as while a model reasons. */
  | { type: 'working' };

/** One conversation. Each step streams one answer, and the next step brings the results of its tool calls. */
export interface ModelSession {
  step(request: ModelRequest, signal: AbortSignal): AsyncIterable<BackendEvent>;
  /** Ends whatever the session started. */
  stop(): void;
}

/** A way to reach models. It only translates: tools, approvals and retries are the agent loop's. */
export interface AgentBackend {
  readonly id: BackendId;
  readonly name: string;
  /** Where code goes, and what the backend does that we cannot show or stop. Said before its first use. */
  readonly notice: string;
  /** Set for a program that puts a prompt of its own before ours. */
  readonly addsOwnPrompt?: boolean;
  /** For a program that would cut a longer tool result out of our sight. */
  readonly resultCharacters?: number;
  /** Throws when the backend is not available, with the reason and the fix. */
  models(): Promise<ModelInfo[]>;
  /** The model of that name, or the backend's usual one. Throws like `models`. */
  model(wanted?: string): Promise<ModelInfo>;
  open(): ModelSession;
}

/** `passing` may work if tried again. `overflow` may work with a shorter request. */
export class BackendError extends BoardError {
  constructor(
    message: string,
    readonly kind: 'passing' | 'overflow' | 'lasting' = 'lasting',
    readonly retryAfterMs?: number,
  ) {
    super('backend', message);
  }
}

export const endlessAnswer = (): BackendError =>
  new BackendError('The model kept writing without end, so it was stopped.');

export const soundsLikeOverflow = (message: string): boolean =>
  /context.{0,20}(length|window|size|overflow)|too (long|large)|too many tokens|token limit|n_ctx/i.test(message);
