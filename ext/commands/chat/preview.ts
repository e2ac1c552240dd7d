import type { ModelChoice } from '../../ai/agent-loop';
import { type ChatRequest, specOf } from '../../ai/context/request';
import { McpServers } from '../../ai/mcp/servers';
import { type Message, type ToolSpec, transcriptOf } from '../../model/agents/conversation';
import type { Chip } from '../../model/chat/pieces';
import type { Thread } from '../../model/chat/thread';
import { messageOf } from '../../model/errors';
import { ThreadFile } from '../../store/threads';
import { previewModel, type Wanted } from '../agents/choose-model';
import type { Context } from '../command';
import type { ChatInput } from './input';
import type { Obstacle } from './materials';
import { type Prepared, prepareChat } from './prepare';

/** A request as the user is shown it. */
export interface ShownRequest {
  messages: { role: string; content: string; calls?: unknown; callId?: string }[];
  tools: ToolSpec[];
  context: Chip[];
  removed: ChatRequest['removed'];
  tokens: number;
  window: number;
  backend?: string;
  model?: string;
  /** What else will happen, that the messages do not show. */
  notes: string[];
}

export interface Preview {
  request: ShownRequest;
  obstacles: Obstacle[];
  /** Why no backend can be used. */
  backendProblem?: string;
  /** The coach's score and tips. */
  coaching?: string;
  needsSummary: boolean;
  /** An MCP server is starting, so this will change. */
  isUnsettled: boolean;
  /** MCP servers that failed or wait for approval. */
  idleServers: string[];
}

const shownMessage = (message: Message): ShownRequest['messages'][number] =>
  message.role === 'tool' ? { role: 'tool', content: message.content, callId: message.callId } : message;

export const coachingOf = ({ coached }: Prepared): string | undefined =>
  coached && [coached.summary, ...coached.tips].join(' ');

export function showRequest({ choice, coached, window }: Prepared, request: ChatRequest): ShownRequest {
  const { system, messages, tools, chips, removed, tokens, needsSummary } = request;
  const program = choice?.backend.addsOwnPrompt ? choice.backend.name : undefined;
  const notes = [
    program &&
      `${program} adds a prompt of its own, which cannot be shown here. It takes the conversation as one text.`,
    choice?.backend.id === 'copilot-lm' &&
      'VS Code has no system role, so the system prompt goes as the first user message.',
    needsSummary &&
      'The history is too long for the window. Sending first has the model summarise the older turns, and the summary replaces them here.',
    coached?.recalled &&
      `The project has ${coached.recalled.name} already, so nothing will be sent unless you generate anyway.`,
    ...chips.map(({ label, cut }) => cut && `${label} is cut: ${cut}.`),
  ];
  return {
    messages: [
      ...(system ? [{ role: 'system', content: system }] : []),
      ...(program ? [{ role: 'user', content: transcriptOf(messages) }] : messages.map(shownMessage)),
    ],
    tools: tools.map(specOf),
    context: chips,
    removed,
    tokens,
    window,
    backend: choice?.backend.id,
    model: choice?.model.id,
    notes: notes.filter((note) => typeof note === 'string'),
  };
}

const MODEL_FRESH_MS = 15_000;
let lastAsked: { key: string; at: number; choice: Promise<ModelChoice> } | undefined;

/** Asking a backend can start a program, which is too slow for each keystroke. */
function recentModel(context: Context, wanted: Wanted): Promise<ModelChoice> {
  const key = JSON.stringify([context.store.location.folder, wanted]);
  const ask = async (): Promise<ModelChoice> => {
    const choice = await previewModel(context, wanted);
    let models: ReturnType<ModelChoice['backend']['models']> | undefined;
    const listOnce = (): typeof models => {
      models ??= choice.backend.models();
      return models;
    };
    return { ...choice, backend: Object.create(choice.backend, { models: { value: listOnce } }) };
  };
  if (lastAsked?.key !== key || Date.now() - lastAsked.at > MODEL_FRESH_MS)
    lastAsked = { key, at: Date.now(), choice: ask() };
  return lastAsked.choice;
}

/** What sending would do. It calls no model and writes nothing. */
export async function previewChat(
  context: Context,
  thread: Thread,
  input: ChatInput,
  isExact: boolean,
): Promise<Preview> {
  let backendProblem: string | undefined;
  const choose = (wanted: Wanted): Promise<ModelChoice | undefined> =>
    (isExact ? previewModel : recentModel)(context, wanted).catch((error: unknown) => {
      if ((error as { code?: string }).code === 'invalid') throw error;
      backendProblem = messageOf(error);
      return undefined;
    });
  const prepared = await prepareChat(context, thread, input, { isExact, choose });
  const request = prepared.requestAfter(prepared.parent);
  const shown = showRequest(prepared, request);
  const servers = McpServers.of(context.store);
  return {
    request: { ...shown, notes: [...shown.notes, ...servers.problems()] },
    obstacles: [...prepared.obstacles, ...(request.problem ? [{ message: request.problem }] : [])],
    backendProblem,
    coaching: coachingOf(prepared),
    needsSummary: request.needsSummary,
    idleServers: servers
      .status()
      .flatMap(({ name, state }) => (state === 'failed' || state === 'unapproved' ? name : [])),
    isUnsettled: servers.status().some(({ state }) => state === 'starting'),
  };
}

/** For a page, while the user types. */
export const previewDraft = (context: Context, input: ChatInput & { thread: string }): Promise<Preview> =>
  previewChat(context, new ThreadFile(context.store.location, input.thread).thread, input, false);
