import { once } from 'node:events';
import { createServer } from 'node:http';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import { McpServer } from '@modelcontextprotocol/server';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { chatProject, referenceServer } from '../support/chat';
import { ScriptedModel, toolCall } from '../support/model';
import type { Project } from '../support/project';

let model: ScriptedModel;
beforeAll(async () => {
  model = await ScriptedModel.start();
});
afterAll(() => model.stop());

const node = (...args: string[]) => ({ command: 'node', args });

function withServers(mcpServers: object, { approved = true } = {}) {
  const project = chatProject({ 'mcp.json': JSON.stringify({ mcpServers }) });
  for (const value of approved ? project.json('trust').waiting : []) project.json('trust', value);
  return project;
}

const chat = (project: Project, args: string[] = [], env = {}) =>
  project.cliAsync(['chat', 'Go', ...args], { ...model.env, ...env });

test('a server starts only once its exact command is approved', async () => {
  const marking = (name: string) => ({ mark: node('-e', `fs.writeFileSync('.tasks/${name}', '')`) });
  const project = withServers(marking('one'), { approved: false });
  expect((await chat(project, ['--allow', 'mcp'])).stderr).toContain('"mark" waits for your approval');
  expect(project.has('one')).toBe(false);
  project.json('trust', project.json('trust').waiting[0]);
  await chat(project);
  project.write({ 'mcp.json': JSON.stringify({ mcpServers: marking('two') }) });
  await chat(project);
  expect([project.has('one'), project.has('two')]).toEqual([true, false]);
});

test('the reference servers are called with permission, without our key, and can be turned off', async () => {
  const project = withServers({
    files: node(referenceServer('filesystem'), 'src'),
    all: { ...node(referenceServer('everything')), timeout: 1 },
  });
  const read = toolCall('files__read_text_file', { path: `${project.root}/src/login.ts` });
  model.script(read);
  await chat(project);
  expect(model.requests[1].last).toContain('needs the "mcp" permission');

  model.script(
    read,
    toolCall('files__read_text_file', { path: 'absent' }),
    toolCall('all__trigger-long-running-operation', { duration: 30, steps: 1 }),
    toolCall('all__get-env', {}),
  );
  expect((await chat(project, ['--allow', 'mcp'], { AGENT_BOARD_API_KEY: 'made-up-key' })).status).toBe(0);
  expect(model.requests.slice(1).map(({ last }) => last)).toEqual([
    expect.stringContaining('user.ok'),
    expect.stringContaining('ENOENT'),
    'The server did not answer in 1 s.',
    expect.stringMatching(/^(?!.*made-up-key).*PATH/s),
  ]);

  project.json('tools', '--off', 'all');
  project.json('tools', '--off', 'files__write_file');
  model.script();
  await chat(project);
  expect(model.requests[0].tools.filter((name) => /^all|write_file|edit_file/.test(name))).toEqual([
    'files__edit_file',
  ]);
});

test('a server over streamable HTTP gets its header from the environment', async () => {
  const http = createServer(async (request, response) => {
    const server = new McpServer({ name: 'own', version: '1' });
    server.registerTool('who.am.i', {}, async () => ({
      content: [{ type: 'text', text: request.headers.authorization }],
    }));
    const transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const project = withServers({
    web: { url: `http://127.0.0.1:${http.address().port}/mcp`, headers: { Authorization: `Bearer $\{OWN}` } },
  });
  model.script(({ tools }) =>
    toolCall(
      tools.find((name) => /^web__who_am_i_\w+$/.test(name)),
      {},
    ),
  );
  await chat(project, ['--allow', 'mcp'], { OWN: 'abc' });
  expect(model.requests[1].last).toBe('Bearer abc');
  expect((await chat(project)).stderr).toContain('the environment variable OWN');
  http.closeAllConnections();
  http.close();
});

test('a server that is missing, crashes or hangs is reported, and the chat answers', async () => {
  const dies = `readline.createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    if (method === 'tools/call') process.exit(1);
    const result = method === 'initialize' ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'd', version: '1' } }
      : { tools: [{ name: params?.cursor ?? 'first', inputSchema: { type: 'object' } }], nextCursor: params?.cursor ? undefined : 'second' };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
  })`;
  const project = withServers({
    absent: { command: 'no-such-program' },
    crashes: node('-e', 'console.error("Out of cheese"); process.exit(3)'),
    hangs: node('-e', 'fs.writeFileSync(".tasks/pid", String(process.pid)); setInterval(() => {}, 1000)'),
    dies: node('-e', dies),
  });
  model.script(toolCall('dies__second', {}), 'Still here.');
  const { stdout, stderr } = await chat(project, ['--allow', 'mcp']);
  expect(stdout).toBe('Still here.\n');
  expect(stderr).toMatch(/"no-such-program" was not found.*Out of cheese.*"hangs" has not started/s);
  expect(model.requests[1].last).toContain('The server ended.');
  expect(() => process.kill(Number(project.read('pid')), 0)).toThrow('ESRCH');
});
