import { APIConnectionError, APIConnectionTimeoutError, APIError, OpenAI } from 'openai';
import type { ChatCompletionChunk, ChatCompletionMessageParam } from 'openai/resources';
import type { Message, ToolCall } from '../../model/agents/conversation';
import { messageOf } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import {
  type AgentBackend,
  BackendError,
  type BackendEvent,
  endlessAnswer,
  type ModelInfo,
  type ModelRequest,
  type ModelSession,
  soundsLikeOverflow,
} from '../backend';
import { patientFetch } from '../patient-fetch';
import type { UserAiSettings } from '../user-settings';
import { listModels, UNKNOWN_WINDOW } from './server-models';

function toOpenAi(message: Message): ChatCompletionMessageParam {
  const { content } = message;
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content };
  if (message.role === 'user' || !message.calls?.length) return { role: message.role, content };
  const calls = message.calls.map(({ id, name, arguments: json }) => ({
    id,
    type: 'function' as const,
    function: { name, arguments: json },
  }));
  return { role: 'assistant', content, tool_calls: calls };
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const value = headers?.get('retry-after');
  if (!value) return undefined;
  return Math.max(0, /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now()) || 0;
}

/** Ollama lists "llama3" as "llama3:latest". */
const isCalled = ({ id, name }: ModelInfo, wanted: string): boolean =>
  [wanted, `${wanted}:latest`].includes(id) || name === wanted;

/** In one answer, of calls and of reasoning. JSON makes the largest file that a tool writes longer. */
const [MOST_CALLS, MOST_UNSEEN_CHARACTERS] = [200, 4 * LIMITS.fileBytes];

/** Servers differ in their name for a model's reasoning. */
const unseenIn = (
  delta?: ChatCompletionChunk.Choice.Delta & { reasoning?: string; reasoning_content?: string },
): number =>
  (delta?.tool_calls ?? []).reduce(
    (sum, call) => sum + (call.function?.arguments?.length ?? 0),
    (delta?.reasoning_content ?? delta?.reasoning)?.length ?? 0,
  );

type CallSoFar = ToolCall & { index: number };

function addToCalls(
  calls: CallSoFar[],
  { index, id, function: part }: ChatCompletionChunk.Choice.Delta.ToolCall,
): void {
  // Some versions of Ollama give every call the index 0.
  const last = calls.findLast((known) => known.index === index);
  const call = last && !(id && last.id && id !== last.id) ? last : { index, id: id ?? '', name: '', arguments: '' };
  if (call !== last) calls.push(call);
  call.name ||= part?.name ?? '';
  call.arguments += part?.arguments ?? '';
}

/** LM Studio, Ollama, and any other server with OpenAI's chat completions. */
export class LmStudioBackend implements AgentBackend {
  readonly id = 'lm-studio';
  readonly name = 'LM Studio or a compatible server';
  readonly notice: string;
  /** Without any password that it holds. */
  private readonly address: string;

  constructor(private readonly settings: UserAiSettings) {
    this.address = settings.baseUrl.replace(/\/\/[^/]*@/, '//');
    this.notice = `Your prompts and the code that the model reads go to ${this.address}.`;
  }

  private client(send: typeof patientFetch): OpenAI {
    const { baseUrl, apiKey } = this.settings;
    if (!/^https?:\/\//i.test(baseUrl) || !URL.canParse(baseUrl))
      throw new BackendError(`"${this.address}" is not a server's address. Write it like http://localhost:1234/v1.`);
    // The library would add the keys and headers that the environment holds for OpenAI's own service.
    const headers = { 'Content-Type': 'application/json', ...(apiKey && { Authorization: `Bearer ${apiKey}` }) };
    return new OpenAI({
      baseURL: new URL(baseUrl).pathname === '/' ? new URL('/v1', baseUrl).href : baseUrl,
      apiKey: 'unused',
      fetch: (url, request) => send(url, { ...request, headers, redirect: 'error' }),
      maxRetries: 0,
      logLevel: 'off',
      timeout: 2 ** 31 - 1,
    });
  }

  private failure(error: unknown): BackendError {
    if (error instanceof BackendError) return error;
    if (error instanceof APIConnectionTimeoutError)
      return new BackendError(`${this.address} did not answer in time.`, 'passing');
    if (error instanceof APIConnectionError)
      return new BackendError(
        `Nothing answers at ${this.address}. Start LM Studio's server ("lms server start") or Ollama, or give another address in the setting agentBoard.lmStudio.baseUrl or in AGENT_BOARD_BASE_URL.`,
        'passing',
      );
    if (!(error instanceof APIError))
      return new BackendError(`The answer was cut short: ${messageOf(error)}`, 'passing');
    const { status = 500, headers, code } = error;
    const said = `${this.address} answered: ${error.message.slice(0, 500)}`;
    if (status === 401 || status === 403)
      return new BackendError(`${said}\nGive its key with "Agent Board: Set API Key" or in AGENT_BOARD_API_KEY.`);
    if (status !== 429 && soundsLikeOverflow(said)) return new BackendError(said, 'overflow');
    const mayPass = (status === 429 && code !== 'insufficient_quota') || status === 408 || status >= 500;
    return new BackendError(said, mayPass ? 'passing' : 'lasting', retryAfterMs(headers));
  }

  async models(): Promise<ModelInfo[]> {
    const { model, contextWindow } = this.settings;
    const listed = await listModels(this.client(fetch)).catch((error: unknown) => {
      // Some servers list nothing, and serve the model that is named.
      if (model && error instanceof APIError && error.status === 404) return [];
      throw this.failure(error);
    });
    const own =
      model === undefined
        ? []
        : [listed.find((info) => isCalled(info, model)) ?? { id: model, name: model, window: UNKNOWN_WINDOW }];
    const models = [...new Set([...own, ...listed])];
    if (models.length === 0)
      throw new BackendError(`${this.address} has no language model. Download and load one there.`);
    return models.map((info) => (contextWindow ? { ...info, window: contextWindow, isWindowGuessed: false } : info));
  }

  async model(wanted?: string): Promise<ModelInfo> {
    const models = await this.models();
    const model = wanted === undefined ? models[0] : models.find((info) => isCalled(info, wanted));
    if (model) return model;
    throw new BackendError(
      `${this.address} has no model "${wanted}". It has ${models
        .slice(0, 20)
        .map(({ id }) => id)
        .join(', ')}.`,
    );
  }

  open(): ModelSession {
    return { step: (request, signal) => this.step(request, signal), stop() {} };
  }

  private async *step(
    { model, system, messages, tools }: ModelRequest,
    signal: AbortSignal,
  ): AsyncIterable<BackendEvent> {
    const calls: CallSoFar[] = [];
    let finish: string | null | undefined;
    let [hasAnswer, unseen] = [false, 0];
    try {
      const stream = await this.client(patientFetch).chat.completions.create(
        {
          model: model.id,
          messages: [...(system ? [{ role: 'system' as const, content: system }] : []), ...messages.map(toOpenAi)],
          tools:
            tools.length > 0
              ? tools.map(({ name, description, schema }) => ({
                  type: 'function',
                  function: { name, description, parameters: schema },
                }))
              : undefined,
          stream: true,
          stream_options: { include_usage: true },
        },
        { signal },
      );
      for await (const { choices, usage } of stream) {
        const { delta, finish_reason } = choices?.[0] ?? {};
        finish ??= finish_reason;
        hasAnswer ||= Boolean(delta?.content || delta?.tool_calls?.length);
        for (const part of delta?.tool_calls ?? []) addToCalls(calls, part);
        unseen += unseenIn(delta);
        if (calls.length > MOST_CALLS || unseen > MOST_UNSEEN_CHARACTERS) throw endlessAnswer();
        if (usage) yield { type: 'usage', usage: { input: usage.prompt_tokens, output: usage.completion_tokens } };
        yield delta?.content ? { type: 'text', text: delta.content } : { type: 'working' };
      }
    } catch (error) {
      throw this.failure(error);
    }
    // LM Studio reports an overflow as a stream with nothing in it.
    if (!hasAnswer && finish !== 'stop') throw new BackendError(`${this.address} gave an empty answer.`, 'overflow');
    if (!finish) throw new BackendError('The answer was cut short.', 'passing');
    if (finish === 'length') yield { type: 'cut' };
    for (const { index: _, ...call } of calls) yield { type: 'tool-call', call };
  }
}
