import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type ClientContext,
  client,
  type NewSessionResponse,
  ndJsonStream,
  PROTOCOL_VERSION,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
} from '@agentclientprotocol/sdk';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import type { ToolSpec } from '../../model/agents/conversation';
import { messageOf } from '../../model/errors';
import { type AgentBackend, BackendError, type ModelInfo, type ModelSession } from '../backend';
import { findProgram } from '../process-tree';
import type { UserAiSettings } from '../user-settings';
import { clineEnvironment } from './cline-settings';
import { askProgram, type ProgramLink, programSession, TOOL_SERVER } from './program-session';

/** The protocol does not tell it. The program shortens a longer conversation itself. */
const WINDOW = 128_000;
const AUTH_REQUIRED = -32_000;

/** On a loopback port, at an address that only the program is told. */
async function serveTools(link: ProgramLink, tools: readonly ToolSpec[]): Promise<string> {
  const path = `/${randomUUID()}`;
  const handle = toNodeHandler(createMcpHandler(() => link.toolServer(tools)));
  const server = createServer((request, response) =>
    request.url === path && !request.headers.origin ? void handle(request, response) : response.writeHead(404).end(),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  link.onStop(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`;
}

/** A call to one of our tools may go ahead, since it then meets our own rules. Any tool of the program's own may not. */
function decide(
  link: ProgramLink,
  tools: readonly ToolSpec[],
  { toolCall, options }: RequestPermissionRequest,
  announced: RequestPermissionRequest['toolCall'] | undefined,
): RequestPermissionResponse {
  const name = (toolCall.title ?? announced?.title)?.split(/[:{]/)[0] ?? '';
  const wordsOf = (text: string): string => ` ${text.split(/[^a-z0-9-]+/i).join(' ')} `;
  const has = (part: string): boolean => wordsOf(name).includes(wordsOf(part));
  const isOurs =
    (toolCall.kind ?? announced?.kind ?? 'other') === 'other' &&
    has(TOOL_SERVER) &&
    tools.some((tool) => has(tool.name));
  if (!isOurs) link.emit({ type: 'notice', text: `Refused the program's own tool: ${name}` });
  const option = options.find(({ kind }) => kind === (isOurs ? 'allow_once' : 'reject_once'));
  return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
}

/** The session's choice of model, with the current one first. */
function modelOption({ configOptions }: NewSessionResponse): { id: string; models: ModelInfo[] } | undefined {
  const option = configOptions?.find(({ category }) => category === 'model');
  if (option?.type !== 'select') return undefined;
  const models = option.options
    .flatMap((item) => ('options' in item ? item.options : item))
    .map(({ value, name }) => ({ id: value, name, window: WINDOW }))
    .sort((a, b) => Number(b.id === option.currentValue) - Number(a.id === option.currentValue));
  return { id: option.id, models };
}

/** Cline, or any other program that speaks the Agent Client Protocol. */
export class AcpBackend implements AgentBackend {
  readonly id = 'cline';
  readonly name: string;
  readonly addsOwnPrompt = true;
  readonly notice: string;
  readonly resultCharacters: number;
  private readonly isCline: boolean;

  constructor(private readonly settings: UserAiSettings) {
    const command = settings.acpCommand.join(' ');
    this.isCline = /\bcline\b/i.test(command);
    this.resultCharacters = this.isCline ? 5000 : 24_000;
    this.name = this.isCline ? 'Cline' : command;
    const ownTools = this.isCline
      ? 'Its own tools are off, but your personal Cline rules, hooks and plugins still apply.'
      : 'Its own tools are refused when it asks for them, but one that it uses without asking cannot be stopped.';
    this.notice = `Your prompts and the code that the model reads go to the provider that ${this.name} is set to use. ${ownTools} It adds a prompt of its own.`;
  }

  private get program(): string {
    const [name = ''] = this.settings.acpCommand;
    const program = findProgram(name);
    if (program) return program;
    throw new BackendError(
      `"${name}" was not found. Install Cline with "npm install -g cline" and run "cline auth", or name another ACP agent in the setting agentBoard.acp.command or in AGENT_BOARD_ACP_COMMAND.`,
    );
  }

  private async fail(error: unknown): Promise<never> {
    if (error instanceof BackendError) throw error;
    // A broken pipe means that the program has ended, and the link is about to say how.
    if (typeof (error as { code?: unknown }).code !== 'number') await sleep(1500, undefined, { ref: false });
    const fix = this.isCline
      ? 'Run "cline auth", or set CLINE_PROVIDER and CLINE_API_KEY.'
      : 'Sign in with that program first.';
    const needsAuth = (error as { code?: number }).code === AUTH_REQUIRED;
    throw new BackendError(
      needsAuth ? `${this.name} is not signed in. ${fix}` : `${this.name} failed: ${messageOf(error)}`,
    );
  }

  private async start(link: ProgramLink, tools: readonly ToolSpec[]): Promise<[ClientContext, NewSessionResponse]> {
    const url = tools.length > 0 ? await serveTools(link, tools) : undefined;
    const env = this.isCline ? clineEnvironment(link.folder, url) : {};
    const child = link.start(this.name, this.program, this.settings.acpCommand.slice(1), env);
    // A request for permission may give only the id of a call that was announced before.
    const calls = new Map<string, RequestPermissionRequest['toolCall']>();
    const { agent } = client({ name: 'agent-board' })
      .onRequest('session/request_permission', ({ params }) =>
        decide(link, tools, params, calls.get(params.toolCall.toolCallId)),
      )
      .onNotification('session/update', ({ params: { update } }) => {
        if (update.sessionUpdate === 'tool_call')
          calls.set(update.toolCallId, { toolCallId: update.toolCallId, title: update.title, kind: update.kind });
        const isText = update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text';
        link.emit(isText ? { type: 'text', text: (update.content as { text: string }).text } : { type: 'working' });
      })
      .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>));
    const { agentCapabilities, protocolVersion } = await agent.request('initialize', {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: {},
    });
    if (protocolVersion !== PROTOCOL_VERSION)
      throw new BackendError(
        `${this.name} speaks version ${protocolVersion} of the Agent Client Protocol, and Agent Board version ${PROTOCOL_VERSION}.`,
      );
    const takesServers = agentCapabilities?.mcpCapabilities?.http === true;
    if (url && !takesServers && !this.isCline)
      throw new BackendError(`${this.name} cannot use MCP servers over HTTP, which is how it would get our tools.`);
    const mcpServers = url && takesServers ? [{ type: 'http' as const, name: TOOL_SERVER, url, headers: [] }] : [];
    return [agent, await agent.request('session/new', { cwd: link.folder, mcpServers })];
  }

  async models(): Promise<ModelInfo[]> {
    return askProgram(this.settings.acpCommand.join(' '), async (link) => {
      const [, session] = await this.start(link, []).catch((error: unknown) => this.fail(error));
      return modelOption(session)?.models ?? [await this.model()];
    });
  }

  async model(wanted = 'default'): Promise<ModelInfo> {
    void this.program;
    return { id: wanted, name: wanted, window: WINDOW };
  }

  open(): ModelSession {
    return programSession(async (link, { model, system, tools }, prompt) => {
      try {
        const [agent, session] = await this.start(link, tools);
        const { sessionId } = session;
        if (model.id !== 'default') {
          const option = modelOption(session);
          // Cline would use another model without a word.
          if (!option?.models.some(({ id }) => id === model.id))
            throw new BackendError(
              `${this.name} has no model "${model.id}". "agent-board backends" lists those that it has.`,
            );
          await agent.request('session/set_config_option', { sessionId, configId: option.id, value: model.id });
        }
        const where =
          tools.length > 0
            ? `Your working directory is empty. The project is reached only through the ${TOOL_SERVER} tools.`
            : '';
        const text = [system, where, prompt].filter(Boolean).join('\n\n');
        const { stopReason } = await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
        if (stopReason === 'max_tokens') link.emit({ type: 'cut' });
        else if (stopReason !== 'end_turn')
          throw new BackendError(`${this.name} stopped early: ${stopReason.replaceAll('_', ' ')}.`);
        // Notifications that came just before the reply are still on their way to their handler.
        setImmediate(() => link.emit({ type: 'end' }));
      } catch (error) {
        await this.fail(error);
      }
    });
  }
}
