import { resolve } from 'node:path';
import { Client, type Tool as ListedTool, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import { version } from '../../../package.json';
import { BoardError, messageOf } from '../../model/errors';
import { type McpTarget, withVariables } from '../../model/mcp-config';
import { errorCode } from '../../store/files';
import { patientFetch } from '../patient-fetch';
import { findProgram, startProcess } from '../process-tree';
import { ProgramTransport } from './program-transport';

/** `npx` may have to download the server first. */
const START_MS = 60_000;

/** One server's process or HTTP session. Nothing here waits without a limit. */
export class McpConnection {
  state: 'starting' | 'running' | 'failed' = 'starting';
  error: string | undefined;
  tools: ListedTool[] = [];
  readonly startedAt = Date.now();
  /** Settles when the server has started or failed, and never rejects. */
  readonly ready: Promise<void>;
  private readonly client = new Client({ name: 'agent-board', version });
  private program: ProgramTransport | undefined;

  constructor(
    private readonly target: McpTarget,
    root: string,
  ) {
    this.ready = this.start(root).catch((error: unknown) => this.fail(error));
  }

  private async start(root: string): Promise<void> {
    const { target, client } = this;
    const fill = (text: string): string => withVariables(text, { ...process.env, workspaceFolder: root });
    const fillAll = (values: Record<string, string>): Record<string, string> =>
      Object.fromEntries(Object.entries(values).map(([name, value]) => [name, fill(value)]));
    if ('url' in target) {
      // A redirect would lead to an address that nobody approved.
      const options = {
        requestInit: { headers: fillAll(target.headers), redirect: 'error' as const },
        fetch: patientFetch,
      };
      await client.connect(new StreamableHTTPClientTransport(new URL(fill(target.url)), options), {
        timeout: START_MS,
      });
    } else {
      const env = { ...getDefaultEnvironment(), ...fillAll(target.env) };
      const named = fill(target.command);
      const command = findProgram(/[\\/]/.test(named) ? resolve(root, named) : named, env.PATH);
      if (!command) throw new BoardError('not-found', `The program "${target.command}" was not found.`);
      this.program = new ProgramTransport(startProcess(command, target.args.map(fill), { cwd: root, env }));
      client.onclose = () => this.fail('The server ended.');
      await client.connect(this.program, { timeout: START_MS });
    }
    await this.listTools();
    client.setNotificationHandler('notifications/tools/list_changed', () => this.listTools().catch(() => {}));
    if (this.state === 'starting') this.state = 'running';
  }

  private async listTools(): Promise<void> {
    if (this.client.getServerCapabilities()?.tools)
      this.tools = (await this.client.listTools(undefined, { timeout: START_MS })).tools;
  }

  private fail(error: unknown): void {
    if (this.state === 'failed') return;
    const cause = error instanceof Error && error.cause ? `: ${messageOf(error.cause)}` : '';
    const message = `${messageOf(error).slice(0, 400)}${cause}\n${this.program?.said ?? ''}`;
    [this.state, this.tools, this.error] = ['failed', [], message.trim()];
    void this.close();
  }

  /** The result as text. A failure that the tool reports is thrown, like any other. */
  async call(name: string, input: Record<string, unknown>, seconds: number, signal?: AbortSignal): Promise<string> {
    const result = await this.client
      .callTool({ name, arguments: input }, { timeout: seconds * 1000, signal })
      .catch((error: unknown) => {
        if (errorCode(error) === 'REQUEST_TIMEOUT' && !signal?.aborted)
          throw new BoardError('io', `The server did not answer in ${seconds} s.`);
        if ('url' in this.target && error instanceof TypeError) this.fail(error);
        throw this.error ? new BoardError('io', this.error) : error;
      });
    const parts = result.content.map((part) => {
      if (part.type === 'text') return part.text;
      if (part.type === 'resource')
        return 'text' in part.resource ? part.resource.text : `[binary resource ${part.resource.uri}]`;
      return part.type === 'resource_link' ? `[resource ${part.uri}]` : `[${part.mimeType}, left out]`;
    });
    const text = parts.join('\n') || JSON.stringify(result.structuredContent ?? '');
    if (result.isError) throw new BoardError('invalid', text);
    return text;
  }

  async close(): Promise<void> {
    // One that never answered will not notice that its input has ended.
    if (this.state !== 'running') this.program?.tree.stop();
    await this.client.close().catch(() => {});
  }
}
