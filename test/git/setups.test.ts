import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, renameSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { GitService } from '../../ext/git/git-service';
import { findTool } from '../../scripts/tools.mjs';
import { lacks } from '../support/browser';
import { Project } from '../support/project';
import { cleanEnv, scratchFolder, writeFiles } from '../support/scratch';
import { committedProject, gitSucceeds, statusOf, team } from '../support/team';

const stageOf = async (project: Project, id: string) => (await project.call('show', { id })).stage;

function configure(project: Project, text: string) {
  appendFileSync(join(project.root, '.git/config'), `\n${text}\n`);
  return project;
}

function cloneOf(project: Project, ...options: string[]) {
  const clone = new Project(undefined, join(scratchFolder(), 'shop'));
  project.git('clone', ...options, `file://${project.root}`, clone.root);
  return clone;
}

async function startedWith(...options: string[]) {
  const project = new Project({}, join(scratchFolder(), 'shop'));
  project.git('init', ...options);
  for (const title of ['Add login', 'Export']) await project.call('add', { title });
  return project.commitAll('First');
}

/** For the rest of the test, git is the project's own recent one. */
function withReftable() {
  for (const env of [process.env, cleanEnv]) {
    const { PATH } = env;
    env.PATH = dirname(findTool('git')) + delimiter + PATH;
    onTestFinished(() => void Object.assign(env, { PATH }));
  }
  return startedWith('--ref-format=reftable');
}

const UNUSUAL = `[core]
quotepath = true
commentChar = ";"
[diff]
noprefix = true
relative = true
renames = copies
external = false
[color]
ui = always
[column]
ui = always
[log]
showSignature = true
follow = true
showRoot = false
decorate = full
[i18n]
logOutputEncoding = ISO-8859-1
[status]
showUntrackedFiles = no
[merge]
conflictStyle = diff3
ff = only
[branch "main"]
mergeOptions = --no-commit
[push]
default = nothing`;

const SETUPS: Record<string, () => Promise<Project>> = {
  'unusual settings': async () => configure(await committedProject(), UNUSUAL),
  autocrlf: async () => cloneOf(await committedProject(), '--config=core.autocrlf=true'),
  'eol=crlf': async () => {
    const project = await committedProject();
    project.write({ '../.gitattributes': '* text eol=crlf\n' });
    return cloneOf(project.commitAll());
  },
  'SHA-256': () => startedWith('--object-format=sha256'),
  ...(!lacks('git') && { reftable: withReftable }),
  'a separate git folder': () => startedWith(`--separate-git-dir=${join(scratchFolder(), 'store')}`),
  'a submodule': async () => {
    const outer = new Project({}).commitAll();
    outer.git('-c', 'protocol.file.allow=always', 'submodule', 'add', (await committedProject()).root, 'shop');
    return new Project(undefined, join(outer.root, 'shop'));
  },
  'a remote that is not origin': async () => cloneOf(await committedProject(), '--origin=work'),
  'a sparse, partial clone': async () => {
    const source = configure(await committedProject(), '[uploadpack]\nallowFilter = true');
    const clone = cloneOf(source, '--filter=blob:none');
    clone.git('sparse-checkout', 'init', '--cone');
    clone.git('sparse-checkout', 'set', '.tasks');
    return clone;
  },
};

test.each(Object.keys(SETUPS))('two tasks go from start to clean-up with %s', async (name) => {
  const project = await SETUPS[name]();
  const { id } = await project.call('add', { title: 'Café menu' });
  expect((await project.call('commit')).message).toMatch(new RegExp(`^Add ${id}\\n`));
  await project.call('start', { id });
  await project.call('finish', { id });
  expect((await project.call('diff')).changes).toMatchObject([{ id, fields: { stage: { to: 'review' } } }]);
  await project.call('merge', { id });

  await project.call('edit', { id: '1', label: ['here'] });
  const worktree = new Project(undefined, (await project.call('start', { id: '1', worktree: true })).worktree);
  await worktree.call('edit', { id: '1', label: ['there'] });
  await worktree.call('finish', { id: '1' });
  expect((await project.call('branches')).tasks[0]).toMatchObject({ id: 'TASK-1', advanced: { stage: 'Review' } });
  await project.call('merge', { id: '1' });

  expect(await project.call('show', { id: '1' })).toMatchObject({
    stage: 'done',
    labels: expect.arrayContaining(['here', 'there']),
  });
  expect((await project.call('log', { id })).at(-1).changes).toMatchObject([{ kind: 'added', title: 'Café menu' }]);
  expect(await GitService.at(project.root).run(['log', '--format=%s', '--merges'])).toContain('Café menu');
  expect((await project.call('cleanup')).removed).toHaveLength(2);
  expect([statusOf(project), project.warnings, worktree.warnings]).toEqual(['', [], []]);
});

describe('commit', () => {
  const signs = !lacks('ssh-keygen') && !/ 2\.3[0-3]\./.test(execFileSync('git', ['--version']).toString());

  test.skipIf(!signs)('is signed with an ssh key', async () => {
    const key = join(scratchFolder(), 'key');
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
    const project = configure(
      await committedProject(),
      `[commit]\ngpgSign = true\n[gpg]\nformat = ssh\n[user]\nsigningKey = ${key}\n[log]\nshowSignature = true`,
    );
    await project.call('start', { id: '1' });
    expect(project.git('cat-file', 'commit', 'HEAD')).toContain('BEGIN SSH SIGNATURE');
    expect((await project.call('log', { id: '1' }))[0].subject).toBe('Move TASK-1 to in-progress');
  });

  test('runs a hook that abbreviates an option, and takes a message longer than a command line', async () => {
    const project = await committedProject();
    writeFiles(project.root, { '.git/hooks/pre-commit': '#!/bin/sh\ngit branch --show\n' });
    chmodSync(join(project.root, '.git/hooks/pre-commit'), 0o755);
    await project.call('add', { title: 'New' });
    const message = `Long\n\n${'line\n'.repeat(50_000)}end`;
    await project.call('commit', { message });
    expect(project.git('log', '-1', '--format=%B')).toBe(message);
  });

  test('finds its files when an editor has turned on literal paths', async () => {
    const project = await committedProject();
    await project.call('add', { title: 'New' });
    expect(project.cli(['commit'], { env: { GIT_LITERAL_PATHSPECS: '1' } }).stdout).toContain('Add TASK-4');
  });

  test('passes over a file that only seems changed', async () => {
    const project = configure(await SETUPS.autocrlf(), '[diff]\nautoRefreshIndex = false');
    project.replace('TASK-1.md', /\r/g, '');
    const before = project.read('TASK-2.md');
    await project.call('edit', { id: '2', points: 8 });
    project.git('add', '.tasks/TASK-2.md');
    project.write({ 'TASK-2.md': before });
    expect((await project.call('commit')).commit).toBeNull();
    await project.call('edit', { id: '3', points: 8 });
    expect((await project.call('commit')).message).toMatch(/^Edit TASK-3\n/);
  });
});

test('a board that git ignores stays in one place, and commit says why it does nothing', async () => {
  const project = new Project({ 'board.yaml': '', '../.gitignore': '.tasks\n' }, join(scratchFolder(), 'shop'));
  await project.commitAll().call('add', { title: 'Private' });
  await expect(project.call('commit')).rejects.toThrow('Git ignores .tasks');
  const worktree = new Project(undefined, (await project.call('start', { id: '1', worktree: true })).worktree);
  expect([worktree.has(''), await stageOf(project, '1')]).toEqual([false, 'in-progress']);
  await project.call('finish', { id: '1' });
  expect(await stageOf(project, '1')).toBe('review');
  worktree.write({ 'notes.md': 'Typed here' });
  await expect(project.call('cleanup', { id: '1' })).rejects.toThrow('cannot bring back');
});

test('init makes no board over one that a sparse checkout hides', async () => {
  const project = await committedProject();
  project.git('sparse-checkout', 'init', '--cone');
  await expect(project.call('init')).rejects.toThrow('git sparse-checkout add .tasks');
  expect(project.has('')).toBe(false);
});

test.each(['blob:none', 'tree:0'])('a clone with %s is not made to fetch unasked', async (filter) => {
  const source = configure(await committedProject(), '[uploadpack]\nallowFilter = true');
  await source.call('start', { id: '1' });
  source.git('switch', 'main');
  const clone = cloneOf(source, `--filter=${filter}`);
  await clone.call('start', { id: '2' });
  clone.git('switch', 'main');
  const fetched = () => /^in-pack.*/m.exec(clone.git('count-objects', '-v'))[0];
  const before = fetched();
  expect((await clone.call('branches')).tasks).toMatchObject([
    { id: 'TASK-1', branch: { ahead: 1 }, advanced: null },
    { id: 'TASK-2', branch: { files: 1 }, advanced: { stage: 'In Progress' } },
  ]);
  await clone.call('add', { title: 'New' });
  expect(fetched()).toBe(before);
});

test('a clone without trees gives out no id that a commit has named', async () => {
  const source = configure(await committedProject(), '[uploadpack]\nallowFilter = true');
  await source.call('add', { title: 'Short-lived' });
  await source.call('commit');
  source.git('rm', '.tasks/TASK-4.md');
  source.commitAll('Undo what came on 2027-01-02 with UTF-16');
  expect((await cloneOf(source, '--filter=tree:0').call('add', { title: 'New' })).id).toBe('TASK-5');
});

test('a repository that another user owns is not said to have no history', async () => {
  const project = await committedProject();
  const { stderr, stdout } = project.cli(['log'], { env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' } });
  // Git before 2.35.2 has no such check.
  expect(stderr + stdout).toMatch(/safe\.directory|TASK-1/);
});

test('a worktree that git knows by another path is still this one', async () => {
  const project = await committedProject();
  const { worktree } = await project.call('start', { id: '1', worktree: true });
  renameSync(worktree, `${worktree}-moved`);
  symlinkSync(`${worktree}-moved`, worktree);
  const moved = new Project(undefined, `${worktree}-moved`);
  await expect(moved.call('cleanup', { id: '1' })).rejects.toThrow();
  expect(await moved.call('start', { id: '1' })).toMatchObject({ worktree: null, resumed: true });
});

test('the merge driver follows a clone that has moved', async () => {
  const { ana, bo } = await team();
  bo.json('init', '--merge-driver');
  for (const [project, label] of [
    [ana, 'a'],
    [bo, 'b'],
  ]) {
    await project.call('edit', { id: '1', label: [label] });
    project.commitAll();
  }
  ana.git('push');
  const moved = new Project(undefined, `${bo.root} 100% 'moved'`);
  renameSync(bo.root, moved.root);
  moved.git('pull', '--no-rebase', '--no-edit');
  expect((await moved.call('show', { id: '1' })).labels).toEqual(['auth', 'b', 'a']);
});

test('git is given an end of input, so that it never waits', async () => {
  const git = GitService.at((await committedProject()).root);
  expect(await git.run(['cat-file', '--batch'], { input: '' })).toBe('');
});

test.skipIf(lacks('git'))('with reftable, a stopped cherry-pick is seen and repaired', async () => {
  const ana = await withReftable();
  const bo = cloneOf(ana);
  for (const [project, title] of [
    [ana, 'Ours'],
    [bo, 'Theirs'],
  ]) {
    await project.call('add', { title });
    project.commitAll();
  }
  ana.git('fetch', bo.root);
  expect(gitSucceeds(ana, 'cherry-pick', 'FETCH_HEAD')).toBe(false);
  expect(await ana.call('resolve')).toMatchObject({
    operation: 'cherry-pick',
    conflicts: [],
    renumbered: [{ to: 'TASK-4', title: 'Theirs' }],
  });
});
