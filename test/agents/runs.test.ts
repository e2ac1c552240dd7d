import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { runFolder } from '../../ext/store/claims';
import { BoardLocation } from '../../ext/store/location';
import { BRANCH, codeProject, isAlive, nodeCommand } from '../support/agents';
import { referenceServer } from '../support/chat';
import { toolCall } from '../support/model';
import { Project } from '../support/project';
import { scratchFolder, writeFiles } from '../support/scratch';
import { useModel } from '../support/use-model';

const model = useModel();
const write = (path: string, content = 'x\n') => toolCall('writeFile', { path, content });
const run = (project: Project, fields = {}, context = {}) =>
  project.call('run', { id: '1', backend: 'lm-studio', allow: 'write', ...fields }, context);
const onBranch = (project: Project, path: string, branch = BRANCH) => project.git('show', `${branch}:${path}`);
const changed = (project: Project, branch = BRANCH) =>
  project
    .git('diff', '--name-only', `main...${branch}`)
    .split('\n')
    .filter((path) => !path.includes('sessions/'));
const approving = (asked = []) => ({ ask: async (question) => asked.push(question) && { decision: 'once' } });

describe('a run', () => {
  test('is told the task, its dependencies, AGENTS.md, memories and files, and logs their sizes only', async () => {
    const project = await codeProject('', { 'AGENTS.md': 'Indent with tabs.', 'package.json': '{"name": "the-shop"}' });
    await project.call('add', { title: 'Price the items', stage: 'done' });
    await project.call('edit', { id: '1', dependsOn: ['2'] });
    await project.call('remember', { text: 'Cart prices are whole cents.' });
    model.script('Nothing to do.');
    const { log } = await run(project);
    const [{ last, system }] = model.requests;
    for (const part of [
      'Sums the prices',
      'TASK-2: Price the items',
      'Indent with tabs.',
      'whole cents',
      'src/: cart.js',
      'export const total',
      'the-shop',
    ])
      expect(last).toContain(part);
    const [{ pieces }] = (await project.call('transcript', { id: '1' })).entries;
    expect([system, last]).toEqual([
      pieces[0].text,
      pieces
        .slice(2)
        .map(({ text }) => text)
        .join('\n\n'),
    ]);
    expect(onBranch(project, `.tasks/${log}`)).toMatch(/\| instructions \| `AGENTS.md` \| \d+ \|/);
    expect(onBranch(project, `.tasks/${log}`)).not.toMatch(/Indent with tabs|export const/);
  });

  test('of a task that was never committed leaves the checkout alone, and merges back', async () => {
    const project = await codeProject();
    await project.call('add', { title: 'Add tax', description: 'Typed a second ago.' });
    writeFiles(project.root, { 'README.md': 'My own edit' });
    const before = [project.git('status', '--short'), project.read('TASK-2.md')];
    model.script(write('src/tax.js'), 'Added the tax.');
    const { branch, log } = await run(project, { id: '2' });
    expect([project.git('status', '--short'), project.read('TASK-2.md')]).toEqual(before);
    expect(model.requests[0].last).toContain('Typed a second ago.');
    expect(onBranch(project, '.tasks/TASK-2.md', branch)).toMatch(
      /stage: review[\s\S]*## Sessions\n\n- \[[\d-]+ developer: Added the tax\]/,
    );
    await project.call('merge', { id: '2' });
    await project.call('cleanup');
    expect([project.git('status', '--short'), project.has(log), await project.call('runs')]).toEqual([
      ' M README.md',
      true,
      [],
    ]);
  });

  test('happens where its branch is checked out if that is clean, and sweeps up no other task', async () => {
    const project = await codeProject();
    await project.call('start', { id: '1' });
    writeFiles(project.root, { 'notes.txt': 'mine' });
    await expect(run(project)).rejects.toThrow(/1 uncommitted file, such as notes.txt. Commit or stash/);
    project.commitAll();
    await project.call('add', { title: 'Another' });
    model.script(write('src/tax.js'), () => {
      writeFiles(project.root, { 'README.md': 'Saved meanwhile' });
      return 'Done.';
    });
    expect(await run(project)).toMatchObject({ state: 'done', worktree: project.root });
    expect([changed(project), project.git('status', '--short')]).toEqual([
      ['.tasks/TASK-1.md', 'notes.txt', 'src/tax.js'],
      ' M README.md\n?? .tasks/TASK-2.md',
    ]);
  });

  test('can do nothing that needs approval when nobody is there, and says so', async () => {
    const project = await codeProject();
    model.script(
      write('a.js'),
      toolCall('runCommand', { command: 'git init b' }),
      toolCall('fetchUrl', { url: model.origin }),
      toolCall('remember', { text: 'x' }),
    );
    const { text } = await run(project, { allow: [] });
    expect([changed(project), text]).toEqual([
      ['.tasks/TASK-1.md'],
      'Done.\n4 tool calls had no permission. See --allow.',
    ]);
    await expect(run(project, { allow: 'wirte' })).rejects.toThrow('Did you mean write?');
  });

  test('runs no hook that the agent wrote, and commits no new secret', async () => {
    const project = await codeProject('', { '.hooks/pre-commit': '#!/bin/sh\n', '.gitignore': 'sessions/\n' });
    chmodSync(join(project.root, '.hooks/pre-commit'), 0o755);
    project.commitAll().git('config', 'core.hooksPath', '.hooks');
    model.script(
      write('.hooks/pre-commit', `#!/bin/sh\n: > ${project.root}/ran\n`),
      write('deploy.pem'),
      write('.tasks/board.yaml', 'git: { autoCommit: true }\n'),
      toolCall('remember', { text: 'Anything' }),
    );
    const { log, text } = await run(project);
    expect(text).toContain('may hold secrets: deploy.pem');
    expect([existsSync(join(project.root, 'ran')), changed(project).slice(0, 3)]).toEqual([
      false,
      ['.hooks/pre-commit', '.tasks/TASK-1.md', '.tasks/board.yaml'],
    ]);
    expect(onBranch(project, `.tasks/${log}`)).toContain('state: done');
  });

  test('keeps keys out of commands, and out of the log, the link and the commit', async () => {
    const project = await codeProject();
    const token = `ghp_${'a1'.repeat(18)}`;
    const script = `console.log('key:' + process.env.AGENT_BOARD_API_KEY, require('fs').readFileSync('${project.root}/.env', 'utf8'))`;
    model.script(
      toolCall('runCommand', { command: nodeCommand(script) }),
      toolCall('runCommand', { command: `git config user.x ${token}` }, 'It is correct-horse-battery.'),
      'Used correct-horse-battery and our-own-key-1.',
    );
    await project.cliAsync(['run', '1', '--backend', 'lm-studio', '--allow', 'shell'], {
      ...model.env,
      AGENT_BOARD_API_KEY: 'our-own-key-1',
    });
    expect([model.requests[0].key, model.requests[1].last]).toEqual([
      'Bearer our-own-key-1',
      'key:undefined DATABASE_PASSWORD=correct-horse-battery',
    ]);
    const history = project.git('log', '--patch', `main..${BRANCH}`);
    expect(history).toContain('TASK-1: Used redacted and redacted');
    for (const secret of ['correct-horse', 'our-own-key', token, project.root]) expect(history).not.toContain(secret);
  });

  test('keeps a board that git ignores out of git', async () => {
    const project = await codeProject('', { '.gitignore': '.tasks/\n' });
    model.script(write('a.js'));
    const { log } = await run(project);
    await project.call('edit', { id: '1', description: 'Edited after the run.' });
    await project.call('merge', { id: '1' });
    expect([project.git('ls-files', '.tasks', 'a.js'), project.has(log)]).toEqual(['a.js', true]);
    expect(project.read('TASK-1.md')).toMatch(/stage: done[\s\S]*Edited after the run[\s\S]*## Sessions/);
  });

  test('commits a file that became a folder, and one that is no longer tracked', async () => {
    const project = await codeProject('', { config: 'x', 'out.txt': 'x' });
    model.script(
      toolCall('deleteFile', { path: 'config' }),
      write('config/a.js'),
      write('.gitignore', 'out.txt\n'),
      toolCall('runCommand', { command: 'git rm --cached out.txt' }),
    );
    expect((await run(project, { allow: 'write,shell' })).state).toBe('done');
    expect(project.git('ls-tree', '-r', '--name-only', BRANCH, 'config', 'out.txt')).toBe('config/a.js');
  });

  test('that could not be committed can still be dismissed and discarded', async () => {
    const project = await codeProject();
    model.script(write('a.js'), () => {
      for (const [key, value] of [
        ['commit.gpgSign', 'true'],
        ['gpg.program', 'nothing'],
      ])
        project.git('config', key, value);
      return 'Done.';
    });
    expect((await run(project)).text).toContain('saving it failed');
    expect((await project.call('stop', { id: '1' })).isDismissed).toBe(true);
    await expect(project.call('discard', { id: '1' })).rejects.toThrow('uncommitted');
    await project.call('discard', { id: '1', force: true });
    expect(project.git('branch')).toBe('* main');
  });

  test('of a board in a subfolder is told of that folder and its files first, and verifies there', async () => {
    const verify = nodeCommand("require('fs').readFileSync('AGENTS.md')");
    const whole = await codeProject('', {
      'app/AGENTS.md': 'Rules of the app.',
      'app/package.json': '{"name": "the-app"}',
      'app/.tasks/board.yaml': `verify: ${JSON.stringify(verify)}`,
      'app/.tasks/TASK-5.md': '# Five',
    });
    const app = new Project(undefined, join(whole.root, 'app'));
    await app.call('trust', { value: verify });
    expect([(await run(app, { id: '5' })).verify, model.requests[0].last]).toEqual([
      'passed',
      expect.stringMatching(/folder app\/, but your paths[\s\S]*Rules of the app[\s\S]*the-app[\s\S]*# Shop/),
    ]);
  });

  test("keeps the values of a subfolder's .env out of its log", async () => {
    const whole = await codeProject('', {
      'app/.env': 'DB_PASSWORD=staple-of-the-app\n',
      'app/.tasks/TASK-5.md': '# Five',
    });
    model.script('It is staple-of-the-app.');
    const { branch } = await run(new Project(undefined, join(whole.root, 'app')), { id: '5' });
    expect(whole.git('log', '--patch', `main..${branch}`)).toMatch(/^(?![\s\S]*staple)[\s\S]*It is redacted/);
  });

  test('is told which changed files are too large to show', async () => {
    const project = await codeProject();
    await project.call('start', { id: '1' });
    writeFiles(project.root, { 'data.csv': 'a,b\n'.repeat(600_000), 'small.js': 'tiny' });
    await run(project.commitAll());
    expect(model.requests[0].last).toMatch(/\+tiny[\s\S]*not shown: data.csv/);
  });

  test("uses MCP servers in its worktree, not in the user's checkout, and ends them with their children", async () => {
    const pidFile = join(scratchFolder(), 'pid');
    const line = `${nodeCommand('setInterval(() => {}, 999)')} >/dev/null 2>&1 & echo $! > ${pidFile}; exec node ${referenceServer('filesystem')} .`;
    const files = { command: 'sh', args: ['-c', line] };
    const project = await codeProject('', { '.tasks/mcp.json': JSON.stringify({ mcpServers: { files } }) });
    await project.call('trust', { value: (await project.call('trust')).waiting[0] });
    model.script(toolCall('write_file', { path: 'by-mcp.txt', content: 'x' }));
    await run(project, { allow: 'mcp' });
    expect([project.git('status', '--short'), changed(project)]).toEqual(['', ['.tasks/TASK-1.md', 'by-mcp.txt']]);
    await expect.poll(() => isAlive(Number(readFileSync(pidFile, 'utf8')))).toBe(false);
  });

  test('is discarded without losing its task or the uncommitted work of a person', async () => {
    const project = await codeProject();
    await project.call('add', { title: 'Add tax' });
    const { branch } = await project.call('start', { id: '2' });
    project.git('switch', 'main');
    const { worktree } = await run(project, { id: '2' });
    writeFiles(worktree, { 'mine.txt': 'x' });
    await expect(project.call('discard', { id: '2' })).rejects.toThrow('such as mine.txt');
    new Project(undefined, worktree).commitAll();
    const { commit } = await project.call('discard', { id: '2' });
    expect([existsSync(worktree), project.git('branch', '--list', branch), await project.ids()]).toEqual([
      false,
      '',
      ['TASK-1', 'TASK-2'],
    ]);
    expect(project.git('show', `${commit}:mine.txt`)).toBe('x');
  });
});

describe('setup and verify', () => {
  const VERIFY = nodeCommand("process.exit(require('fs').existsSync('ok') ? 0 : (console.log('3 tests fail'), 1))");
  const SETUP = nodeCommand("require('fs').appendFileSync('installed', 'x')");
  async function checkedProject(more = '') {
    const project = await codeProject(`setup: ${JSON.stringify(SETUP)}\nverify: ${JSON.stringify(VERIFY)}\n${more}`);
    expect((await project.call('trust')).waiting).toEqual([SETUP, VERIFY]);
    for (const value of [SETUP, VERIFY]) await project.call('trust', { value });
    return project;
  }

  test('a failure goes back to the agent, and setup runs once and is not committed', async () => {
    const project = await checkedProject();
    model.script('All good.', write('ok'), 'Fixed.');
    const { verify, worktree, log } = await run(project, { allow: 'write,shell' });
    expect([verify, changed(project)]).toEqual(['passed', ['.tasks/TASK-1.md', 'ok']]);
    expect(model.requests[1].last).toContain('3 tests fail');
    expect(onBranch(project, `.tasks/${log}`)).toMatch(/failed \(exit status 1\)[\s\S]*passed/);
    await run(project, { allow: 'shell', feedback: 'Once more' });
    expect(readFileSync(join(worktree, 'installed'), 'utf8')).toBe('x');
  });

  test('a path or a backend that was approved does not run as a command', async () => {
    const project = await codeProject('workspaces: [./tool]\n');
    await project.call('trust', { value: './tool' });
    project.write({ 'board.yaml': 'workspaces: [./tool, ./other]\nsetup: ./other\nverify: ./tool\n' });
    await expect(project.call('trust', { value: './other' })).rejects.toThrow('Nothing was approved');
    expect((await run(project, { allow: 'shell' })).verify).toBe('skipped');
  });

  test('work that was not verified says so wherever it shows, also after a reviewer, until verify passes', async () => {
    const stages = 'board:\n  stages: [todo, doing, { id: review, agent: reviewer }, done]\n';
    const project = await codeProject(`verify: ${JSON.stringify(VERIFY)}\n${stages}`);
    model.script(write('ok'), 'All tests pass.', 'Looks good.');
    const { verify, text, log } = await run(project);
    expect([verify, text, (await project.call('runs'))[0].verify]).toEqual([
      'skipped',
      'Looks good (not verified).',
      'skipped',
    ]);
    expect(project.git('log', '--format=%s', BRANCH)).toContain('TASK-1: All tests pass (not verified)');
    expect(onBranch(project, '.tasks/TASK-1.md')).toContain('developer: All tests pass (not verified)]');
    expect(onBranch(project, `.tasks/${log}`)).toContain('verify: skipped');
    await project.call('trust', { value: VERIFY });
    expect(await run(project, { allow: 'shell', feedback: 'Check it' })).toMatchObject({
      verify: 'passed',
      text: 'Done.',
    });
    model.script(write('more.js'), { status: 400 });
    expect(await run(project, { feedback: 'More' })).toMatchObject({ state: 'failed', verify: null });
  });

  test('the tries are bounded, and the work and the stage stay', async () => {
    const project = await checkedProject('agents: { verifyRetries: 1 }\n');
    model.script(write('half.js'));
    expect(await run(project, { allow: ['write', 'shell'] })).toMatchObject({ state: 'failed', verify: 'failed' });
    expect([model.requests.length, changed(project)]).toEqual([3, ['.tasks/TASK-1.md', 'half.js']]);
    expect(onBranch(project, '.tasks/TASK-1.md')).toContain('stage: in-progress');
  });

  test('verify needs the shell permission after unseen writes, in later runs too, but not after approved ones', async () => {
    const [unseen, seen] = [await checkedProject(), await checkedProject()];
    model.script(write('ok'));
    expect(await run(unseen)).toMatchObject({
      state: 'done',
      verify: 'skipped',
      text: expect.stringContaining('needs --allow shell'),
    });
    expect((await run(unseen, { allow: [] })).verify).toBe('skipped');
    const asked = [];
    model.script(write('ok'));
    expect((await run(seen, { allow: [] }, approving(asked))).verify).toBe('passed');
    expect(asked.map(({ kind }) => kind)).toEqual(['write']);
  });
});

describe('a runaway run', () => {
  test('holds its task against other worktrees, and dies with its process, which leaves its log and work', async () => {
    const project = await codeProject();
    const script = `require('fs').writeFileSync('${project.root}.pid', String(process.pid)); setInterval(() => {}, 999)`;
    model.script(write('half.js'), toolCall('runCommand', { command: nodeCommand(script) }));
    const child = project.spawn(['run', '1', '--backend', 'lm-studio', '--allow', 'write,shell'], model.env);
    await expect.poll(async () => (await project.call('runs'))[0]?.text).toContain('Run node');
    await expect.poll(() => Number(project.read('../../shop.pid'))).toBeGreaterThan(0);
    const [{ worktree, log }] = await project.call('runs');
    const there = new Project(undefined, worktree);
    for (const type of ['run', 'merge', 'discard'])
      await expect(there.call(type, { id: '1' })).rejects.toThrow('already running TASK-1');

    child.kill('SIGKILL');
    await once(child, 'exit');
    await expect.poll(() => isAlive(Number(project.read('../../shop.pid')))).toBe(false);
    expect((await project.call('runs'))[0].state).toBe('interrupted');
    expect(there.read(log)).toMatch(/state: interrupted[\s\S]*`Create half.js`: done/);

    model.script('Finished it.');
    expect((await run(project)).state).toBe('done');
    expect(model.requests[0].last).toMatch(/was interrupted[\s\S]*half\.js/);
    expect(onBranch(project, '.tasks/TASK-1.md')).toMatch(/developer: interrupted\].*\n.*developer: Finished it\]/);
  });

  test.runIf(process.platform === 'linux')('keeps its task while it is paused', async () => {
    const project = await codeProject();
    model.script({ text: 'Working', ending: 'hang' });
    const child = project.spawn(['run', '1', '--backend', 'lm-studio'], model.env);
    await expect.poll(() => model.requests.length).toBe(1);
    const lock = join(runFolder(new BoardLocation(project.folder), 'TASK-1'), 'lock');
    child.kill('SIGSTOP');
    const [now, up] = [Date.now(), os.uptime()];
    vi.spyOn(Date, 'now').mockReturnValue(now + 60_000);
    vi.spyOn(os, 'uptime').mockReturnValue(up + 60);
    syncBuiltinESMExports();
    const stateNow = async () => (await project.call('runs'))[0].state;
    const paused = await stateNow();
    // A sign of life from before the process began means that its number was given out again.
    utimesSync(join(lock, readdirSync(lock)[0]), 0, 0);
    const reused = await stateNow();
    vi.restoreAllMocks();
    syncBuiltinESMExports();
    child.kill('SIGKILL');
    expect([paused, reused]).toEqual(['running', 'interrupted']);
  });

  test('Ctrl+C stops it and commits what it did', async () => {
    const project = await codeProject();
    model.script(write('half.js'), { text: 'Next I', ending: 'hang' });
    const child = project.spawn(['run', '1', '--backend', 'lm-studio', '--allow', 'write'], model.env);
    await expect.poll(() => model.requests.length).toBe(2);
    child.kill('SIGINT');
    expect([(await once(child, 'exit'))[0], changed(project)]).toEqual([1, ['.tasks/TASK-1.md', 'half.js']]);
  });

  test('only so many go side by side', async () => {
    const project = await codeProject('agents: { maxRuns: 2 }\n');
    for (const title of ['B', 'C']) await project.call('add', { title });
    model.script().otherwise = { text: 'Working', ending: 'hang' };
    const runs = ['1', '2', '3'].map((id) => run(project, { id }));
    const states = async () => (await project.call('runs')).map(({ state }) => state).sort();
    await expect.poll(async () => [model.open, await states()]).toEqual([2, ['queued', 'running', 'running']]);
    await Promise.all(['1', '2', '3'].map((id) => project.call('stop', { id })));
    expect((await Promise.all(runs)).map(({ state }) => state)).toEqual(['stopped', 'stopped', 'stopped']);
  });
});

describe('pipelines', () => {
  const stages = (review: string) =>
    `board:\n  stages:\n    - todo\n    - { id: in-progress, agent: developer }\n    - { id: review, ${review} }\n    - done\nagents: { reviewRounds: 1 }\n`;
  const roles = () => model.requests.map(({ system }) => (system.startsWith('You review') ? 'reviewer' : 'developer'));

  test("a person's move starts the stage's agent, and a reviewer sends work back a bounded number of times", async () => {
    const project = await codeProject(stages('agent: reviewer'));
    await project.call('trust', { value: 'lm-studio' });
    const sendBack = toolCall('requestChanges', { feedback: 'Handle an empty cart' });
    model.script(write('a.js'), 'Wrote it.', sendBack, 'Not yet.', 'Mended.', sendBack, 'Still not.');
    await project.call('move', { id: '1', stage: 'in-progress' }, approving());
    expect(roles()).toEqual(['developer', 'developer', 'reviewer', 'reviewer', 'developer', 'reviewer', 'reviewer']);
    expect([model.requests[2].last, model.requests[4].last]).toEqual([
      expect.stringContaining('+++ b/a.js'),
      expect.stringMatching(/Handle an empty cart$/),
    ]);
    expect((await project.call('runs'))[0].text).toContain('may not send it back again');
    expect(onBranch(project, '.tasks/TASK-1.md')).toMatch(/stage: review[\s\S]*(\n- \[.*){4}$/);
    await project.call('merge', { id: '1' });
    expect(project.git('status', '--short')).toBe('');
  });

  test('a move on the command line does too', async () => {
    const project = await codeProject(stages('agent: reviewer'));
    await project.call('trust', { value: 'lm-studio' });
    const { status, stdout } = await project.cliAsync(['move', '1', 'in-progress', '--json'], model.env);
    expect([status, JSON.parse(stdout).stage, roles()]).toEqual([0, 'in-progress', ['developer', 'reviewer']]);
  });

  test('a stage after review is the end', async () => {
    const project = await codeProject(
      'board:\n  stages: [todo, doing, { id: review, agent: reviewer }, { id: docs, agent: tester }, done]\n',
    );
    await run(project);
    expect([model.requests.length, onBranch(project, '.tasks/TASK-1.md')]).toEqual([
      3,
      expect.stringContaining('stage: docs'),
    ]);
  });

  test('`approval: true` waits for a person', async () => {
    const project = await codeProject(stages('agent: reviewer, approval: true'));
    model.script();
    expect(await run(project)).toMatchObject({ state: 'done', pending: 'reviewer' });
    expect(roles()).toEqual(['developer']);
    expect(await run(project)).toMatchObject({ state: 'done', pending: null });
    expect(roles()).toEqual(['developer', 'reviewer']);
  });

  test("a file edit, and a model's move, start nothing", async () => {
    const project = await codeProject(stages('agent: reviewer'));
    await project.call('trust', { value: 'lm-studio' });
    model.script();
    project.replace('TASK-1.md', 'stage: todo', 'stage: in-progress');
    await project.call('edit', { id: '1', points: 2 });
    await project.call('move', { id: '1', stage: 'review' }, { isCommandLine: false });
    expect([model.requests, await project.call('runs')]).toEqual([[], []]);
  });

  test('the queue starts a task only once what it depends on is in its base', async () => {
    const project = await codeProject();
    await project.call('add', { title: 'Add tax', dependsOn: ['1'] });
    await project.call('add', { title: 'Add a logo' });
    const queue = () => project.call('runReady', { backend: 'lm-studio', allow: 'write' });
    model.script().otherwise = ({ messages }) =>
      messages.length > 1 ? 'Done.' : write(`${/TASK-\d/.exec(messages[0].content)}.js`);
    const first = await queue();
    expect([first.runs.map(({ id }) => id).sort(), first.waiting]).toEqual([
      ['TASK-1', 'TASK-3'],
      [{ id: 'TASK-2', waitsFor: ['TASK-1'] }],
    ]);
    await project.call('move', { id: '1', stage: 'done' });
    expect(await queue()).toEqual({ runs: [], waiting: [{ id: 'TASK-2', waitsFor: ['TASK-1'] }] });

    await project.call('merge', { id: '1' }, { background: {}, ...approving() });
    await expect.poll(async () => (await project.call('runs')).find(({ id }) => id === 'TASK-2').state).toBe('done');
    expect(project.git('ls-tree', '--name-only', 'task/TASK-2-add-tax')).toMatch(/TASK-1.js\nTASK-2.js\n/);
  });
});
