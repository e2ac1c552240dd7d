import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fitWindow, tokensIn } from '../../ext/ai/fit-window';
import { Permissions } from '../../ext/ai/permissions';
import { answerCall } from '../../ext/ai/tool-calls';
import { isMetadataAddress } from '../../ext/ai/tools/fetch';
import { Workspace } from '../../ext/ai/workspace';
import { toolsFor } from '../../ext/commands/agents/agent-tools';
import type { Message } from '../../ext/model/agents/conversation';
import { redact } from '../../ext/model/agents/secrets';
import { addSessionLink, SessionLog } from '../../ext/model/agents/session-log';
import { TOOL_NAMES } from '../../ext/model/agents/tool-names';
import { LIMITS } from '../../ext/model/limits';
import { MarkdownStateManager } from '../../ext/store/markdown-state-manager';
import { codeProject, nodeCommand } from '../support/agents';
import { scratchFolder, writeFiles } from '../support/scratch';
import { useModel } from '../support/use-model';

const model = useModel();

async function toolsIn(root: string, ask = undefined, attached = []) {
  const context = { store: new MarkdownStateManager(join(root, '.tasks')), programFolder: '' };
  const tools = await toolsFor(context, new Workspace(root, attached), new Set(TOOL_NAMES));
  const permissions = new Permissions(ask ? [] : ['write', 'shell', 'fetch'], ask);
  const setting = { tools, permissions, signal: new AbortController().signal, room: 60_000, onStart() {} };
  const call = async (name: string, args: object) => {
    const { outcome, content } = await answerCall({ id: '1', name, arguments: JSON.stringify(args) }, setting);
    return outcome === 'done' ? content : `${outcome}: ${content}`;
  };
  return Object.assign(call, { names: tools.map(({ name }) => name) });
}

async function trapped() {
  const outside = scratchFolder();
  writeFiles(outside, { 'private.txt': 'needle' });
  const { root } = await codeProject('', {
    'dist/out.js': 'needle',
    'config/server.pem': 'needle',
    '.env.example': 'needle=',
    '.env': 'needle',
  });
  for (const [target, name] of [
    [outside, 'out'],
    ['.env', 'notes.txt'],
    ['.git', 'history'],
    [join(outside, 'new.txt'), 'dangling'],
  ])
    symlinkSync(target, join(root, name));
  return { root, outside, call: await toolsIn(root) };
}

describe('tools', () => {
  test('every named tool exists', async () => {
    expect((await toolsIn(scratchFolder())).names.sort()).toEqual(TOOL_NAMES.filter((name) => name !== 'mcp').sort());
  });

  test('no read reaches a secret, an ignored file, .git or the outside, by any path', async () => {
    const { call, outside, root } = await trapped();
    const paths = [
      '.env',
      './src/../.env',
      'notes.txt',
      'dist/out.js',
      'dist\\out.js',
      'config/server.pem',
      '.git/config',
      'history/config',
      'out/private.txt',
      join(outside, 'private.txt'),
      '../shop/.env',
    ];
    for (const path of paths) {
      expect(await call('readFile', { path })).toMatch(/^refused/);
      expect(await call('editFile', { path, oldText: 'needle', newText: '' })).toMatch(/^refused/);
      expect(await call('deleteFile', { path })).toMatch(/^refused/);
    }
    expect(await call('search', { query: 'NEEDLE' })).toBe('.env.example:1:needle=');
    expect(await call('findFiles', { pattern: '**/*.{js,pem}' })).toBe('src/cart.js');
    for (const path of ['dist', 'out', '.git']) expect(await call('listDir', { path })).toMatch(/^refused/);
    expect(await (await toolsIn(root, undefined, ['.env']))('readFile', { path: '.env' })).toBe('needle');
  });

  test('no write reaches .git or the outside', async () => {
    const { call, outside } = await trapped();
    for (const path of [
      '.git/hooks/pre-commit',
      '.GIT/config',
      'history/hooks/x',
      'src/.git',
      '.git./x',
      'GIT~1/x',
      'out/new.txt',
      '../new.txt',
    ]) {
      expect(await call('writeFile', { path, content: 'x' })).toMatch(/^refused/);
      expect(await call('createDir', { path })).toMatch(/^refused/);
    }
    await call('writeFile', { path: 'dangling', content: 'x' });
    expect(existsSync(join(outside, 'new.txt'))).toBe(false);
  });

  test('without git, .gitignore still holds', async () => {
    const root = scratchFolder();
    writeFiles(root, {
      '.gitignore': 'dist\n',
      'dist/a.js': 'needle',
      'node_modules/b.js': 'needle',
      'c.js': 'needle',
    });
    const call = await toolsIn(root);
    expect([await call('search', { query: 'ne+dle', regex: true }), await call('listDir', {})]).toEqual([
      'c.js:1:needle',
      '.gitignore\nc.js',
    ]);
    expect(await call('readFile', { path: 'dist/a.js' })).toMatch(/^refused/);
  });

  test('a write keeps line ends and the BOM, and gives way to an edit made while it waited', async () => {
    const { root } = await codeProject('', { 'a.cs': '\ufeffone\r\ntwo\r\n' });
    const call = await toolsIn(root);
    await call('editFile', { path: 'a.cs', oldText: 'one\ntwo', newText: 'one\n$&' });
    await call('writeFile', { path: 'a.cs', content: 'one\n$&\nthree\n' });
    expect(readFileSync(join(root, 'a.cs'), 'utf8')).toBe('\ufeffone\r\n$&\r\nthree\r\n');
    expect(await call('editFile', { path: 'a.cs', oldText: 'e', newText: '' })).toContain('is there 3 times');

    const meddling = await toolsIn(root, async () => {
      writeFiles(root, { 'a.cs': 'mine' });
      return { decision: 'once' };
    });
    expect([
      await meddling('writeFile', { path: 'a.cs', content: 'x' }),
      readFileSync(join(root, 'a.cs'), 'utf8'),
    ]).toEqual([expect.stringContaining('changed while'), 'mine']);
  });

  test('"for this run" covers one kind of call', async () => {
    const asked = [];
    const call = await toolsIn((await codeProject()).root, async ({ kind }) => asked.push(kind) && { decision: 'run' });
    for (const [name, args] of [
      ['writeFile', { path: 'a', content: '1' }],
      ['addTask', { title: 'B' }],
      ['listTasks', {}],
      ['runCommand', { command: 'git --version' }],
    ] as const)
      await call(name, args);
    expect([asked, await call('listTasks', { filter: 'TASK-2' })]).toEqual([
      ['write', 'shell'],
      expect.stringContaining('"title":"B"'),
    ]);
  });

  test('a command has a time limit and capped output, and leaves nothing running', async () => {
    const call = await toolsIn(scratchFolder());
    const forever = nodeCommand('setInterval(() => {}, 999)');
    expect(await call('runCommand', { command: forever, timeoutSeconds: 0.2 })).toBe(
      'failed: [stopped at its limit of 0.2 seconds]',
    );
    expect(await call('runCommand', { command: `${forever} & echo started` })).toBe('started');
    const flood = await call('runCommand', { command: nodeCommand("console.log('start' + 'x'.repeat(2e7) + 'end')") });
    expect([flood.length < LIMITS.commandOutputCharacters + 100, flood.replace(/x+/g, '')]).toEqual([
      true,
      'start\n[19970009 characters left out]\nend',
    ]);
  });

  test('a search gives 200 lines however many match, and names a file that is too large', async () => {
    const root = scratchFolder();
    writeFiles(root, { 'a.log': 'q\n'.repeat(1.1e6), 'b.txt': 'q\n'.repeat(1e5), 'c.txt': 'q' });
    const lines = (await (await toolsIn(root))('search', { query: 'q' })).split('\n');
    expect([lines.length, ...lines.slice(0, 2), lines.at(-1)]).toEqual([
      201,
      '[a.log matches, but is too large to read.]',
      'b.txt:1:q',
      '[There are more. Ask more narrowly.]',
    ]);
  });

  test('a fetch takes only web addresses, and knows those of cloud credentials', async () => {
    const call = await toolsIn(scratchFolder());
    expect([
      await call('fetchUrl', { url: `${model.origin}/v1/models` }),
      await call('fetchUrl', { url: 'file:///etc/hosts' }),
    ]).toEqual([expect.stringContaining('scripted'), expect.stringMatching(/^refused/)]);
    expect(['169.254.1.1', '::ffff:169.254.1.1', 'fe80::1', '127.0.0.1'].map(isMetadataAddress)).toEqual([
      true,
      true,
      true,
      false,
    ]);
  });
});

describe('logs', () => {
  test.each([
    [`key sk-ant-${'x'.repeat(30)}.`, 'key [redacted].'],
    ['"apiKey": "hunter2hunter2"', '"apiKey": "[redacted]"'],
    ['postgres://ana:pa55word@db/shop', 'postgres://ana:[redacted]@db/shop'],
    ['Authorization: Bearer abc123def456ghi', 'Authorization: Bearer [redacted]'],
    ['-----BEGIN RSA PRIVATE KEY-----\nMIIE', '[redacted]'],
    [
      'Basic authentication needs a task-runner-configuration',
      'Basic authentication needs a task-runner-configuration',
    ],
  ])('redacts %j', (text, expected) => expect(redact(text)).toBe(expected));

  test('stay small however long the run, with no code, image or HTML', () => {
    const log = new SessionLog(redact);
    for (let step = 0; step < 5000; step++) {
      log.add({ type: 'message', message: { role: 'assistant', content: `Step ${step} ${'why '.repeat(200)}` } });
      log.add({
        type: 'message',
        message: {
          role: 'tool',
          callId: '',
          name: 'x',
          content: 'raw output',
          outcome: 'done',
          summary: `Read \`${step}`,
        },
      });
    }
    log.add({
      type: 'message',
      message: { role: 'assistant', content: '## Steps\n![a](http://a) <img src=a>\n```js\nfile content' },
    });
    const text = log.render('A task', {});
    expect(text.length).toBeLessThan(LIMITS.sessionLogCharacters);
    expect(text).toMatch(
      /> ## Steps\n> \\!\[a\]\(http:\/\/a\) \\<img src=a>\n> \(code left out\)[\s\S]*Step 0[\s\S]*9880 steps left out[\s\S]*Read '4999`: done\n$/,
    );
    expect(text).not.toContain('raw output');
  });

  test('a link only adds to the task, once', async () => {
    const line = fc.constantFrom('## Sessions', '# Title', '### Deep', '- [a](b)', 'text  ', '', '- [ ] box');
    await fc.assert(
      fc.property(fc.array(line), fc.constantFrom('\n', '\r\n'), (lines, eol) => {
        const before = ['---', 'id: 1', '---', ...lines].join(eol);
        const after = addSessionLink(before, 'todo/a.md', 'new', 'sessions/x.md');
        expect(
          after.replace(/(\r?\n\r?\n## Sessions)?(\r?\n){1,2}- \[new\]\(\.\.\/sessions\/x\.md\)/, (added, heading) =>
            heading && lines.includes('## Sessions') ? added.slice(0, heading.length) : '',
          ),
        ).toBe(before);
        expect(addSessionLink(after, 'todo/a.md', 'new', 'sessions/x.md')).toBe(after);
      }),
    );
  });
});

test('fitting a window keeps what the user wrote, and each call with its result', async () => {
  const text = fc.nat(3000).map((length) => 'x'.repeat(length));
  const step = fc.oneof(
    text.map((content) => [{ role: 'user', content }]),
    fc.array(text, { minLength: 1, maxLength: 3 }).map((results) => results),
  );
  await fc.assert(
    fc.property(fc.array(step, { minLength: 1 }), fc.nat(5000), (steps, room) => {
      const messages = steps.flatMap((parts, at): Message[] =>
        typeof parts[0] !== 'string'
          ? parts
          : [
              {
                role: 'assistant',
                content: '',
                calls: parts.map((content, index) => ({
                  id: `${at}.${index}`,
                  name: 't',
                  arguments: JSON.stringify({ content }),
                })),
              },
              ...parts.map((content, index) => ({
                role: 'tool',
                callId: `${at}.${index}`,
                name: 't',
                content,
                outcome: 'done',
                summary: '',
              })),
            ],
      );
      const fitted = fitWindow(messages, room);
      const users = (all: Message[]) => all.filter(({ role }) => role === 'user');
      expect(users(fitted)).toEqual(users(messages));
      expect(fitted.flatMap((message) => message.calls?.map(({ id }) => id) ?? [])).toEqual(
        fitted.flatMap((message) => message.callId ?? []),
      );
      if (tokensIn(messages) <= room) expect(fitted).toEqual(messages);
    }),
  );
});
