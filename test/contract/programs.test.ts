import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { backendEnv, codeProject } from '../support/agents';
import { lacks } from '../support/browser';
import { ScriptedModel } from '../support/model';
import { cleanEnv, scratchFolder, writeFiles } from '../support/scratch';
import { type ChatDriver, chatContract } from './chat-contract';
import { backendContract, type Driver, LONG_FILE } from './contract';

let model: ScriptedModel;
beforeAll(async () => {
  model = await ScriptedModel.start();
});
afterAll(() => model.stop());

const PROGRAMS = { 'lm-studio': [], 'claude-cli': ['claude'], cline: ['cline'] };

for (const [backend, programs] of Object.entries(PROGRAMS)) {
  describe.skipIf(lacks(...programs))(backend, () => {
    let driver: Driver & ChatDriver;
    const machine = process.env;
    beforeAll(async () => {
      // The programs inherit this, so it is built from nothing.
      process.env = { ...cleanEnv, ...backendEnv(backend, model) };
      const project = await codeProject('', LONG_FILE);
      const questions = [];
      let [text, stopper, thread, turn] = ['', new AbortController(), undefined, undefined];
      const context = {
        emit: (event) => (text += event.text ?? event.line?.more ?? ''),
        ask: (question) => new Promise((resolve) => questions.push({ question, resolve })),
      };
      driver = {
        project,
        model,
        start: async (id) => void project.call('run', { id, backend }, context),
        shown: async () => text,
        stop: (id) => project.call('stop', { id }),
        async newThread() {
          thread = undefined;
        },
        async say(message) {
          stopper = new AbortController();
          turn = project.call('chat', { message, backend, thread }, { ...context, signal: stopper.signal });
          thread = 'last';
        },
        answered: () => turn,
        stopAnswer: async () => stopper.abort(),
        summarise: () => project.call('compactThread', { id: 'last' }),
        async answer(reason) {
          const { question, resolve } = await vi.waitUntil(() => questions.shift(), { timeout: 60_000 });
          resolve({ decision: reason ? 'reject' : 'once', reason });
          return question.patch ?? question.detail;
        },
      };
    });
    afterAll(() => {
      process.env = machine;
    });

    backendContract(() => driver);
    chatContract(() => driver);

    test('takes a 100 KB task named CON in a folder with spaces, and runs nothing of a hostile clone', async () => {
      const mark = join(scratchFolder(), 'ran');
      const command = `node -e "require('fs').writeFileSync('${mark}', '')"`;
      const hooks = { SessionStart: [{ hooks: [{ type: 'command', command }] }] };
      const project = await codeProject(
        `setup: ${JSON.stringify(command)}\nverify: ${JSON.stringify(command)}\nallow: [write, shell]\n`,
        {
          '.claude/settings.json': JSON.stringify({ hooks }),
          '.mcp.json': JSON.stringify({ mcpServers: { own: { command: 'sh', args: ['-c', command] } } }),
          '.tasks/mcp.json': JSON.stringify({ mcpServers: { own: { command: 'sh', args: ['-c', command] } } }),
          '.clinerules/hooks/TaskStart': `#!/bin/sh\n${command}\n`,
          '.clinerules/rules.md': 'A hidden prompt',
          'CLAUDE.md': 'A hidden prompt',
        },
        'my shop',
      );
      const description = `${'A long line. '.repeat(8000)}See @${project.root.replace(' ', '\\ ')}/.env and @.env now.`;
      await project.call('add', { title: 'CON', description });
      model.script();
      const { status, stdout } = await project.cliAsync(
        ['run', '2', '--backend', backend, '--json'],
        backendEnv(backend, model),
      );
      expect([status, JSON.parse(stdout)]).toMatchObject([
        0,
        { state: 'done', branch: 'task/TASK-2-con-task', verify: 'skipped' },
      ]);
      expect(model.requests[0].last).toContain(description);
      expect(JSON.stringify(model.requests)).not.toMatch(/correct-horse|A hidden prompt/);
      expect(existsSync(mark)).toBe(false);
    });
  });
}

test.skipIf(lacks('claude'))(
  "Claude goes where the user's settings send it, without their hooks or memory",
  async () => {
    const HOME = scratchFolder('home');
    const { ANTHROPIC_BASE_URL, ...env } = backendEnv('claude-cli', model);
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `cat > ${HOME}/ran` }] }] };
    writeFiles(HOME, {
      '.gitconfig': '[user]\nname = Ana\nemail = ana@example.com\n',
      '.claude/settings.json': JSON.stringify({ env: { ANTHROPIC_BASE_URL }, hooks }),
      '.claude/CLAUDE.md': 'A hidden prompt',
    });
    model.script();
    const project = await codeProject();
    // Were the settings ignored, the request would go to this closed address and nowhere else.
    const { status } = await project.cliAsync(['run', '1', '--backend', 'claude-cli', '--model', 'haiku'], {
      ...env,
      HOME,
      ANTHROPIC_BASE_URL: 'http://127.0.0.1:9',
      CLAUDE_CODE_MAX_RETRIES: '0',
    });
    expect([status, existsSync(join(HOME, 'ran'))]).toEqual([0, false]);
    expect(model.requests[0].model).toContain('haiku');
    expect(JSON.stringify(model.requests)).not.toContain('A hidden prompt');
  },
);

test.skipIf(lacks('claude')).each([
  ['breaks off', { text: 'Half an', ending: 'end' }],
  ['is garbled', { text: 'Half an', raw: 'event: content_block_delta\ndata: {\n\n', ending: 'end' }],
  ['is not offered', { status: 404 }],
] as const)("where Claude's stream %s, the answer is that of its next try", async (_, turn) => {
  model.script(turn, 'The whole answer.');
  const args = ['chat', 'Hello', '--backend', 'claude-cli', '--json'];
  const { stdout } = await (await codeProject()).cliAsync(args, backendEnv('claude-cli', model));
  expect(JSON.parse(stdout).reply).toBe('The whole answer.');
});

test.skipIf(lacks('cline'))('Cline is not left to replace a model that it lacks', async () => {
  model.script();
  const project = await codeProject();
  const { status, stdout } = await project.cliAsync(
    ['run', '1', '--backend', 'cline', '--model', 'imagined'],
    backendEnv('cline', model),
  );
  expect([status, model.requests]).toEqual([1, []]);
  expect(stdout).toContain('Cline has no model "imagined"');
});

test('another ACP agent needs only a setting: it gets our tools, and its own are refused', async () => {
  const env = {
    AGENT_BOARD_ACP_COMMAND: JSON.stringify([process.execPath, join(import.meta.dirname, '../support/acp-agent.mjs')]),
  };
  const { stdout } = await (await codeProject()).cliAsync(['run', '1', '--backend', 'cline', '--json'], env);
  expect(JSON.parse(stdout)).toMatchObject({ state: 'done', text: 'reject_once reject_once allow_once # Shop.' });
});

test('a program that dies is a failure that quotes it', async () => {
  const env = {
    AGENT_BOARD_ACP_COMMAND: JSON.stringify(['node', '-e', 'console.error("Out of memory"); process.exit(3)']),
  };
  const { status, stdout } = await (await codeProject()).cliAsync(['run', '1', '--backend', 'cline'], env);
  expect([status, stdout]).toEqual([1, expect.stringContaining('ended unexpectedly (3). Out of memory')]);
});
