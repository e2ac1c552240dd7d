import { BoardError, messageOf } from '../model/errors';
import { MCP_FILE } from '../model/layout';
import { type McpServer, readMcpServers } from '../model/mcp-config';
import { Approvals } from './approvals';
import { readBoardFile } from './files';
import type { BoardLocation } from './location';

/** The servers in `mcp.json`, or why the file cannot be read. */
export function configuredServers(location: BoardLocation): { servers: McpServer[]; problem?: string } {
  const file = readBoardFile(location, MCP_FILE);
  try {
    if (file?.error) throw new BoardError('unreadable', `${MCP_FILE}: ${file.error.message}`);
    return { servers: file ? readMcpServers(file.text) : [] };
  } catch (error) {
    return { servers: [], problem: messageOf(error) };
  }
}

/** The commands and addresses in `mcp.json` that the user has not approved. */
export function mcpWaiting(location: BoardLocation): string[] {
  const approved = new Approvals(location).list();
  return configuredServers(location).servers.flatMap(({ value }) => (value && !approved.includes(value) ? value : []));
}
