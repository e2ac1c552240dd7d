import assert from 'node:assert/strict';
import { join } from 'node:path';
import { LIMITS } from '../../ext/model/limits';
import { chatProject } from '../support/chat';
import { type ScriptedModel, toolCall } from '../support/model';
import type { Project } from '../support/project';
import { AWKWARD_ANSWERS, longTurn } from './limits-agents';
import { type Caps, capped, cappedCall, filled, makeHuge, numbered } from './limits-caps';
import { probe } from './limits-probes';

const filesOf = (count: number, text: string) =>
  Object.fromEntries(numbered(count, (index) => [`../many/${index}.ts`, text]));

const threadOf = (count: number, length: number) =>
  numbered(count, (parent) => {
    const entry = { id: parent + 1, parent, role: parent % 2 ? 'assistant' : 'user', content: filled('word ', length) };
    return JSON.stringify({ entry });
  }).join('\n');

/** An MCP server whose one tool answers with this many characters. */
const serverGiving = (length: number) => `readline.createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = method === 'initialize' ? { ...params, capabilities: { tools: {} }, serverInfo: params.clientInfo }
    : method === 'tools/list' ? { tools: [{ name: 'get', inputSchema: { type: 'object' } }] }
    : { content: [{ type: 'text', text: 'a'.repeat(${length}) }] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
})`;

function withServer(script: string) {
  const own = { command: 'node', args: ['-e', script] };
  const project = chatProject({ 'mcp.json': JSON.stringify({ mcpServers: { own } }) });
  project.json('trust', project.json('trust').waiting[0]);
  return project;
}

export function chatCases(model: ScriptedModel) {
  const chat = (project: Project, fields: object, expected: RegExp, caps?: Caps) =>
    cappedCall(project, { type: 'chat', message: 'Hello', ...fields }, expected, { env: model.env, ...caps });

  return {
    async '100 attachments just under 2 MB'() {
      const project = chatProject(filesOf(100, filled('const a = 1;\n', LIMITS.fileBytes)));
      const attach = numbered(100, (index) => `many/${index}.ts`);
      await chat(project, { attach }, /only its first.*"state":"done"/s, { heap: 512 });
      await chat(project, { attach: ['many/'] }, /only its first.*"state":"done"/s);
    },
    async '100,000 attachments, and one of 4 GB'() {
      const project = chatProject();
      makeHuge(join(project.root, 'huge.txt'));
      await chat(project, { message: numbered(1e5, (index) => `#${index}.c`).join(' ') }, /up to 100 attachments/);
      await chat(project, { message: '#huge.txt' }, /2 MB/);
    },
    async 'A message of awkward text just under 1 MB, and one of 50 MB'() {
      const project = chatProject();
      for (const text of [
        ...['a', '#', '#a ', '@a ', '#"', '`', '```\n', '~', ' ', '#a)'].map((unit) => `${filled(unit, 1e6)}.`),
        numbered(9e4, (index) => `#word${index}`).join(' '),
      ])
        await chat(project, { message: text }, /Shorten the message/);
      await chat(project, { message: filled('#a ', 5e7) }, /1 MB at most/);
    },
    async 'A folder of 100,000 files is attached, and one more is too many for the coach'() {
      const project = chatProject();
      project.write(filesOf(100_001, 'a'));
      await chat(project, { message: '#many/' }, /only 300 of its 100001/);
      await chat(project, { coach: true, message: 'Fix the login function' }, /indexes up to 100000/);
    },
    async "Awkward files just under the coach's limit"() {
      const units = [
        'a',
        'aB',
        'a_',
        '\n',
        '{',
        'function a() {\n',
        "import a from './a';\n",
        'export const a',
        '/*',
        ' ',
      ];
      const project = chatProject(
        Object.fromEntries(units.map((unit, index) => [`../odd/${index}.ts`, `login ${filled(unit, 511 * 1024)}`])),
      );
      makeHuge(join(project.root, 'login.ts'));
      await chat(project, { coach: true, message: 'Fix the login in odd/3.ts and odd/5.ts' }, /"state":"done"/);
    },
    async 'An awkward answer just under its limit, checked by the coach and attached to a task'() {
      const project = chatProject();
      for (const unit of AWKWARD_ANSWERS) {
        model.script().otherwise = { text: '```ts\n', ...longTurn(unit, 1e6) };
        await chat(project, { coach: true, message: 'Write a login component' }, /"state":"done"/);
        await capped(project, ['thread', 'attach', 'last', '7'], /sessions/);
      }
    },
    async 'A memory at its limit, and one of 50 MB'() {
      const project = chatProject();
      await cappedCall(project, { type: 'remember', text: filled('a', 8000) }, /memory\//);
      await cappedCall(project, { type: 'remember', text: filled('a ', 5e7) }, /up to 8000/);
    },
    async 'A thread just under 256 MB'() {
      const project = chatProject();
      project.write({ 'local/threads/long.jsonl': threadOf(25_000, 10_000) });
      const caps = { heap: 1024, seconds: 20 };
      await capped(project, ['thread', 'list', 'word'], /long/, caps);
      await capped(project, ['thread', 'show', 'long', '--limit', '2'], /word/, caps);
      await chat(project, { thread: 'long', remove: ['history'] }, /"state":"done"/, caps);
    },
    async 'A thread of 4 GB'() {
      const project = chatProject();
      project.write({ 'local/threads/small.jsonl': threadOf(2, 10) });
      makeHuge(join(project.folder, 'local/threads/huge.jsonl'));
      await capped(project, ['thread', 'show', 'huge'], /256 MB/);
      await capped(project, ['thread', 'list'], /huge.*small/s);
      await capped(project, ['thread', 'delete', 'huge'], /Deleted/);
    },
    async 'An MCP result just under 10 MB, and one of 400 MB'() {
      for (const [length, expected] of [
        [1e7, /characters left out/],
        [4e8, /over 10 MB/],
      ] as const) {
        model.script(toolCall('own__get', {}));
        await chat(withServer(serverGiving(length)), { allow: ['mcp'] }, /"state":"done"/);
        assert.match(model.requests[1].last.slice(0, 40_000), expected);
      }
    },
    'An MCP server that never starts': () => probe('silentServer', { seconds: 70 }),
    'Markdown just under its limits, and 2 MB of it': () => probe('markdown', { seconds: 90 }),
    'Highlighted code just under its limit': () => probe('highlighting', { seconds: 90 }),
  };
}
