import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Turn {
  text?: string;
  /** `args` as text is sent as it is, malformed or not. */
  calls?: { name: string; args: object | string }[];
  /** An HTTP error in place of an answer. */
  status?: number;
  error?: string;
  headers?: Record<string, string>;
  /** Sent as it is after the text. */
  raw?: string;
  /** After the text: keep the stream open, drop the connection, or end it with no finish. */
  ending?: 'hang' | 'drop' | 'end';
  finish?: string;
  /** Given to every call, as some versions of Ollama do. */
  index?: number;
  /** Between two words. */
  delayMs?: number;
}

export interface Received {
  model: string;
  system: string;
  messages: { role: string; content: string }[];
  tools: string[];
  /** The content of the last message, such as a tool's result. */
  last: string;
  // biome-ignore lint/suspicious/noExplicitAny: as it came over the wire
  raw: any;
  key: string | undefined;
  headers: object;
  at: number;
}

type Step = string | Turn | ((request: Received) => string | Turn | Promise<string | Turn>);

export const toolCall = (name: string, args: object | string, text?: string): Turn => ({
  text,
  calls: [{ name, args }],
});

const textOf = (content): string =>
  Array.isArray(content) ? content.map((part) => part.text ?? textOf(part.content)).join('') : (content ?? '');
const argsText = (args) => (typeof args === 'string' ? args : JSON.stringify(args));
const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

/** How each protocol frames the parts of one answer. */
const OPENAI = {
  frame: (data) =>
    `data: ${JSON.stringify({ id: 'c', object: 'chat.completion.chunk', created: 1, model: 'm', ...data })}\n\n`,
  delta: (delta, finish = null) => OPENAI.frame({ choices: [{ index: 0, delta, finish_reason: finish }] }),
  start: () => OPENAI.delta({ role: 'assistant' }),
  text: (content) => OPENAI.delta({ content }),
  call: (index, id, name, args) =>
    OPENAI.delta({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }) +
    halves(args)
      .map((part) => OPENAI.delta({ tool_calls: [{ index, function: { arguments: part } }] }))
      .join(''),
  end: ({ calls, finish }: Turn) =>
    `${OPENAI.delta({}, finish ?? (calls ? 'tool_calls' : 'stop'))}${OPENAI.frame({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 } })}data: [DONE]\n\n`,
};

const event = (type, data = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`;
const MESSAGES = {
  whole: (id, model, text) => ({
    id,
    type: 'message',
    role: 'assistant',
    model,
    content: [{ type: 'text', text }],
    stop_reason: 'end_turn',
    usage: { input_tokens: 100, output_tokens: 20 },
  }),
  start: (id, model) =>
    event('message_start', {
      message: {
        id,
        type: 'message',
        role: 'assistant',
        model,
        content: [],
        usage: { input_tokens: 100, output_tokens: 1 },
      },
    }) + event('content_block_start', { index: 0, content_block: { type: 'text', text: '' } }),
  text: (text) => event('content_block_delta', { index: 0, delta: { type: 'text_delta', text } }),
  call: (index, id, name, args) =>
    event('content_block_stop', { index }) +
    event('content_block_start', { index: index + 1, content_block: { type: 'tool_use', id, name, input: {} } }) +
    event('content_block_delta', { index: index + 1, delta: { type: 'input_json_delta', partial_json: args } }),
  end: ({ calls }: Turn) =>
    event('content_block_stop', { index: calls?.length ?? 0 }) +
    event('message_delta', { delta: { stop_reason: calls ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 20 } }) +
    event('message_stop'),
};

/** A model on a loopback port that answers from a script, in the protocols of OpenAI and of Anthropic. */
export class ScriptedModel {
  requests: Received[] = [];
  /** What `/api/v1/models` lists, as LM Studio does. */
  models = [{ id: 'scripted', context: 32_768 }];
  /** False makes it any other compatible server, with `/v1/models` alone. */
  isLmStudio = true;
  /** Further answers by path, such as those of Ollama. */
  pages: Record<string, object> = {};
  /** Answers once the script has run out. */
  otherwise: Step = 'Done.';
  /** Streams that are open now. */
  open = 0;
  origin = '';
  private steps: Step[] = [];
  private count = 0;
  private readonly server = createServer(async (request, response) => {
    const send = (status, body, headers = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    const path = request.url.split('?')[0];
    if (this.pages[path]) return send(200, this.pages[path]);
    if (path === '/v1/models')
      return send(200, {
        object: 'list',
        data: [...this.models, { id: 'text-embedding-small' }].map(({ id }) => ({ id, object: 'model' })),
      });
    if (path === '/api/v1/models' && this.isLmStudio) return send(200, { models: this.listing() });
    const protocol = { '/v1/chat/completions': OPENAI, '/v1/messages': MESSAGES }[path];
    if (!protocol) return send(404, { error: `Unexpected endpoint (${request.method} ${path})` });

    const received = this.receive(await json(request), request.headers);
    const step = this.steps.shift() ?? this.otherwise;
    const answer = await (typeof step === 'function' ? step(received) : step);
    const turn = typeof answer === 'string' ? { text: answer } : answer;
    // Claude asks for a whole answer after a stream has failed.
    if (!turn.status && protocol === MESSAGES && !received.raw.stream)
      return send(200, MESSAGES.whole(`msg_${++this.count}`, received.model, turn.text));
    if (!turn.status) return this.stream(protocol, turn, received, response);
    send(
      turn.status,
      { type: 'error', error: { type: 'invalid_request_error', message: turn.error ?? 'Refused.' } },
      turn.headers,
    );
  });

  static start() {
    return new ScriptedModel().listen();
  }

  async listen() {
    await new Promise<void>((resolve) => this.server.listen(0, '127.0.0.1', resolve));
    this.origin = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  /** Aims the `lm-studio` backend here. */
  get env() {
    return { AGENT_BOARD_BASE_URL: `${this.origin}/v1` };
  }

  /** Forgets what came before. Each step answers one request. */
  script(...steps: Step[]) {
    [this.steps, this.requests, this.otherwise] = [steps, [], 'Done.'];
    return this;
  }

  stop() {
    this.server.closeAllConnections();
    this.server.close();
  }

  private listing() {
    const models = this.models.map(({ id, context }) => ({
      type: 'llm',
      key: id,
      display_name: id,
      max_context_length: 262_144,
      loaded_instances: context ? [{ id, config: { context_length: context } }] : [],
    }));
    return [{ type: 'embedding', key: 'nomic', loaded_instances: [], max_context_length: 2048 }, ...models];
  }

  private receive(raw, headers) {
    const all = raw.messages.map(({ role, content }) => ({ role, content: textOf(content) }));
    const messages = all.filter(({ role }) => role !== 'system');
    const received = {
      model: raw.model,
      system: textOf(raw.system) + all.flatMap(({ role, content }) => (role === 'system' ? content : [])).join(''),
      messages,
      tools: (raw.tools ?? []).map((tool) => tool.function?.name ?? tool.name),
      last: messages.at(-1)?.content,
      raw,
      key: headers.authorization ?? headers['x-api-key'],
      headers,
      at: performance.now(),
    };
    this.requests.push(received);
    return received;
  }

  private async stream(protocol, turn: Turn, { tools, model }: Received, response: ServerResponse) {
    this.open++;
    response.on('close', () => this.open--).writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(protocol.start(`msg_${++this.count}`, model));
    for (const word of turn.text?.match(/\s*\S+\s*/g) ?? []) {
      response.write(protocol.text(word));
      if (turn.delayMs) await sleep(turn.delayMs);
      if (response.destroyed) return;
    }
    if (turn.raw) response.write(turn.raw);
    if (turn.ending === 'hang') return;
    if (turn.ending) return turn.ending === 'end' ? response.end() : response.write('', () => response.destroy());
    turn.calls?.forEach(({ name, args }, index) => {
      // A CLI puts its server's name before a tool's.
      const offered = tools.find((tool) => tool.endsWith(`__${name}`)) ?? name;
      response.write(protocol.call(turn.index ?? index, `call_${++this.count}`, offered, argsText(args)));
    });
    response.end(protocol.end(turn));
  }
}
