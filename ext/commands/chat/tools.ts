import * as z from 'zod/mini';
import { McpServers, type ServerStatus } from '../../ai/mcp/servers';
import { BoardError } from '../../model/errors';
import { didYouMean } from '../../model/words';
import { configuredServers } from '../../store/mcp-servers';
import { serverSwitch, ToolSwitches } from '../../store/tool-switches';
import { defineCommand, optional } from '../command';
import { SWITCHABLE_TOOLS } from './materials';

export interface ToolStatus {
  builtIn: { name: string; isOn: boolean }[];
  servers: ServerStatus[];
  /** Why `mcp.json` cannot be read. */
  problem?: string;
}

export const tools = defineCommand({
  summary: 'List the built-in tools and the MCP servers with their state, or turn one on or off for yourself',
  effect: 'approve',
  input: {
    on: optional(z.string(), 'A server or a tool to turn on. A server that is on starts again'),
    off: optional(z.string(), 'A server or a tool to turn off'),
  },
  cli: { examples: ['tools', 'tools --off runCommand'] },
  run({ on, off }, { store }): Promise<ToolStatus> {
    const { location } = store;
    const running = McpServers.of(store);
    const { servers, problem } = configuredServers(location);
    const turn = async (name: string, isOn: boolean): Promise<void> => {
      const server = SWITCHABLE_TOOLS.includes(name) ? undefined : servers.find((one) => one.name === name);
      if (!server && !SWITCHABLE_TOOLS.includes(name)) {
        if (!store.isWatched) await running.started();
        const known = running.status().flatMap((one) => one.tools.map((tool) => tool.name));
        const choices = [...SWITCHABLE_TOOLS, ...known, ...servers.map((one) => one.name)];
        if (!known.includes(name))
          throw new BoardError('not-found', `There is no tool or server "${name}".${didYouMean(name, choices)}`);
      }
      await new ToolSwitches(location).set(server ? serverSwitch(name) : name, isOn);
      if (server?.value) void running.stop(server.value);
    };
    return running.during(async () => {
      if (on !== undefined) await turn(on, true);
      if (off !== undefined) await turn(off, false);
      // A page shows "starting" and asks again.
      if (!store.isWatched) await running.started();
      const switches = new ToolSwitches(location);
      return {
        builtIn: SWITCHABLE_TOOLS.map((name) => ({ name, isOn: switches.isOn(name) })),
        servers: running.status(),
        problem,
      };
    });
  },
});
