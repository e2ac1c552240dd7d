export const BACKEND_IDS = ['copilot-lm', 'claude-cli', 'lm-studio', 'cline'] as const;
export type BackendId = (typeof BACKEND_IDS)[number];

export interface ToolCall {
  id: string;
  name: string;
  /** JSON as the model wrote it, which may be malformed. */
  arguments: string;
}

/** `rejected` is a person's answer. `refused` is a rule's. */
export type ToolOutcome = 'done' | 'failed' | 'rejected' | 'refused';

export interface ToolMessage {
  role: 'tool';
  callId: string;
  name: string;
  content: string;
  outcome: ToolOutcome;
  /** What was asked, in one line for a person. */
  summary: string;
}

export type Message =
  { role: 'user'; content: string } | { role: 'assistant'; content: string; calls?: ToolCall[] } | ToolMessage;

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema of the arguments. */
  schema: Record<string, unknown>;
}

export interface Usage {
  input: number;
  output: number;
  /** Set where the backend gives no figures. */
  isEstimate?: boolean;
}

/** The one stream that chat, task runs and the coach all show. */
export type AgentEvent =
  | { type: 'text'; text: string }
  /** A finished answer or tool result, in the order of the conversation. An answer repeats its `text` events. */
  | { type: 'message'; message: Message }
  /** `acts` is for a call that needs approval. */
  | { type: 'tool-start'; callId: string; summary: string; acts: boolean }
  /** The total so far. */
  | { type: 'usage'; usage: Usage }
  /** The text since the last message is void, and the request goes out again. */
  | { type: 'retry'; text: string }
  | { type: 'notice'; text: string };

/** Tokenisers differ by model. This errs high: 3.5 ASCII characters to a token, and any other character a whole one. */
export function estimateTokens(text: string): number {
  const others = text.length - text.replace(/[\u0080-\uffff]+/g, '').length;
  return Math.ceil((text.length - others) / 3.5) + others;
}

export const messageTokens = (message: Message): number =>
  4 +
  estimateTokens(
    message.content + (message.role === 'assistant' && message.calls ? JSON.stringify(message.calls) : ''),
  );

export const toolTokens = ({ name, description, schema }: ToolSpec): number =>
  estimateTokens(name + description + JSON.stringify(schema));

/** The start and the end, with a line between them that says so. */
export function cutMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = length >> 1;
  return `${text.slice(0, half)}\n[${text.length - 2 * half} characters left out]\n${text.slice(text.length - half)}`.toWellFormed();
}

/** A fence that no line of the text can close. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}

/** A conversation as one text, for a backend that takes only a prompt. */
export function transcriptOf(messages: readonly Message[]): string {
  if (messages.length === 1) return (messages[0] as Message).content;
  const turns = messages.map((message) => {
    if (message.role === 'tool') return `<result of="${message.name}">\n${message.content}\n</result>`;
    const calls = message.role === 'assistant' ? (message.calls ?? []) : [];
    const lines = [message.content, ...calls.map((call) => `(called ${call.name} with ${call.arguments})`)];
    return `<${message.role}>\n${lines.filter(Boolean).join('\n')}\n</${message.role}>`;
  });
  return `This is our conversation so far. Go on from its end.\n\n${turns.join('\n\n')}`;
}
