import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { completeMention } from '../../ext/commands/chat/complete';
import { estimateTokens } from '../../ext/model/agents/conversation';
import { MarkdownStateManager } from '../../ext/store/markdown-state-manager';
import { findTool } from '../../scripts/tools.mjs';
import { lacks } from '../support/browser';
import { chatProject } from '../support/chat';
import { ScriptedModel, toolCall } from '../support/model';
import { CLI, type Project } from '../support/project';
import { cleanEnv, scratchFolder, writeFiles } from '../support/scratch';

let model: ScriptedModel;
beforeAll(async () => {
  model = await ScriptedModel.start();
  Object.assign(process.env, model.env);
});
beforeEach(() => {
  model.script().models = [{ id: 'scripted', context: 32_768 }];
});
afterAll(() => model.stop());

const say = (project: Project, message: string, fields = {}, context = {}) =>
  project.call('chat', { message, ...fields }, context);
const kinds = ({ context }) => context.map(({ kind }) => kind);
const contents = async (project: Project) =>
  (await project.call('getThread', { id: 'last' })).entries.map(({ content }) => content);

describe('context', () => {
  test('a dry run prints exactly what the model then receives, and changes nothing', async () => {
    const project = chatProject();
    const args = ['chat', 'Do prices in #src/login.ts:2 and @total.ts meet #task-007?', '--json'];
    const dry = JSON.parse((await project.cliAsync([...args, '--dry-run'], model.env)).stdout);
    expect([model.requests.length, project.has('local')]).toEqual([0, false]);
    expect(kinds(dry)).toEqual(['file', 'file', 'task', 'system', 'stack', 'memory', 'tools']);
    expect(dry.messages[1].content).toMatch(
      /lines 2-2:\n```ts\n {2}return user.ok;\n```.*total = 1.*Five tries.*meet #task-007\?$/s,
    );

    model.script(toolCall('readFile', { path: 'src/login.ts' }), 'Yes.');
    expect(JSON.parse((await project.cliAsync(args, model.env)).stdout)).toMatchObject({
      messages: dry.messages,
      reply: 'Yes.',
    });
    const [{ raw }] = model.requests;
    expect(raw.messages).toEqual(dry.messages);
    expect(raw.tools.map(({ function: { parameters: schema, ...rest } }) => ({ ...rest, schema }))).toEqual(dry.tools);
    expect(project.git('status', '--porcelain')).toBe('');

    const next = await say(project, 'And now?', { thread: 'last', dryRun: true });
    await say(project, 'And now?', { thread: 'last' });
    expect(model.requests[2].raw.messages).toMatchObject(next.messages.map(({ role, content }) => ({ role, content })));
    expect(next.messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'tool', 'assistant', 'user']);
  });

  test('with every chip removed, only the words go, and a pin is read again for each message', async () => {
    const project = chatProject();
    const { context } = await say(project, 'Prices in #src/login.ts', { dryRun: true });
    await say(project, 'Prices in #src/login.ts', { remove: context.map(({ id }) => id) });
    expect(model.requests[0]).toMatchObject({
      system: '',
      tools: [],
      messages: [{ content: 'Prices in #src/login.ts' }],
    });
    await say(project, 'One', { thread: 'last', pin: ['src/cart/total.ts'] });
    project.write({ '../src/cart/total.ts': 'changed' });
    await say(project, 'Two', { thread: 'last' });
    expect(model.requests[2].system).toBe('File src/cart/total.ts:\n```ts\nchanged\n```');
  });

  test('a thread that came with a clone cannot pin a secret', async () => {
    const settings = { pinned: [{ kind: 'file', name: 'src/cart/.env' }] };
    const project = chatProject({ 'local/threads/theirs.jsonl': JSON.stringify({ settings }) });
    await expect(say(project, 'Hello', { thread: 'last' })).rejects.toThrow('cannot be pinned');
    expect(model.requests).toEqual([]);
  });

  test('completion finds a name, scattered letters, a task and an agent, and never a secret', async () => {
    const store = new MarkdownStateManager(chatProject({ '../docs/[a]-b.md': '' }).folder);
    const typed = ['#TOTAL', '#sctot', '#cart', '#[a]-', '#task-7', '#limit', '@revw', '#.env'];
    const found = await Promise.all(typed.map((text) => completeMention(store, text[0], text.slice(1))));
    expect(found.map(([first]) => first?.name)).toEqual([
      'src/cart/total.ts',
      'src/cart/total.ts',
      'src/cart/',
      'docs/[a]-b.md',
      'TASK-7',
      'TASK-7',
      'reviewer',
      undefined,
    ]);
  });

  test('a folder leaves out secrets and links, and a secret goes only by its own name', async () => {
    const project = chatProject();
    const outside = scratchFolder();
    writeFiles(outside, { 'a.txt': 'from outside' });
    symlinkSync(join(outside, 'a.txt'), join(project.root, 'src/link.txt'));
    await say(project, '#src/');
    expect(model.requests[0].last).toContain('total = 1');
    expect(model.requests[0].last).not.toMatch(/hidden-value|from outside/);
    await expect(say(project, '#src/link.txt')).rejects.toThrow('outside the project');
    await say(project, '#src/cart/.env');
    expect(model.requests[1].last).toContain('hidden-value');
  });

  test.each([
    ['#src/lgin.ts', 'Did you mean src/login.ts?'],
    ['#TASK-99', 'matches no task'],
    ['#src/login.ts:9-12', 'has 3 lines'],
    ['@index.ts', 'a/index.ts or b/index.ts'],
    ['#logo.png', 'not UTF-8'],
  ])('%s is reported, and nothing is sent', async (mention, cause) => {
    const project = chatProject({ '../a/index.ts': '', '../b/index.ts': '', '../logo.png': Buffer.from([0x89, 0]) });
    await expect(say(project, `Look at ${mention}`)).rejects.toThrow(cause);
    expect([model.requests.length, project.has('local')]).toEqual([0, false]);
  });

  test('an attachment that cannot fit is visibly cut, and a message that cannot is refused', async () => {
    const project = chatProject({ '../big.ts': 'const a = 1;\n'.repeat(5000) });
    model.models = [{ id: 'small', context: 4096 }];
    const { context, tokens } = await say(project, '#big.ts and #src/login.ts', { mode: 'agile' });
    expect(context.filter(({ cut }) => cut).map(({ kind }) => kind)).toEqual(['file', 'tools']);
    expect(tokens).toBeLessThanOrEqual(4096 * 0.8);
    expect(model.requests[0].last).toMatch(/```\n\[Cut here.*user.ok/s);
    expect((await contents(project)).join()).toContain('big.ts was cut');
    await expect(say(project, 'word '.repeat(4000))).rejects.toThrow('window of 4096');
  });
});

test.skipIf(lacks('claude'))(
  "through Claude's CLI the request says what it adds, and holds what was shown",
  async () => {
    const project = chatProject();
    const bin = scratchFolder('bin');
    symlinkSync(findTool('claude'), join(bin, 'claude'));
    const env = {
      PATH: `${cleanEnv.PATH}:${bin}`,
      ANTHROPIC_BASE_URL: model.origin,
      ANTHROPIC_API_KEY: 'made-up',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    };
    await say(project, 'Earlier');
    model.script('Later');
    const { stdout } = await project.cliAsync(
      ['chat', 'See @src/login.ts', '--thread', 'last', '--backend', 'claude-cli', '--json'],
      env,
    );
    const { messages, notes, reply } = JSON.parse(stdout);
    expect([reply, notes]).toEqual(['Later', [expect.stringContaining('adds a prompt of its own')]]);
    expect(model.requests[0].system).toContain(messages[0].content);
    expect(model.requests[0].last).toContain(messages[1].content);
  },
);

describe('modes and agents', () => {
  test('Agile has the sprint and the board tools, and a switch starts a new thread', async () => {
    const project = chatProject();
    await project.call('createSprint', { name: 'Spring', tasks: ['7'], start: true });
    const vibe = await say(project, 'Hello');
    model.script(toolCall('addTask', { title: 'Audit logins' }));
    const agile = await say(project, 'Add it', { thread: 'last', mode: 'Agile', allow: ['write'] });
    expect([kinds(vibe).includes('sprint'), vibe.tools.some(({ name }) => name === 'addTask')]).toEqual([false, false]);
    expect(model.requests[0].system).toContain('TASK-7: Limit logins');
    expect(await project.ids()).toContain('TASK-8');
    expect(await project.call('threads')).toMatchObject([
      { id: agile.thread, mode: 'agile' },
      { id: vibe.thread, mode: 'vibe' },
    ]);
  });

  test('@agent is for one message, and @planner proposes without writing', async () => {
    const project = chatProject();
    await say(project, '@reviewer look');
    await say(project, 'Thanks', { thread: 'last' });
    expect(
      model.requests.map(({ system, tools }) => [system.startsWith('You review'), tools.includes('writeFile')]),
    ).toEqual([
      [true, false],
      [false, true],
    ]);
    model.script('Sure: {"title": "Reset", "tasks": [{"title": "Send the mail"}]}');
    const { proposal, messages } = await say(project, '@planner password reset');
    expect(proposal.tasks).toMatchObject([{ title: 'Send the mail' }]);
    expect(model.requests[0].raw.messages).toEqual(messages);
    expect(await project.ids()).toEqual(['TASK-7']);
  });

  test('a memory that the model proposes needs approval, and a tool that is off is not offered', async () => {
    const project = chatProject();
    const proposal = toolCall('remember', { text: 'Deploy on Mondays', kind: 'decision' });
    await project.call('tools', { off: 'runCommand' });
    model.script(proposal, 'No.', proposal);
    await say(project, 'We deploy on Mondays');
    expect(await project.call('memories')).toHaveLength(1);
    await say(project, 'We deploy on Mondays', {}, { ask: async () => ({ decision: 'once' }) });
    expect(await project.call('memories')).toHaveLength(2);
    expect(model.requests[0].tools).not.toContain('runCommand');
  });

  test("the coach's snippets are chips, and a poor answer is asked for again", async () => {
    const project = chatProject();
    const message = 'Add a function that checks the login user against a rate limit, with error handling';
    const good =
      'This checks the limit before the login:\n```ts\n// Refuses a sixth try.\nexport function checkLogin(user: { tries: number }) {\n  if (user.tries > 5) throw new Error("rate limit");\n  return true;\n}\n```';
    model.script('```python\n# TODO\npass\n```', good);
    const dry = await say(project, message, { coach: true, dryRun: true });
    expect(dry.context).toContainEqual(expect.objectContaining({ kind: 'snippet', path: 'src/login.ts' }));
    expect((await say(project, message, { coach: true })).reply).toBe(good);
    expect(model.requests[0].raw.messages).toEqual(dry.messages);
    expect((await contents(project)).at(-1)).toContain('best of 2');
  });
});

describe('threads', () => {
  test('near the limit older turns are summarised, and the originals stay', async () => {
    const project = chatProject();
    model.models = [{ id: 'small', context: 6000 }];
    model.otherwise = ({ system, messages }) =>
      system.startsWith('You shorten')
        ? 'They like tea.'
        : messages.at(-1).role === 'tool'
          ? 'word '.repeat(250)
          : toolCall('readFile', { path: 'src/login.ts' });
    for (let turn = 0; turn < 12; turn++) await say(project, `Question ${turn}`, turn ? { thread: 'last' } : {});
    for (const { raw } of model.requests) {
      expect(estimateTokens(raw.messages.map(({ content }) => content).join(''))).toBeLessThan(6000 * 0.8);
      expect(raw.messages.flatMap((message) => message.tool_call_id ?? [])).toEqual(
        raw.messages.flatMap((message) => message.tool_calls?.map(({ id }) => id) ?? []),
      );
    }
    const last = model.requests.at(-1);
    expect(last.system).toContain('They like tea.');
    expect(JSON.stringify(last.messages)).not.toContain('Question 0');
    expect(await contents(project)).toEqual(expect.arrayContaining(['Question 0', 'They like tea.']));
  });

  test('a revert and an edit keep the later messages, and a thread is renamed, found, attached and deleted', async () => {
    const project = chatProject();
    model.script('A1', 'A2', 'A3');
    await say(project, 'Q1 #src/cart/.env');
    await say(project, 'Q2', { thread: 'last' });
    project.json('thread', 'revert', 'last', '--to', '2');
    expect(project.json('thread', 'show', 'last')).toMatchObject({ entries: [{}, { content: 'A1' }], later: 4 });
    await say(project, 'Q3 sk-abcdefghijklmnopqrstuvwx', { thread: 'last', replaces: 3 });
    expect(model.requests[2].messages.slice(1).map(({ content }) => content.slice(0, 2))).toEqual(['A1', 'Q3']);
    expect(project.json('thread', 'show', 'last').versions).toEqual({ 5: { ends: [4, 6], shown: 1 } });

    project.json('thread', 'rename', 'last', 'Login', 'ideas');
    expect(project.json('thread', 'list', 'q2 IDEAS')).toMatchObject([{ title: 'Login ideas' }]);
    expect(project.json('thread', 'list', 'absent')).toEqual([]);
    const { log } = project.json('thread', 'attach', 'last', '7');
    expect(project.read('TASK-7.md')).toContain(`chat: Login ideas](${log})`);
    expect(project.read(log)).toMatch(/A3.*src\/cart\/\.env.*Q3 \[redacted\]/s);
    expect(project.read(log)).not.toContain('hidden-value');
    project.json('thread', 'delete', 'last');
    expect(project.cli(['thread', 'show', '../TASK-7']).status).toBe(1);
    expect(project.json('thread', 'list')).toEqual([]);
  });

  test('a crash in the middle of an answer keeps what had come, and the thread goes on', async () => {
    const project = chatProject();
    model.script({ text: 'Half an answer', ending: 'hang' });
    const child = spawn(process.execPath, [CLI, 'chat', 'Tell me'], {
      cwd: project.root,
      env: { ...cleanEnv, ...model.env },
    });
    await expect
      .poll(() => contents(project).catch(() => []), { timeout: 20_000 })
      .toEqual(['Tell me', 'Half an answer']);
    await expect(say(project, 'Me too', { thread: 'last' })).rejects.toThrow('still being answered');
    child.kill('SIGKILL');
    await once(child, 'exit');
    await say(project, 'Go on', { thread: 'last' });
    expect(model.requests[1].messages.map(({ content }) => content)).toEqual(['Tell me', 'Half an answer', 'Go on']);
  });

  test('the answer goes to stdout as text, and a failure exits with 1', async () => {
    const project = chatProject();
    model.script('Hi \x1b]0;title\x07there', { status: 400, error: 'No such luck' });
    expect(await project.cliAsync(['chat', 'Hello'], model.env)).toMatchObject({
      status: 0,
      stdout: 'Hi \ufffd]0;title\ufffdthere\n',
    });
    expect(await project.cliAsync(['chat', 'Hello'], model.env)).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('No such luck'),
    });
  });
});
