import { describe, expect, test } from 'vitest';
import { codeProject } from '../support/agents';
import { toolCall } from '../support/model';
import type { Project } from '../support/project';
import { scratchFolder, writeFiles } from '../support/scratch';
import { useModel } from '../support/use-model';

const model = useModel();
const run = (project: Project, fields = {}) => project.call('run', { id: '1', backend: 'lm-studio', ...fields });
const agentFile = (frontmatter: string, prompt = 'Be brief.') => `---\n${frontmatter}\n---\n${prompt}\n`;

describe('choosing a backend', () => {
  test('with none available, each says how to set it up', async () => {
    const { status, stderr } = await (await codeProject()).cliAsync(['run', '1']);
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(
        /copilot-lm: .*VS Code[\s\S]*claude-cli: .*npm install[\s\S]*lm-studio: .*lms server start[\s\S]*cline: .*npm install/,
      ),
    ]);
  });

  test('its first use is confirmed, `auto` then stays with it, and nothing is swapped in when it is down', async () => {
    const project = await codeProject('backends: { default: auto }\n');
    model.script();
    const refused = await project.cliAsync(['run', '1'], model.env);
    expect([refused.status, refused.stderr, project.git('branch')]).toEqual([
      1,
      expect.stringContaining('agent-board trust lm-studio'),
      '* main',
    ]);
    project.cli(['trust', 'claude-cli']);
    project.cli(['trust', 'lm-studio']);
    const down = await project.cliAsync(['run', '1'], model.env);
    expect([down.status, down.stderr, model.requests]).toEqual([
      1,
      expect.stringContaining('"claude" was not found'),
      [],
    ]);
  });

  test("the run's choice beats the user's override, which beats the agent's file, which beats the board", async () => {
    const project = await codeProject('backends: { default: cline }\n', {
      '.tasks/agents/own.md': agentFile('backend: claude-cli\nmodel: opus'),
    });
    model.script().models = ['scripted', 'small'].map((id) => ({ id, context: 32_768 }));
    const tried = (args: string[], env = {}) => project.cliAsync(['run', '1', ...args], { ...model.env, ...env });
    const override = {
      AGENT_BOARD_AGENT_OVERRIDES: JSON.stringify({
        own: { backend: 'lm-studio', model: 'small' },
        tester: { backend: 'copilot-lm' },
      }),
    };
    expect(project.json('trust').waiting).toEqual(['cline', 'claude-cli']);
    expect((await tried([])).stderr).toContain('"cline" was not found');
    expect((await tried(['--agent', 'own'])).stderr).toContain('"claude" was not found');
    expect((await tried(['--agent', 'tester'], override)).stderr).toContain('only inside VS Code');
    await tried(['--agent', 'own', '--backend', 'lm-studio']);
    await tried(['--agent', 'own'], override);
    expect(model.requests.map((request) => [request.model, request.system])).toEqual([
      ['scripted', 'Be brief.'],
      ['small', 'Be brief.'],
    ]);
  });

  test('models come with the window that they were loaded with, and without embedding models', async () => {
    const project = await codeProject();
    const models = async () =>
      (await project.call('backends', { id: 'lm-studio' }))[0].models.map(({ id, window }) => [id, window]);
    model.models = [{ id: 'small', context: 8192 }];
    expect(await models()).toEqual([['small', 8192]]);
    model.isLmStudio = false;
    expect(await models()).toEqual([['small', 32_768]]);
  });

  test("llama.cpp's window is read, and Ollama's also for a model from elsewhere that is named without its tag", async () => {
    const project = await codeProject();
    const windows = async (env = {}) => {
      const { stdout } = await project.cliAsync(['backends', 'lm-studio', '--json'], { ...model.env, ...env });
      return JSON.parse(stdout)[0].models.map(({ id, window }) => [id, window]);
    };
    model.isLmStudio = false;
    model.pages = { '/v1/models': { data: [{ id: 'a.gguf', meta: { n_ctx: 8192, n_ctx_train: 65_536 } }] } };
    expect(await windows()).toEqual([['a.gguf', 8192]]);
    model.pages = {
      '/v1/models': { data: ['ana/idle:8b', 'ana/busy:latest'].map((id) => ({ id, owned_by: 'ana' })) },
      '/api/ps': { models: [{ name: 'ana/busy:latest', context_length: 16_384 }] },
    };
    expect(await windows({ AGENT_BOARD_MODEL: 'ana/busy' })).toEqual([
      ['ana/busy:latest', 16_384],
      ['ana/idle:8b', 4096],
    ]);
  });

  test('no key or header meant for OpenAI reaches the server', async () => {
    model.script();
    const env = { OPENAI_API_KEY: 'not-yours', OPENAI_ORG_ID: 'not-yours', OPENAI_CUSTOM_HEADERS: 'X-Key: not-yours' };
    await (await codeProject()).cliAsync(['run', '1', '--backend', 'lm-studio'], { ...model.env, ...env });
    expect([model.requests.length, JSON.stringify(model.requests[0].headers).includes('not-yours')]).toEqual([
      1,
      false,
    ]);
  });

  test('doctor names what is wrong', async () => {
    const project = await codeProject('board: { stages: [todo, { id: doing, agent: nobody }] }\nverify: npm test\n');
    const { status, stdout } = await project.cliAsync(['doctor'], model.env);
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/ok +git[\s\S]*problem board .*"nobody"[\s\S]*approvals .*npm test[\s\S]*ok +lm-studio/),
    ]);
  });
});

describe('a server that misbehaves', () => {
  test.each([
    ['a rate limit', { status: 429, headers: { 'retry-after': '0' } }],
    ['a server error', { status: 503 }],
    ['a dropped connection', { text: 'Half an', ending: 'drop' }],
    ['a stream with no end', { text: 'Half an', ending: 'end' }],
  ] as const)('%s is tried again', async (_, turn) => {
    model.script(turn, 'The whole answer.');
    expect(await run(await codeProject())).toMatchObject({ state: 'done', text: 'The whole answer.' });
  });

  test('silence times out, and the tries are bounded', async () => {
    const project = await codeProject();
    model.script(
      { ending: 'hang' },
      ...Array(9).fill({ status: 429, error: 'Slow down', headers: { 'retry-after': '0' } }),
    );
    const { stdout, stderr } = await project.cliAsync(['run', '1', '--backend', 'lm-studio'], {
      ...model.env,
      AGENT_BOARD_TIMEOUT_SECONDS: '1.5',
    });
    expect([stderr, stdout, model.requests.length]).toEqual([
      expect.stringContaining('silent for 1.5 seconds'),
      expect.stringContaining('Slow down'),
      4,
    ]);
  });

  test('a redirect is not followed, and a time limit too long for a timer is no limit', async () => {
    model.script({ status: 307, headers: { location: `${model.origin}/v1/chat/completions` } });
    const env = { ...model.env, AGENT_BOARD_TIMEOUT_SECONDS: '99999999' };
    const { stdout } = await (await codeProject()).cliAsync(['run', '1', '--backend', 'lm-studio'], env);
    expect([stdout, model.requests.length]).toEqual([expect.stringContaining('answered: 307'), 1]);
  });

  test('tool calls without end are stopped before any runs', async () => {
    model.script({ calls: Array(201).fill({ name: 'listDir', args: {} }) });
    expect((await run(await codeProject())).text).toContain('kept writing without end');
  });

  test('a wrong key is not tried again, and the message says where a key goes', async () => {
    model.script({ status: 401 });
    expect([(await run(await codeProject())).text, model.requests.length]).toEqual([
      expect.stringContaining('AGENT_BOARD_API_KEY'),
      1,
    ]);
  });

  test.each([
    [
      'an error',
      {
        status: 400,
        error:
          'Trying to keep the first 9000 tokens when context the overflows. The model is loaded with context length of only 8192',
      },
    ],
    ['an empty stream', { ending: 'end' }],
  ] as const)('an overflow as %s shortens the request, or fails with the fix', async (_, overflow) => {
    const project = await codeProject('', { 'big.txt': 'word '.repeat(4000) });
    const read = toolCall('readFile', { path: 'big.txt' });
    model.script(read, read, overflow, 'It fits now.');
    expect((await run(project)).state).toBe('done');
    expect(model.requests[3].messages[2].content).toContain('Left out to fit');
    model.script(overflow);
    expect((await run(project)).text).toContain('Load the model with a longer context');
  });
});

describe('a small model', () => {
  test('never gets more than its window', async () => {
    const files = Object.fromEntries(
      Array.from({ length: 400 }, (_, index) => [`src/part${index % 40}/file${index}.js`, 'x']),
    );
    const project = await codeProject('', {
      ...files,
      'AGENTS.md': 'A rule. '.repeat(5000),
      'big.txt': 'word '.repeat(20_000),
    });
    model.script(...Array(40).fill(toolCall('readFile', { path: 'big.txt' }))).models = [{ id: 'tiny', context: 4096 }];
    expect((await run(project)).state).toBe('done');
    const sizes = model.requests.map(({ raw }) => JSON.stringify([raw.messages, raw.tools]).length / 4);
    expect([sizes.length, Math.max(...sizes) < 4096]).toEqual([41, true]);
    expect(model.requests[0].last).toContain('characters left out');
  });

  test('is told of malformed arguments, and its usual slips work', async () => {
    model.script(
      toolCall('writeFile', '{"path": "a.js", "content": "cut of'),
      toolCall('read_file', { file_path: 'README.md', startLine: '1', endLine: null }),
      'Let me see.\n<tool_call>{"name": "listDir", "arguments": {"path": "src"}}</tool_call>',
      toolCall('teleport', {}),
    );
    await run(await codeProject(), { allow: 'write' });
    expect(model.requests.slice(1).map(({ last }) => last.slice(0, 30))).toEqual([
      'The arguments are not a valid ',
      '# Shop\n',
      'cart.js',
      'There is no tool "teleport". Y',
    ]);
    expect(model.requests[1].raw.messages.at(-2).tool_calls[0].function.arguments).toBe('{}');
  });

  test('is sent on when its answer is cut off or empty, but not for ever', async () => {
    const project = await codeProject();
    model.script({ text: 'I will now write the', finish: 'length' }, '', 'Finished.');
    expect((await run(project)).text).toBe('Finished.');
    model.script().otherwise = '';
    expect([(await run(project)).state, model.requests.length]).toEqual(['failed', 3]);
  });

  test('makes two calls that its server gives one index', async () => {
    model.script({
      calls: ['README.md', 'src/cart.js'].map((path) => ({ name: 'readFile', args: { path } })),
      index: 0,
    });
    await run(await codeProject());
    expect(model.requests[1].messages.slice(-2).map(({ content }) => content.slice(0, 6))).toEqual([
      '# Shop',
      'export',
    ]);
  });

  test('that is loaded on request gets its true window after the first answer', async () => {
    const text = 'A line of text.\n'.repeat(800);
    model.models = [{ id: 'idle', context: undefined }];
    model.script(() => {
      model.models[0].context = 32_768;
      return toolCall('readFile', { path: 'long.txt' });
    });
    await run(await codeProject('', { 'long.txt': text }));
    expect(model.requests[1].last).toBe(text);
  });

  test('is stopped when it only fails', async () => {
    model.script().otherwise = toolCall('readFile', { path: 'nothing.js' });
    expect([(await run(await codeProject())).text, model.requests.length]).toEqual([
      expect.stringContaining('12 tool calls in a row failed'),
      12,
    ]);
  });
});

describe('agents', () => {
  const listed = async (project: Project, id: string) =>
    (await project.call('agents')).find((agent) => agent.id === id);

  test("those of Claude and Copilot, and JSON personas, run with their own tools but not another backend's model", async () => {
    const project = await codeProject('', {
      '.claude/agents/auditor.md': agentFile(
        'name: auditor\ndescription: Use it: after changes\ntools: Read, Grep, Bash(git:*), NotebookEdit\nmodel: sonnet',
      ),
      '.github/agents/docs.agent.md': `\ufeff${agentFile("tools: ['search/codebase', 'edit/editFiles']", 'Write docs.').replaceAll('\n', '\r\n')}`,
      '.tasks/agents/team.json': JSON.stringify({
        personas: [{ name: 'Data Expert', system_prompt: 'Mind the data.', tools: [] }],
      }),
    });
    model.script();
    for (const agent of ['auditor', 'docs', 'Data Expert']) await run(project, { agent });
    expect(
      model.requests.map(({ system, tools, model: id }) => [
        id,
        system,
        tools.filter((name) => name !== 'requestChanges').join(),
      ]),
    ).toEqual([
      ['scripted', 'Be brief.', 'readFile,listDir,search,findFiles,runCommand'],
      [
        'scripted',
        'Write docs.',
        'readFile,listDir,search,findFiles,writeFile,editFile,createDir,deleteFile,tickCriteria',
      ],
      ['scripted', 'Mind the data.', ''],
    ]);
  });

  test('those outside the repository load after approval', async () => {
    const elsewhere = scratchFolder();
    writeFiles(elsewhere, { 'agents/shared.md': agentFile('name: Shared') });
    const project = await codeProject(`agents:\n  repoPaths: [${elsewhere}]\n  configPath: ai/one.json\n`, {
      'ai/one.json': '{"prompt": "One."}',
    });
    await expect(run(project, { agent: 'shared' })).rejects.toThrow('wait for "agent-board trust"');
    await project.call('trust', { value: elsewhere });
    expect([(await listed(project, 'shared')).name, (await listed(project, 'one')).prompt]).toEqual(['Shared', 'One.']);
  });

  test("a file with no prompt changes only a built-in agent's backend", async () => {
    const project = await codeProject('', { '.tasks/agents/Reviewer.md': agentFile('backend: cline', '') });
    expect(await listed(project, 'reviewer')).toMatchObject({
      backend: 'cline',
      prompt: expect.stringContaining('You review'),
      tools: expect.not.arrayContaining(['write']),
    });
  });

  test('a broken one is listed and does not run', async () => {
    const project = await codeProject('', {
      '.tasks/agents/a.md': agentFile('backend: lm-stdio'),
      '.tasks/agents/b.md': '---js\n{}\n---\n',
    });
    await expect(run(project, { agent: 'a' })).rejects.toThrow(
      'agents/a.md:2: "lm-stdio" is not a backend. Did you mean lm-studio?',
    );
    expect((await listed(project, 'b')).problems[0].code).toBe('invalid-yaml');
  });

  test('saving changes only what was asked, and a built-in agent comes back', async () => {
    const text = '---\n# Ours\nname: "Guard"\ncolor: red\ntools: read, shell\n---\nBe strict.'.replaceAll('\n', '\r\n');
    const project = await codeProject('', { '.tasks/agents/guard.md': text });
    await project.call('saveAgent', { id: 'guard', name: 'Warden', prompt: 'Be strict.', tools: ['read', 'shell'] });
    expect(project.read('agents/guard.md')).toBe(text.replace('Guard', 'Warden'));
    await project.call('saveAgent', { id: 'developer', name: 'Developer', backend: 'cline' });
    expect(await listed(project, 'developer')).toMatchObject({
      source: 'board',
      backend: 'cline',
      prompt: expect.stringContaining('careful software developer'),
    });
    await project.call('deleteAgent', { id: 'developer' });
    await expect(project.call('deleteAgent', { id: 'developer' })).rejects.toThrow('built in');
  });
});
