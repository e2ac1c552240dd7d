// An ACP agent that is not Cline. It asks to use a tool of its own, then reads README.md through the MCP server that it was given.
import { Readable, Writable } from 'node:stream';
import { agent, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const options = ['allow_once', 'reject_once'].map((kind) => ({ optionId: kind, name: kind, kind }));
let server;

agent({ name: 'other' })
  .onRequest('initialize', () => ({
    protocolVersion: PROTOCOL_VERSION,
    agentCapabilities: { mcpCapabilities: { http: true } },
  }))
  .onRequest('session/new', ({ params }) => {
    [server] = params.mcpServers;
    return { sessionId: 's' };
  })
  .onRequest('session/prompt', async ({ params: { sessionId }, client }) => {
    const ask = async (title, kind) =>
      (
        await client.request('session/request_permission', {
          sessionId,
          options,
          toolCall: { toolCallId: '1', title, kind },
        })
      ).outcome.optionId;
    const answers = [
      await ask('echo agentboard readFile', 'execute'),
      await ask('search_issues (my-agentboard MCP Server)', 'other'),
      await ask('readFile (agentboard MCP Server)', 'other'),
    ];
    const tools = new Client({ name: 'other', version: '1' });
    await tools.connect(new StreamableHTTPClientTransport(new URL(server.url)));
    const { content } = await tools.callTool({ name: 'readFile', arguments: { path: 'README.md' } });
    const text = `${answers.join(' ')} ${content[0].text}`;
    await client.notify('session/update', {
      sessionId,
      update: { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } },
    });
    return { stopReason: 'end_turn' };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
