import { chmodSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { pullRequestUrl } from '../../ext/git/hosting';
import { guardGit } from '../../ext/git/run';
import { findOnPath } from '../../scripts/tools.mjs';
import { Project } from '../support/project';
import { cleanEnv, scratchFolder, writeFiles } from '../support/scratch';
import { committedProject, gitSucceeds, statusOf, subjects, team } from '../support/team';

const branchOf = (project: Project) => project.git('branch', '--show-current');
const inWorktree = async (project: Project, id: string) =>
  new Project(undefined, (await project.call('start', { id, worktree: true })).worktree);

function addHook(project: Project, name: string, script: string) {
  writeFiles(project.root, { [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(project.root, '.git/hooks', name), 0o755);
}

describe('start', () => {
  test('branches from the base, moves and assigns the task, and leaves other work alone', async () => {
    const project = await committedProject();
    project.git('switch', '-c', 'side');
    project.write({ '../side.txt': 'x' });
    project.commitAll();
    project.write({ '../app.txt': 'staged\n', '../loose.txt': 'loose' });
    project.git('add', 'app.txt');
    await project.call('edit', { id: '3', points: 8 });

    expect(project.json('start', '2')).toMatchObject({ branch: 'task/TASK-2-export', resumed: false });
    expect([branchOf(project), project.has('../side.txt'), subjects(project)]).toEqual([
      'task/TASK-2-export',
      false,
      ['Move TASK-2 to in-progress', 'First'],
    ]);
    expect(await project.call('show', { id: '2' })).toMatchObject({ stage: 'in-progress', assignees: ['Ana'] });
    expect(statusOf(project)).toBe(' M .tasks/TASK-3.md\nM  app.txt\n?? loose.txt');
  });

  test('resumes the branch after the title changed, with the edit that was not committed', async () => {
    const project = await committedProject();
    await project.call('start', { id: '1' });
    await project.call('edit', { id: '1', check: [1] });
    project.commitAll().git('switch', 'main');
    await project.call('edit', { id: '1', title: 'Add sign-in', label: ['ui'] });
    expect(await project.call('start', { id: '1' })).toMatchObject({ branch: 'task/TASK-1-add-login', resumed: true });
    expect(await project.call('show', { id: '1' })).toMatchObject({
      title: 'Add sign-in',
      labels: ['auth', 'ui'],
      stage: 'in-progress',
      criteriaProgress: { done: 1 },
    });
  });

  test('leaves everything as it was when other changes are in the way', async () => {
    const project = await committedProject();
    project.git('switch', '-c', 'side');
    project.write({ '../app.txt': 'side\n' });
    project.commitAll().write({ '../app.txt': 'dirty\n' });
    await project.call('edit', { id: '1', points: 8 });
    const before = project.read('TASK-1.md');
    await expect(project.call('start', { id: '1' })).rejects.toThrow(/Commit or stash.*app\.txt/s);
    expect([branchOf(project), project.read('TASK-1.md'), project.read('../app.txt')]).toEqual([
      'side',
      before,
      'dirty\n',
    ]);
  });

  test.each([
    ['로그인 고치기', 'task/TASK-4-로그인-고치기'],
    ['🚀🚀', 'task/TASK-4'],
    ['--force; rm -rf ..lock', 'task/TASK-4-force-rm-rf-lock'],
  ])('names the branch for %s', async (title, branch) => {
    const project = await committedProject();
    await project.call('add', { title });
    expect([(await project.call('start', { id: '4' })).branch, branchOf(project)]).toEqual([branch, branch]);
  });

  test('follows git.branch and git.base, and refuses values that git would take for options', async () => {
    const project = await committedProject('git:\n  branch: "{slug}/{id}"\n  base: develop\n');
    await expect(project.call('start', { id: '1' })).rejects.toThrow('no branch "develop"');
    project.git('branch', 'develop');
    expect((await project.call('start', { id: '1' })).branch).toBe('add-login/TASK-1');
    expect((await project.call('finish', { id: '1' })).branch).toBe('add-login/TASK-1');
    project.write({ 'board.yaml': 'git:\n  branch: "x --upload-pack={id}"\n' });
    await expect(project.call('start', { id: '2' })).rejects.toThrow("cannot be a branch's name");
    await expect(project.call('diff', { base: '--output=x' })).rejects.toThrow('not the name of a branch');
  });
});

describe('from start to merge', () => {
  test('a task that was never committed goes through a worktree and comes back with both sets of edits', async () => {
    const project = await committedProject();
    await project.call('add', { title: 'New', criterion: ['Works'], points: 1 });
    const worktree = await inWorktree(project, '4');
    expect([worktree.root.startsWith(`${project.root}/`), branchOf(project)]).toEqual([false, 'main']);
    await worktree.call('edit', { id: '4', check: [1], points: 2 });
    worktree.write({ '../code.txt': 'a\nb\n' });
    worktree.commitAll();
    await project.call('edit', { id: '4', label: ['here'] });

    expect(await project.call('finish', { id: '4' })).toMatchObject({ stage: 'review', pushed: false });
    expect((await project.call('branches')).tasks).toMatchObject([
      { id: 'TASK-4', stage: 'todo', advanced: { stage: 'Review' }, branch: { ahead: 3, behind: 0, files: 2 } },
    ]);
    expect(await project.call('branchWork', { id: '4' })).toMatchObject({
      files: [{ path: '.tasks/TASK-4.md' }, { path: 'code.txt' }],
      commits: { length: 3 },
    });
    await expect(project.call('cleanup', { id: '4' })).rejects.toThrow('not merged');

    await project.call('merge', { id: '4' });
    expect(await project.call('show', { id: '4' })).toMatchObject({
      stage: 'done',
      points: 2,
      labels: ['here'],
      criteria: [{ done: true }],
    });
    expect([statusOf(project), project.read('../code.txt')]).toEqual(['', 'a\nb\n']);

    for (const [file, reason] of [
      ['../draft.txt', 'uncommitted file'],
      ['../.env', 'ignored files'],
    ]) {
      writeFiles(project.root, { '.git/info/exclude': '.env\n' });
      worktree.write({ [file]: 'precious' });
      await expect(project.call('cleanup', { id: '4' })).rejects.toThrow(reason);
      rmSync(join(worktree.folder, file));
    }
    expect((await project.call('cleanup')).removed).toHaveLength(1);
    expect([existsSync(worktree.root), project.git('branch')]).toEqual([false, '* main']);
  });

  test('a carried task that was also committed on the base is still one task', async () => {
    const project = await committedProject();
    await project.call('add', { title: 'New' });
    await inWorktree(project, '4');
    await project.call('edit', { id: '4', points: 5 });
    await project.call('commit');
    await project.call('merge', { id: '4' });
    expect(await project.call('list', { filter: 'New' })).toMatchObject([{ id: 'TASK-4', stage: 'done', points: 5 }]);
  });

  test('a task that only its branch has can be resumed, finished and merged from the base', async () => {
    const project = await committedProject();
    await project.call('add', { title: 'New' });
    await project.call('start', { id: '4' });
    project.git('switch', 'main');
    rmSync((await inWorktree(project, '4')).root, { recursive: true });
    expect(await project.call('start', { id: 'task-4' })).toMatchObject({ resumed: true, worktree: null });
    project.git('switch', 'main');
    for (const type of ['finish', 'merge']) await project.call(type, { id: '4' });
    expect([(await project.call('show', { id: '4' })).stage, statusOf(project)]).toEqual(['done', '']);
  });

  test('merge refuses a clash with the uncommitted copy, and stops on a conflict in code', async () => {
    const project = await committedProject();
    const worktree = await inWorktree(project, '1');
    await worktree.call('edit', { id: '1', points: 8 });
    worktree.write({ '../app.txt': 'theirs\n' });
    worktree.commitAll();
    project.write({ '../app.txt': 'ours\n' });
    project.commitAll();

    await project.call('edit', { id: '1', points: 13 });
    await expect(project.call('merge', { id: '1' })).rejects.toThrow('another points');
    await project.call('edit', { id: '1', points: 3, label: ['mine'] });
    const before = project.read('TASK-1.md');
    await expect(project.call('merge', { id: '1' })).rejects.toThrow('Nothing was merged');
    expect([statusOf(project), project.read('TASK-1.md')]).toEqual([' M .tasks/TASK-1.md', before]);

    await project.call('commit');
    await expect(project.call('merge', { id: '1' })).rejects.toThrow('conflicts in app.txt');
    project.write({ '../app.txt': 'both\n' });
    await project.commitAll().call('merge', { id: '1' });
    expect(await project.call('show', { id: '1' })).toMatchObject({
      stage: 'done',
      points: 8,
      labels: ['auth', 'mine'],
    });
  });

  test('finish pushes only when asked, and the other clone sees the task under way', async () => {
    const { ana, bo } = await team();
    await ana.call('start', { id: '1' });
    await ana.call('add', { title: 'Found on the way' });
    ana.commitAll().git('switch', 'main');
    expect(ana.json('finish', '1')).toMatchObject({ branch: 'task/TASK-1-add-login', remote: 'origin', pushed: false });
    expect([
      branchOf(ana),
      ana.git('ls-remote', '--heads', 'origin').includes('task/'),
      ana.git('worktree', 'list').split('\n').length,
    ]).toEqual(['main', false, 1]);

    await ana.call('publish', { id: '1' });
    expect(await bo.ids({ ready: true })).toEqual(['TASK-1', 'TASK-2', 'TASK-3']);
    bo.git('fetch');
    expect(await bo.ids({ ready: true })).toEqual(['TASK-2', 'TASK-3']);
    expect(await bo.call('branches')).toMatchObject({
      tasks: [{ advanced: { stage: 'Review', branch: 'origin/task/TASK-1-add-login' } }],
      onlyElsewhere: [{ id: 'TASK-4' }],
    });
    expect((await bo.call('add', { title: 'Next' })).id).toBe('TASK-5');
    expect(await bo.call('start', { id: '1' })).toMatchObject({ resumed: true });
  });

  test.each([['--no-ff'], ['--squash']])(
    'a branch merged elsewhere with %s counts as merged and can be removed',
    async (how) => {
      const { ana, bo } = await team();
      await ana.call('start', { id: '1' });
      await ana.call('finish', { id: '1', push: true });
      bo.git('fetch');
      bo.git('merge', '--no-commit', how, 'origin/task/TASK-1-add-login');
      bo.commitAll().git('push');
      ana.git('switch', 'main');
      expect((await ana.call('branches')).tasks[0].branch.isMerged).toBe(false);
      ana.git('pull');
      expect((await ana.call('branches')).tasks).toMatchObject([
        { stage: 'review', advanced: null, branch: { isMerged: true } },
      ]);
      expect((await ana.call('cleanup')).removed).toHaveLength(1);
    },
  );

  test('finish goes to done on a board with no review, and fills in the pull request', async () => {
    const project = await committedProject('board:\n  stages: [todo, doing, done]\n');
    project.git('remote', 'add', 'origin', 'git@github.com:team/shop.git');
    await project.call('start', { id: '1' });
    const { stage, url } = await project.call('finish', { id: '1' });
    const { pathname, searchParams } = new URL(url);
    expect([stage, pathname, searchParams.get('title')]).toEqual([
      'done',
      '/team/shop/compare/main...task/TASK-1-add-login',
      'TASK-1: Add login',
    ]);
    expect(searchParams.get('body')).toContain('- [ ] One\n- [ ] Two');
  });

  test.each([
    [
      'https://user:secret@gitlab.example.com/a/b/c.git',
      'https://gitlab.example.com/a/b/c/-/merge_requests/new?merge_request%5Bsource_branch%5D=t%2F1',
    ],
    ['ssh://git@ssh.github.com:443/a/b', 'https://github.com/a/b/compare/main...t/1?quick_pull=1&title=A+%26+B'],
    ['git@bitbucket.org:a/b.git', 'https://bitbucket.org/a/b/pull-requests/new?source=t%2F1'],
    [
      'git@ssh.dev.azure.com:v3/org/project/repo',
      'https://dev.azure.com/org/project/_git/repo/pullrequestcreate?sourceRef=t%2F1',
    ],
  ])('the pull request page for %s', (remote, start) => {
    const url = pullRequestUrl(remote, { base: 'main', branch: 't/1', title: 'A & B', body: 'line\n'.repeat(5000) });
    expect([url.slice(0, start.length), url.length < 8000]).toEqual([start, true]);
  });
});

describe('commit', () => {
  test('takes only board files, says what changed, and runs hooks', async () => {
    const project = await committedProject();
    project.write({ '../app.txt': 'staged\n', 'local/thread.md': 'private' });
    project.git('add', 'app.txt');
    await project.call('move', { id: '1', stage: 'review' });
    await project.call('add', { title: 'New' });
    const before = statusOf(project);

    addHook(project, 'pre-commit', 'echo "lint failed" >&2; exit 1');
    await expect(project.call('commit')).rejects.toThrow(/hooks refused.*lint failed/s);
    expect(statusOf(project)).toBe(before);

    addHook(project, 'pre-commit', 'exit 0');
    await project.call('commit');
    expect([subjects(project)[0], statusOf(project)]).toEqual([
      'Move TASK-1 to review; add TASK-4',
      'M  app.txt\n?? .tasks/local/',
    ]);
    expect((await project.call('commit')).commit).toBeNull();
    await project.call('archive', { id: '4' });
    expect((await project.call('commit')).message).toMatch(/^Archive TASK-4\n/);
  });

  test("works with the user's git environment, and with titles that look like options", async () => {
    const project = await committedProject();
    await project.call('add', { title: '--upload-pack=x -c core.sshCommand=y ext::z' });
    const env = {
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: 'core.hooksPath',
      GIT_CONFIG_VALUE_0: 'none',
      GIT_SSH_COMMAND: 'ssh',
      GIT_EDITOR: 'false',
      EDITOR: 'vi',
      PAGER: 'less',
    };
    addHook(project, 'pre-commit', 'exit 1');
    for (const args of [['commit'], ['start', '4'], ['merge', '4']])
      expect(project.cli(args, { env })).toMatchObject({
        status: 0,
        stderr: expect.not.stringMatching(/simple-git|not committed/),
      });
    expect(statusOf(project)).toBe('');
  });

  test('autoCommit commits each change, and a failed commit keeps the change', async () => {
    const project = await committedProject('git:\n  autoCommit: true\n');
    project.json('edit', '1', '--points', '5');
    expect([subjects(project)[0], statusOf(project)]).toEqual(['Edit TASK-1', '']);
    addHook(project, 'pre-commit', 'exit 1');
    expect(project.cli(['move', '1', 'done'])).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('saved but not committed'),
    });
  });
});

describe('odd repositories', () => {
  test('no git, no commits, no identity', async () => {
    const project = new Project({ 'TASK-1.md': '# A' });
    await expect(project.call('start', { id: '1' })).rejects.toThrow('git init');
    project.git('init');
    await expect(project.call('start', { id: '1' })).rejects.toThrow('no commits yet');
    expect([await project.call('log'), await project.ids({ ready: true })]).toEqual([[], ['TASK-1']]);

    const PATH = scratchFolder();
    expect(project.cli(['add', 'B'], { env: { PATH } }).status).toBe(0);
    expect(project.cli(['commit'], { env: { PATH } }).stderr).toContain('Git was not found');
    project.git('config', 'user.useConfigOnly', 'true');
    const HOME = scratchFolder();
    expect(project.cli(['commit'], { env: { HOME } })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('does not know who you are'),
    });
    const identity = {
      GIT_AUTHOR_NAME: 'Env',
      GIT_AUTHOR_EMAIL: 'e@example.com',
      GIT_COMMITTER_NAME: 'Env',
      GIT_COMMITTER_EMAIL: 'e@example.com',
    };
    expect(project.cli(['commit'], { env: { HOME, ...identity } })).toMatchObject({ status: 0, stderr: '' });
    expect(project.git('log', '--format=%an %s')).toBe('Env Add TASK-1, TASK-2');
  });

  test('a detached HEAD and a stopped rebase are named, and the board works', async () => {
    const project = await committedProject();
    project.git('switch', '--detach');
    await project.call('edit', { id: '1', points: 8 });
    await expect(project.call('commit')).rejects.toThrow('detached');
    await expect(project.commitAll().call('start', { id: '2' })).rejects.toThrow('leave them behind');
    expect(gitSucceeds(project, 'rebase', '--exec', 'exit 1', 'main')).toBe(false);
    for (const type of ['start', 'commit'])
      await expect(project.call(type, type === 'start' ? { id: '2' } : {})).rejects.toThrow('rebase is in progress');
    expect(await project.call('move', { id: '2', stage: 'done' })).toMatchObject({ stage: 'done' });
  });

  test('where the host forbids git, the board works and git actions say why', async () => {
    const project = await committedProject();
    guardGit(() => 'Not trusted.');
    onTestFinished(() => guardGit(() => undefined));
    expect((await project.call('add', { title: 'New' })).id).toBe('TASK-4');
    await expect(project.call('start', { id: '4' })).rejects.toThrow('Not trusted.');
  });

  test('a shallow clone', async () => {
    const { ana, remote } = await team();
    await ana.call('start', { id: '1' });
    await ana.call('finish', { id: '1', push: true });
    const shallow = new Project();
    ana.git('clone', '--depth=1', '--no-single-branch', `file://${remote}`, shallow.root);
    await expect(shallow.call('diff', { head: 'origin/task/TASK-1-add-login' })).rejects.toThrow('--unshallow');
    expect([
      (await shallow.call('start', { id: '2' })).branch,
      (await shallow.call('log', { id: '2' })).length,
    ]).toEqual(['task/TASK-2-export', 2]);
  });

  test('a board in a subfolder with spaces', async () => {
    const root = join(scratchFolder(), 'mono');
    const project = new Project({ 'TASK-1.md': '---\ntitle: A\n---\n' }, join(root, 'apps', 'my [shop]'));
    new Project(undefined, root).commitAll();
    await project.call('start', { id: '1' });
    expect((await project.call('diff')).changes).toMatchObject([
      { id: 'TASK-1', fields: { stage: { to: 'in-progress' } } },
    ]);
    await project.call('merge', { id: '1' });
    expect([branchOf(project), statusOf(project), (await project.call('log', { id: '1' })).length]).toEqual([
      'main',
      '',
      3,
    ]);
  });

  test('the number of git processes does not grow with the branches', async () => {
    const project = await committedProject();
    await project.call('start', { id: '1' });
    project.git('switch', 'main');
    const PATH = scratchFolder();
    writeFiles(PATH, { git: `#!/bin/sh\necho x >> "${PATH}/count"\nexec "${findOnPath('git')}" "$@"\n` });
    chmodSync(join(PATH, 'git'), 0o755);
    const processes = (...args: string[]) => {
      writeFiles(PATH, { count: '' });
      expect(
        project.cli(args, { env: { PATH: `${PATH}:${cleanEnv.PATH}`, XDG_CACHE_HOME: scratchFolder() } }),
      ).toMatchObject({ status: 0, stderr: '' });
      return new Project(undefined, PATH).read('../count').length / 2;
    };
    const withOne = processes('list', '--ready');
    for (let number = 0; number < 60; number++)
      project.git(
        'branch',
        `b${number}`,
        project.git('commit-tree', '-p', 'main', '-m', `${number}`, 'task/TASK-1-add-login^{tree}'),
      );
    expect([processes('list', '--ready'), processes('list')]).toEqual([withOne, 0]);
  });
});

test("a task's branch goes in its workspace, but only after that path is approved", async () => {
  const api = await committedProject();
  const project = await committedProject(`workspaces: ['${join(api.root, '..')}']\n`);
  await project.call('edit', { id: '2', workspace: api.root });
  expect(project.json('repos')).toMatchObject({ repositories: { length: 1 }, waiting: { length: 2 } });
  expect(project.cli(['start', '2'])).toMatchObject({ status: 1, stderr: expect.stringContaining('not approved') });

  project.json('trust', join(api.root, '..'));
  project.json('start', '2');
  api.write({ '../code.txt': 'x' });
  api.commitAll();
  expect([branchOf(api), branchOf(project), (await api.call('show', { id: '2' })).stage]).toEqual([
    'task/TASK-2-export',
    'main',
    'todo',
  ]);
  expect(project.json('branches').tasks).toMatchObject([{ stage: 'in-progress', branch: { ahead: 1 } }]);
  project.json('finish', '2');
  project.json('merge', '2');
  expect([branchOf(api), api.has('../code.txt'), project.json('show', '2').stage]).toEqual(['main', true, 'done']);
  expect(project.json('trust', join(api.root, '..'), '--revoke').approved).toEqual([]);
});
