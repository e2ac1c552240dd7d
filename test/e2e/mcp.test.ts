import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { parse } from 'smol-toml';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findTool } from '../../scripts/tools.mjs';
import { lacks } from '../support/browser';
import { connectMcp } from '../support/mcp';
import { ScriptedModel, toolCall } from '../support/model';
import { CLI, Project, taskText } from '../support/project';
import { cleanEnv, scratchFolder, writeFiles } from '../support/scratch';

async function connect(...args: Parameters<typeof connectMcp>) {
  const server = await connectMcp(...args);
  onTestFinished(() => server.client.close());
  return server;
}

const manyTasks = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`TASK-${at + 1}.md`, taskText(`title: Job ${at + 1}`)]));

describe('the MCP server', () => {
  test.each(['legacy', 'auto'])('lists few and small tools that say what they do (%s handshake)', async (mode) => {
    const { client, call } = await connect(new Project({}).root, undefined, { versionNegotiation: { mode } });
    const { tools } = await client.listTools();
    expect(tools.length).toBeLessThanOrEqual(12);
    expect(JSON.stringify(tools).length).toBeLessThanOrEqual(6000);
    const withHint = (hint) => tools.filter(({ annotations }) => annotations[hint]).map(({ name }) => name);
    expect(withHint('readOnlyHint')).toEqual(['find_tasks', 'get_task', 'get_plans', 'search_memory', 'plan_diff']);
    expect(withHint('destructiveHint')).toEqual(['edit_task', 'edit_plans']);
    expect(await call('find_tasks')).toEqual({ total: 0, items: [] });
  });

  test('a batch with dependencies is created, worked on and compared', async () => {
    const project = new Project({ 'TASK-1.md': taskText('title: Old\nstage: done') }).commitAll();
    const { call } = await connect(project.root);
    const tasks = [
      { ref: 'page', title: 'Login page', dependsOn: ['api', '1'], criterion: ['Shows errors'] },
      { ref: 'api', title: 'Login endpoint', description: 'With throttling', points: 3, template: 'story' },
    ];
    expect(await call('create_tasks', { tasks })).toEqual([
      { id: 'TASK-2', ref: 'page', dependsOn: expect.arrayContaining(['TASK-1', 'TASK-3']) },
      { id: 'TASK-3', ref: 'api' },
    ]);
    expect(await call('find_tasks', { query: 'throttling is:open' })).toEqual({
      total: 1,
      items: [{ id: 'TASK-3', title: 'Login endpoint', stage: 'todo', points: 3, labels: ['story'] }],
    });
    expect(await call('next_task')).toMatchObject({ id: 'TASK-3' });
    await call('move_task', { id: '3', stage: 'Done' });
    expect(await call('edit_task', { id: '2', check: ['1'], priority: 'high' })).toMatchObject({
      criteriaProgress: { done: 1 },
    });
    expect(await call('get_task', { id: '2' })).toMatchObject({
      ready: true,
      body: expect.stringContaining('[x] Shows errors'),
    });
    expect(await call('plan_diff')).toMatchObject({
      total: 2,
      items: [{ id: 'TASK-2', kind: 'added' }, { id: 'TASK-3' }],
    });
  });

  test('plans, sprints and memory', async () => {
    const { call } = await connect(new Project(manyTasks(2)).root);
    await call('edit_plans', { kind: 'plan', action: 'create', name: 'User login', goal: 'Sign in' });
    await call('edit_plans', { kind: 'sprint', action: 'create', name: 'Sprint 1', durationDays: 5 });
    await call('edit_task', { id: '1', plan: 'user-login', sprint: 'Sprint 1', points: 3 });
    await call('edit_plans', { kind: 'sprint', action: 'start' });
    expect(await call('get_plans', { kind: 'sprint', id: 'current' })).toMatchObject({
      status: 'active',
      items: [{ id: 'TASK-1' }],
    });
    await call('move_task', { id: '1', stage: 'done' });
    expect(await call('edit_plans', { kind: 'sprint', action: 'complete' })).toMatchObject({ velocity: 3 });
    await call('edit_plans', { kind: 'plan', action: 'edit', id: 'user-login', goal: 'Passkeys' });
    expect(await call('get_plans', { kind: 'plan' })).toMatchObject({
      items: [{ goal: 'Passkeys', tasks: { done: 1, total: 1 } }],
    });

    await call('remember', { text: 'Money is stored in cents', kind: 'decision' });
    expect(await call('search_memory', { text: 'money' })).toMatchObject({ items: [{ kind: 'decision' }] });
  });

  test('bad input is an error that says why, and changes nothing', async () => {
    const project = new Project(manyTasks(1)).commitAll();
    const { call } = await connect(project.root);
    const batch = (second) => ({
      tasks: [
        { ref: 'a', title: 'A', dependsOn: ['b'] },
        { ref: 'b', title: 'B', ...second },
      ],
    });
    for (const [name, fields, message] of [
      ['create_tasks', batch({ dependsOn: ['a'] }), 'cycle'],
      ['create_tasks', batch({ priority: 'soon' }), 'not a priority'],
      ['create_tasks', batch({ lables: ['x'] }), 'lables'],
      ['edit_task', { id: '1', body: '' }, 'no argument "body"'],
      ['get_task', { id: '../../etc/passwd' }, 'no task'],
      ['move_task', { id: '1' }, 'stage'],
      ['plan_diff', { base: '--output=x' }, 'output'],
      ['edit_plans', { kind: 'plan', action: 'start' }, 'Only a sprint'],
      ['trust', {}, 'no tool'],
    ])
      await expect(call(name, fields)).rejects.toThrow(message);
    expect(project.git('status', '--short')).toBe('');
  });

  test('a move starts no agent', async () => {
    const model = await ScriptedModel.start();
    onTestFinished(() => model.stop());
    const settings = 'board:\n  stages: [todo, { id: doing, agent: developer }]\nbackends: { default: lm-studio }\n';
    const project = new Project({ ...manyTasks(1), 'board.yaml': settings }).commitAll();
    const { call } = await connect(project.root, undefined, {}, model.env);
    expect(await call('move_task', { id: '1', stage: 'doing' })).toMatchObject({ stage: 'doing' });
    expect([model.requests, project.git('branch', '--format=%(refname:short)')]).toEqual([[], 'main']);
  });

  test('results come in pages, tasks are resources, and a hand edit shows in the very next call', async () => {
    const project = new Project({
      ...manyTasks(130),
      'TASK-1.md': taskText('title: Long', `${'word '.repeat(3000)}end`),
    });
    const { call, client } = await connect(project.root);
    const first = await call('find_tasks');
    expect([first.total, first.items.length, first.nextOffset]).toEqual([130, 20, 20]);
    expect(await call('find_tasks', { offset: 129, limit: 500 })).toEqual({
      total: 130,
      items: [{ id: 'TASK-130', title: 'Job 130', stage: 'todo' }],
    });
    const { body, nextOffset } = await call('get_task', { id: '1' });
    expect(body + (await call('get_task', { id: '1', offset: nextOffset })).body).toBe(`${'word '.repeat(3000)}end`);

    const { resources } = await client.listResources();
    expect(resources).toHaveLength(130);
    expect((await client.readResource(resources[6])).contents[0].text).toBe(project.read('TASK-7.md'));
    await expect(client.readResource({ uri: 'agent-board://task/..%2Fboard.yaml' })).rejects.toThrow('not found');

    for (let round = 0; round < 10; round++) {
      project.write({ 'TASK-7.md': taskText(`title: Round ${round}`) });
      expect((await call('get_task', { id: '7' })).title).toBe(`Round ${round}`);
    }
  });

  test('eight agents in two worktrees claim eight tasks, and a claim outlives its server', async () => {
    const project = new Project(manyTasks(9)).commitAll();
    const linked = join(scratchFolder(), 'linked');
    project.git('worktree', 'add', linked);
    const agents = await Promise.all(Array.from({ length: 8 }, (_, at) => connect(at % 2 ? linked : project.root)));
    const claimed = await Promise.all(agents.map(({ call }) => call('next_task', { claim: true })));
    expect(new Set(claimed.map(({ id }) => id)).size).toBe(8);
    await Promise.all(agents.slice(1).map(({ client }) => client.close()));
    const { call } = agents[0];
    expect(await call('next_task', { claim: true })).toMatchObject({ id: 'TASK-9' });
    expect(await call('next_task')).toBeNull();
    await call('release_task', { id: '4' });
    expect(project.json('next').id).toBe('TASK-4');
  });

  test('it waits for a board, and ends with its input', async () => {
    const project = new Project();
    const { call } = await connect(project.root);
    await expect(call('find_tasks')).rejects.toThrow('agent-board init');
    project.write(manyTasks(1));
    expect((await call('find_tasks')).total).toBe(1);

    const server = project.spawn(['mcp']);
    server.stdin.end();
    expect(await once(server, 'exit')).toEqual([0, null]);
  });
});

describe('init --agents', () => {
  const read = (project: Project, path: string) => readFileSync(join(project.root, path), 'utf8');
  function installed() {
    const bin = scratchFolder('bin');
    symlinkSync(CLI, join(bin, 'agent-board'));
    return { env: { PATH: cleanEnv.PATH + delimiter + bin } };
  }
  const ENTRY = { command: 'agent-board', args: ['mcp'] };

  test('only adds to what is there, once', () => {
    const project = new Project({});
    const before = {
      'AGENTS.md': '\ufeff# Rules\r\n\r\nBe brief.',
      '.mcp.json': '\ufeff{\r\n\t// Ours\r\n\t"mcpServers": { "docs": {"url": "https://x.test"}, }\r\n}',
      '.cursor/rules.md': '',
      '.gemini/settings.json': '{"theme":"dark"}',
      '.codex/config.toml': '# Ours\nmodel = "m"\n\n[mcp_servers.docs]\nurl = "https://x.test"',
    };
    writeFiles(project.root, before);
    expect(project.cli(['init', '--agents'], installed()).status).toBe(0);

    expect(read(project, 'AGENTS.md')).toMatch(
      /^\ufeff# Rules\r\n\r\nBe brief\.\r\n\r\n<!--.*`\.tasks\/`.*next_task.*\r\n$/s,
    );
    expect(read(project, '.mcp.json').replace(/\r\n\t\t"agent-board": \{[^}]*\},/, '')).toBe(before['.mcp.json']);
    expect(JSON.parse(read(project, '.cursor/mcp.json'))).toEqual({ mcpServers: { 'agent-board': ENTRY } });
    expect(JSON.parse(read(project, '.gemini/settings.json'))).toEqual({
      theme: 'dark',
      mcpServers: { 'agent-board': ENTRY },
    });
    expect(read(project, '.codex/config.toml').startsWith(before['.codex/config.toml'])).toBe(true);
    expect(parse(read(project, '.codex/config.toml')).mcp_servers['agent-board']).toEqual(ENTRY);
    expect(project.json('init', '--agents').agents.written).toEqual([]);
  });

  test("without the command it names a copy that works, for another tool's folder too", async () => {
    const project = new Project();
    writeFiles(project.root, { 'backlog/task-1.md': taskText('title: Theirs') });
    project.commitAll();
    expect(project.json('init', '--agents', '--dir', 'backlog').agents).toMatchObject({ isPortable: false });
    const entry = () => JSON.parse(read(project, '.mcp.json')).mcpServers['agent-board'];
    const { call } = await connect(project.root, [entry().command, ...entry().args]);
    expect((await call('find_tasks')).items).toMatchObject([{ title: 'Theirs' }]);

    project.cli(['init', '--agents', '--dir', 'backlog'], installed());
    expect(entry()).toEqual({ command: 'agent-board', args: ['mcp', '--dir', 'backlog'] });
  });

  test('a broken file, or a link out of the project, stops it before anything is written', () => {
    const project = new Project({}).commitAll();
    writeFiles(project.root, { '.mcp.json': '{\n"mcpServers": {' });
    expect(project.cli(['init', '--agents'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('.mcp.json:2:'),
    });
    expect(project.git('status', '--short')).toBe('?? .mcp.json');

    const outside = scratchFolder();
    writeFiles(outside, { 'notes.md': 'Mine' });
    writeFiles(project.root, { '.mcp.json': '{}' });
    symlinkSync(join(outside, 'notes.md'), join(project.root, 'AGENTS.md'));
    expect(project.cli(['init', '--agents']).stderr).toContain('leads out of the project');
    expect([readFileSync(join(outside, 'notes.md'), 'utf8'), read(project, '.mcp.json')]).toEqual(['Mine', '{}']);
  });

  test.skipIf(lacks('claude'))(
    'the real Claude CLI finds the server in what it wrote, and uses the board',
    async () => {
      const project = new Project();
      project.cli(['init', '--agents']);
      const model = await ScriptedModel.start();
      onTestFinished(() => model.stop());
      model.script(
        toolCall('create_tasks', {
          tasks: [
            { ref: 'a', title: 'First' },
            { title: 'Second', dependsOn: ['a'] },
          ],
        }),
        toolCall('next_task', { claim: true }),
      );
      const env = {
        ...cleanEnv,
        ANTHROPIC_BASE_URL: model.origin,
        ANTHROPIC_API_KEY: 'made-up',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        // Otherwise it lists MCP tools only when the model searches for them.
        ENABLE_TOOL_SEARCH: 'false',
      };
      const running = promisify(execFile)(findTool('claude'), ['-p', '--allowedTools', 'mcp__agent-board'], {
        cwd: project.root,
        env,
      });
      running.child.stdin.end('Plan the work');
      await running;
      expect(model.requests[0].tools.filter((name) => name.startsWith('mcp__agent-board__'))).toHaveLength(12);
      expect(model.requests[2].last).toContain('"title":"First"');
      expect(await project.call('list')).toMatchObject([{ id: 'TASK-1' }, { blockedBy: ['TASK-1'] }]);
    },
  );
});
