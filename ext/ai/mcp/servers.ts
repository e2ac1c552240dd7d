import { setTimeout as sleep } from 'node:timers/promises';
import { requireTrust } from '../../git/run';
import type { McpServer } from '../../model/mcp-config';
import { Approvals } from '../../store/approvals';
import { nameFor } from '../../store/location';
import type { MarkdownStateManager } from '../../store/markdown-state-manager';
import { configuredServers } from '../../store/mcp-servers';
import { serverSwitch, ToolSwitches } from '../../store/tool-switches';
import { refusal, type Tool } from '../tools/tool';
import { McpConnection } from './connection';

/** How long after a server's start a request still waits for it. */
const PATIENCE_MS = 10_000;

export interface ServerStatus {
  name: string;
  /** The command or address. */
  value?: string;
  isOn: boolean;
  state: 'off' | 'unapproved' | McpConnection['state'];
  error?: string;
  tools: { name: string; label: string; description: string; isOn: boolean }[];
}

/** A name that every backend accepts, and that no two tools share. */
function toolName(server: string, tool: string): string {
  const name = `${server}__${tool}`;
  const plain = name.replace(/[^\w-]/g, '_');
  return plain === name && name.length <= 44 && !server.includes('__')
    ? name
    : `${plain.slice(0, 38)}_${nameFor(`${server}\0${tool}`).slice(-5)}`;
}

const byFolder = new Map<string, McpServers>();

/** A board's MCP servers. Where a board is open they keep running between requests. */
export class McpServers {
  private readonly connections = new Map<string, McpConnection>();
  private users = 0;

  /** With a `runRoot` they are one run's own: they start in its checkout and end with it. */
  constructor(
    private store: MarkdownStateManager,
    private readonly runRoot?: string,
  ) {}

  static of(store: MarkdownStateManager): McpServers {
    const servers = byFolder.get(store.location.folder) ?? new McpServers(store);
    byFolder.set(store.location.folder, servers);
    servers.store = store;
    return servers;
  }

  get startsPrograms(): boolean {
    const approved = new Approvals(this.store.location).list();
    return configuredServers(this.store.location).servers.some(
      ({ target, value }) => target && 'command' in target && approved.includes(value),
    );
  }

  /** Starts what is approved and on, and stops the rest. It waits for nothing. */
  private follow(): { server: McpServer; isOn: boolean; connection?: McpConnection }[] {
    const { location } = this.store;
    const { servers } = configuredServers(location);
    if (servers.length + this.connections.size === 0) return [];
    requireTrust();
    const [approved, switches] = [new Approvals(location).list(), new ToolSwitches(location)];
    const all = servers.map((server) => {
      const isOn = switches.isOn(serverSwitch(server.name), !server.disabled);
      if (!server.target || !isOn || !approved.includes(server.value)) return { server, isOn };
      const connection =
        this.connections.get(server.value) ?? new McpConnection(server.target, this.runRoot ?? location.projectRoot);
      this.connections.set(server.value, connection);
      return { server, isOn, connection };
    });
    for (const value of this.connections.keys())
      if (!all.some(({ server, connection }) => connection && server.value === value)) void this.stop(value);
    return all;
  }

  /** A server that failed stays so until this is called. The next request starts it again. */
  async stop(value: string): Promise<void> {
    const connection = this.connections.get(value);
    this.connections.delete(value);
    await connection?.close();
  }

  status(): ServerStatus[] {
    const switches = new ToolSwitches(this.store.location);
    return this.follow().map(({ server, isOn, connection }) => ({
      name: server.name,
      value: server.value,
      isOn,
      state: server.problem ? 'failed' : (connection?.state ?? (isOn ? 'unapproved' : 'off')),
      error: server.problem ?? connection?.error,
      tools: (connection?.tools ?? []).map(({ name: label, description = '' }) => {
        const name = toolName(server.name, label);
        return { name, label, description, isOn: switches.isOn(name) };
      }),
    }));
  }

  /** The tools that are on, of each server that is running now. Every call needs the `mcp` permission. */
  tools(): Map<string, Tool[]> {
    const switches = new ToolSwitches(this.store.location);
    const running = this.follow().flatMap(({ server, connection }) => (connection ? { server, connection } : []));
    return new Map(
      running.map(({ server, connection }) => {
        const tools = connection.tools.map(
          ({ name, description = '', inputSchema }): Tool => ({
            name: toolName(server.name, name),
            description,
            schema: inputSchema,
            prepare: async (args) => ({
              summary: `${server.name}: ${name}`,
              question: {
                kind: 'mcp',
                title: `Call ${name} on ${server.name}`,
                detail: JSON.stringify(args, undefined, 2),
              },
              run: async (signal) => {
                if (!this.follow().some((now) => now.connection === connection))
                  throw refusal(`${server.name} was turned off or changed.`);
                return connection.call(name, args, server.timeoutSeconds, signal);
              },
            }),
          }),
        );
        return [server.name, tools.filter(({ name }) => switches.isOn(name))];
      }),
    );
  }

  /** Gives servers that are starting a short while. */
  async started(signal?: AbortSignal): Promise<void> {
    const starting = this.follow().flatMap(({ connection }) => (connection?.state === 'starting' ? connection : []));
    const patience = ({ startedAt }: McpConnection): Promise<void> =>
      sleep(Math.max(0, startedAt + PATIENCE_MS - Date.now()), undefined, { signal, ref: false }).catch(() => {});
    await Promise.all(starting.map((connection) => Promise.race([connection.ready, patience(connection)])));
  }

  /** Why each server that is on gives no tools, with the fix. */
  problems(): string[] {
    const reasons = this.status().flatMap(({ name, state, error }) => {
      if (state === 'unapproved')
        return `The MCP server "${name}" waits for your approval: see "agent-board trust", or Tools in the chat.`;
      if (state === 'starting') return `The MCP server "${name}" has not started yet, so its tools are left out.`;
      return state === 'failed' ? `The MCP server "${name}" failed: ${error}` : [];
    });
    return [configuredServers(this.store.location).problem ?? [], reasons].flat();
  }

  /** Wraps whatever uses the servers, so that a command line ends them and can exit. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    this.users++;
    try {
      return await work();
    } finally {
      if (--this.users === 0 && (this.runRoot || !this.store.isWatched))
        await Promise.all([...this.connections.keys()].map((value) => this.stop(value)));
    }
  }
}
