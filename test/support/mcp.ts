import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI } from './project';
import { cleanEnv } from './scratch';

/** The official client, connected to our server or to another that `command` starts. */
export async function connectMcp(
  cwd: string,
  [command, ...args] = [process.execPath, CLI, 'mcp'],
  options = {},
  env = {},
) {
  const client = new Client({ name: 'test', version: '1' }, options);
  await client.connect(
    new StdioClientTransport({ command, args, cwd, env: { ...cleanEnv, ...env }, stderr: 'ignore' }),
    { timeout: 300_000 },
  );

  /** Throws what the tool reports as an error. */
  async function text(name: string, fields = {}) {
    const { content, isError } = await client.callTool({ name, arguments: fields }, { timeout: 300_000 });
    if (isError) throw new Error(content[0].text);
    return content[0].text as string;
  }
  return { client, text, call: async (name: string, fields = {}) => JSON.parse(await text(name, fields)) };
}
