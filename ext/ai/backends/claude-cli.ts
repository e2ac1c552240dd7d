import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { InMemoryTransport, type JSONRPCMessage } from '@modelcontextprotocol/server';
import {
  type AgentBackend,
  BackendError,
  type BackendEvent,
  type ModelInfo,
  type ModelRequest,
  type ModelSession,
} from '../backend';
import { findProgram } from '../process-tree';
import type { UserAiSettings } from '../user-settings';
import { askProgram, type ProgramLink, programSession, TOOL_SERVER } from './program-session';

/** The least that any of its models has. The program shortens a longer conversation itself. */
const WINDOW = 200_000;
const SIGN_IN = 'Run "claude" in a terminal and sign in, or set ANTHROPIC_API_KEY.';

/** No tools, servers or saved sessions of its own, and every approval comes to us. The user's settings stay, since they may say where requests go. */
const FLAGS = [
  ...'-p --verbose --input-format stream-json --output-format stream-json --include-partial-messages'.split(' '),
  ...[
    '--setting-sources',
    'user',
    '--strict-mcp-config',
    '--tools',
    '',
    '--disable-slash-commands',
    '--no-session-persistence',
  ],
  ...'--permission-mode manual --permission-prompt-tool stdio'.split(' '),
];

interface Greeting {
  models?: { value: string; displayName: string }[];
  account?: { tokenSource?: string; apiKeySource?: string; apiProvider?: string };
}

type ControlRequest =
  | { subtype: 'mcp_message'; message: JSONRPCMessage & { id?: string | number } }
  | { subtype: 'can_use_tool'; tool_name: string; input: unknown };

type Tokens = Partial<
  Record<'input_tokens' | 'cache_read_input_tokens' | 'cache_creation_input_tokens' | 'output_tokens', number>
>;

/** The lines that we act on. */
type Line =
  | { type: 'control_request'; request_id: string; request: ControlRequest }
  | { type: 'control_response'; response: { response?: Greeting; error?: string } }
  | {
      type: 'stream_event';
      /** Set where a stream broke off. The answer then comes again from its start. */
      abandoned_blocks?: object;
      event: { type: string; delta?: { text?: string }; usage?: Tokens; message?: { id: string; usage?: Tokens } };
    }
  | { type: 'assistant'; error?: string; message: { id: string; content: { text?: string }[] } }
  | { type: 'system'; subtype: string }
  | { type: 'result'; is_error: boolean; subtype: string; result?: string; errors?: string[] };

const SYSTEM_EVENTS: Record<string, BackendEvent> = {
  api_retry: { type: 'notice', text: 'Claude had an error from its service and tries again.' },
  compact_boundary: { type: 'notice', text: 'Claude summarised the earlier steps to fit its window.' },
};

const CUT_SHORT: BackendEvent = { type: 'retry', text: 'The answer was cut short. Trying again.' };

function streamEvent({ delta, usage, message }: (Line & { type: 'stream_event' })['event']): BackendEvent {
  const sent = message?.usage;
  const input =
    (sent?.input_tokens ?? 0) + (sent?.cache_read_input_tokens ?? 0) + (sent?.cache_creation_input_tokens ?? 0);
  if (sent ?? usage) return { type: 'usage', usage: { input, output: usage?.output_tokens ?? 0 } };
  return delta?.text ? { type: 'text', text: delta.text } : { type: 'working' };
}

/** Turns the program's lines into events. */
function reporterTo(link: ProgramLink): (line: Line) => void {
  let streamed: string | undefined;
  return (line) => {
    if (line.type === 'result') {
      const said = line.result ?? line.errors?.join(' ') ?? line.subtype;
      if (line.is_error) link.fail(`Claude failed: ${said}${/log ?in|api key|auth/i.test(said) ? ` ${SIGN_IN}` : ''}`);
      else link.emit({ type: 'end' });
    } else if (line.type === 'stream_event') {
      streamed = line.event.message?.id ?? streamed;
      link.emit(line.abandoned_blocks ? CUT_SHORT : streamEvent(line.event));
    } else if (line.type === 'assistant' && !line.error && line.message.id !== streamed) {
      // Where a stream fails, it asks for the answer in one piece.
      for (const { text } of line.message.content) if (text) link.emit({ type: 'text', text });
    } else link.emit((line.type === 'system' && SYSTEM_EVENTS[line.subtype]) || { type: 'working' });
  };
}

/** Our tools as an MCP server whose messages travel on the program's own input and output. */
async function serveTools(
  link: ProgramLink,
  { tools }: Pick<ModelRequest, 'tools'>,
): Promise<(request: ControlRequest) => Promise<object>> {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const replies = new Map<unknown, (message: JSONRPCMessage) => void>();
  near.onmessage = (message) => replies.get((message as { id?: unknown }).id)?.(message);
  await link.toolServer(tools).connect(far);
  return async (request) => {
    if (request.subtype !== 'mcp_message')
      return request.tool_name?.startsWith(`mcp__${TOOL_SERVER}__`)
        ? { behavior: 'allow', updatedInput: request.input }
        : { behavior: 'deny', message: `Use the ${TOOL_SERVER} tools.` };
    const { id } = request.message;
    const reply =
      id === undefined ? { jsonrpc: '2.0', result: {} } : new Promise((resolve) => replies.set(id, resolve));
    await near.send(request.message);
    const mcp_response = await reply;
    replies.delete(id);
    return { mcp_response };
  };
}

export class ClaudeCliBackend implements AgentBackend {
  readonly id = 'claude-cli';
  readonly name = 'Claude CLI';
  readonly addsOwnPrompt = true;
  readonly resultCharacters = 24_000;
  readonly notice =
    'Your prompts and the code that the model reads go to Anthropic, or wherever your "claude" is set to send them. Its own tools and hooks are off. It adds a short prompt of its own.';

  constructor(private readonly settings: UserAiSettings) {}

  private get program(): string {
    const program = findProgram(this.settings.claudeCommand);
    if (program) return program;
    throw new BackendError(
      `"${this.settings.claudeCommand}" was not found. Install it with "npm install -g @anthropic-ai/claude-code". ${SIGN_IN}`,
    );
  }

  /** Prompts go by standard input, since a command line is short on Windows and visible to all. */
  private async start(
    link: ProgramLink,
    { system, tools }: Pick<ModelRequest, 'system' | 'tools'>,
    model = 'default',
  ): Promise<[Greeting, (line: object) => void]> {
    const answer = await serveTools(link, { tools });
    const settings = join(link.folder, 'settings.json');
    writeFileSync(settings, JSON.stringify({ disableAllHooks: true, outputStyle: 'default' }));
    const flags = [...FLAGS, '--settings', settings, ...(model === 'default' ? [] : [`--model=${model}`])];
    const child = link.start('Claude', this.program, flags, {
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
      ENABLE_TOOL_SEARCH: 'false',
    });
    const send = (line: object): void => void child.stdin.write(`${JSON.stringify(line)}\n`);
    const report = reporterTo(link);
    const { promise: greeting, resolve, reject } = Promise.withResolvers<Greeting>();
    const hear = async (text: string): Promise<void> => {
      if (!text.startsWith('{')) return;
      const line = JSON.parse(text) as Line;
      if (line.type === 'control_response')
        return line.response.error ? reject(line.response.error) : resolve(line.response.response ?? {});
      if (line.type !== 'control_request') return report(line);
      const response = { subtype: 'success', request_id: line.request_id, response: await answer(line.request) };
      send({ type: 'control_response', response });
    };
    createInterface({ input: child.stdout }).on('line', (text) =>
      hear(text).catch((error: unknown) => link.fail(error)),
    );
    const request = {
      subtype: 'initialize',
      systemPrompt: [system],
      sdkMcpServers: tools.length > 0 ? [TOOL_SERVER] : [],
    };
    send({ type: 'control_request', request_id: 'hello', request });
    return [await greeting, send];
  }

  models(): Promise<ModelInfo[]> {
    return askProgram(this.settings.claudeCommand, async (link) => {
      const [{ models = [], account }] = await this.start(link, { system: '', tools: [] });
      const isOwnService = (account?.apiProvider ?? 'firstParty') === 'firstParty';
      if (isOwnService && account?.tokenSource === 'none' && !account.apiKeySource)
        throw new BackendError(`Claude is not signed in. ${SIGN_IN}`);
      return models.map(({ value, displayName }) => ({ id: value, name: displayName, window: WINDOW }));
    });
  }

  /** It takes full model names that it does not list, and says so if one is wrong. */
  async model(wanted = 'default'): Promise<ModelInfo> {
    void this.program;
    return { id: wanted, name: wanted, window: WINDOW };
  }

  open(): ModelSession {
    return programSession(async (link, request, prompt) => {
      const [, send] = await this.start(link, request, request.model.id);
      // Without `client_composed`, "@path" in a prompt would attach that file.
      send({ type: 'user', client_composed: true, message: { role: 'user', content: prompt } });
    });
  }
}
