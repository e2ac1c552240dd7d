import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { isLocked, withLock } from '../../ext/store/lock';
import { MarkdownStateManager } from '../../ext/store/markdown-state-manager';
import { Watcher } from '../../ext/store/watcher';
import { CLI, Project, taskText } from '../support/project';
import { cleanEnv, writeFiles } from '../support/scratch';

const inParallel = (project: Project, argsFor: (index: number) => string[]) =>
  Promise.all(Array.from({ length: 16 }, async (_, index) => (await once(project.spawn(argsFor(index)), 'exit'))[0]));

test('16 processes that edit one task all succeed and all survive', async () => {
  const project = new Project({ 'TASK-1.md': taskText('labels: []') }).commitAll();
  expect(await inParallel(project, (index) => ['edit', '1', '--label', `l${index}`])).toEqual(Array(16).fill(0));
  expect(project.json('show', '1').labels).toHaveLength(16);
});

test('16 processes that add a task get 16 ids', async () => {
  const project = new Project({});
  expect(await inParallel(project, (index) => ['add', `Task ${index}`])).toEqual(Array(16).fill(0));
  expect(new Set(await project.ids()).size).toBe(16);
});

test('a writer killed while it holds the lock leaves a whole file and blocks nobody', async () => {
  const body = 'A line of text.\n'.repeat(60_000);
  const project = new Project({ 'TASK-1.md': taskText('points: 0', body) });
  const lock = join(new MarkdownStateManager(project.folder).location.sharedFolder, 'lock');
  for (let round = 1; round <= 12; round++) {
    const child = project.spawn(['edit', '1', '--points', `${round}`]);
    const exited = once(child, 'exit');
    while (child.exitCode === null && !statSync(lock, { throwIfNoEntry: false })) await setTimeout(1);
    await setTimeout(round * 4);
    child.kill('SIGKILL');
    await exited;
    expect([taskText('points: 0', body), taskText(`points: ${round}`, body)].includes(project.read('TASK-1.md'))).toBe(
      true,
    );
    expect(await project.call('edit', { id: '1', points: 0 })).toMatchObject({ points: 0 });
  }
  expect(await project.ids()).toEqual(['TASK-1']);
});

test('an owner in a sandbox or in WSL is not taken for dead because its process number is unknown here', () => {
  const { folder } = new Project({});
  writeFiles(folder, { [`lock/${spawnSync('git', ['--version']).pid}@x@${encodeURIComponent(hostname())}@other`]: '' });
  expect(isLocked(folder)).toBe(true);
});

test("a living owner's lock is waited for", async () => {
  const project = new Project({ 'TASK-1.md': '' });
  const { sharedFolder } = new MarkdownStateManager(project.folder).location;
  const owner = new AbortController();
  void withLock(sharedFolder, () => once(owner.signal, 'abort'));
  const edit = project.call('edit', { id: '1', points: 1 });
  expect(await Promise.race([edit, setTimeout(300, 'waiting')])).toBe('waiting');
  owner.abort();
  expect(await edit).toMatchObject({ points: 1 });
});

test('a disk that fills up in the middle of a write leaves the old file', () => {
  const text = taskText('points: 1', 'x'.repeat(50_000));
  const project = new Project({ 'TASK-1.md': text });
  const limited = spawnSync(
    'sh',
    ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, CLI, 'edit', '1', '--points', '2'],
    { cwd: project.root, env: cleanEnv, encoding: 'utf8' },
  );
  expect(limited).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/Could not write .*TASK-1.md.*Nothing was changed/),
  });
  expect([project.read('TASK-1.md'), readdirSync(project.folder)]).toEqual([text, ['TASK-1.md']]);
});

test('a read-only folder can be read, and a write says why it fails', () => {
  const project = new Project({ 'TASK-1.md': '' });
  chmodSync(project.folder, 0o555);
  onTestFinished(() => chmodSync(project.folder, 0o755));
  for (const folder of [project.root, join(project.root, '..')]) chmodSync(folder, 0o777);
  // Root may write anywhere, so the command gives that up once it is loaded.
  const asUser = `require('${join(CLI, '../lib/js-yaml.js')}'); process.argv.splice(1, 0, 'cli'); require('${CLI}'); if (process.getuid() === 0) process.setuid(65534);`;
  const run = (...args) =>
    spawnSync(process.execPath, ['-e', asUser, ...args], {
      cwd: project.root,
      env: { ...cleanEnv, HOME: project.root },
      encoding: 'utf8',
    });
  expect(run('list').stdout).toContain('TASK-1');
  expect(run('edit', '1', '--points', '2')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/TASK-1.md: you have no permission/),
  });
});

test("an edit keeps the file's mode, and reading changes nothing that git sees", () => {
  const project = new Project({ 'TASK-1.md': '' });
  chmodSync(join(project.folder, 'TASK-1.md'), 0o600);
  project.json('edit', '1', '--points', '1');
  expect(statSync(join(project.folder, 'TASK-1.md')).mode & 0o777).toBe(0o600);
  project.commitAll();
  for (const args of [['list'], ['search', 'a'], ['show', '1'], ['check']]) project.json(...args);
  expect(project.git('status', '--porcelain', '--ignored')).toBe('');
});

function watch(project: Project) {
  const store = new MarkdownStateManager(project.folder);
  const paints = [];
  store.onChange((board) => paints.push(board.tasks.map(({ title }) => title).sort()));
  const watcher = new Watcher(store, (error) => expect.unreachable(String(error)));
  onTestFinished(() => watcher.close());
  return { paints, titles: () => paints.at(-1) };
}

test('the watcher follows edits, new folders, deletes, and a folder that goes and comes back', async () => {
  const project = new Project({ 'TASK-1.md': '# a' });
  const { titles } = watch(project);
  await expect.poll(titles).toEqual(['a']);
  project.write({ 'TASK-1.md': '# b', 'new/deep/TASK-2.md': '# c' });
  await expect.poll(titles).toEqual(['b', 'c']);
  renameSync(join(project.folder, 'new'), join(project.root, 'away'));
  await expect.poll(titles).toEqual(['b']);
  rmSync(project.folder, { recursive: true });
  await expect.poll(titles).toEqual([]);
  mkdirSync(project.folder);
  for (const title of ['d', 'e']) {
    project.write({ 'TASK-1.md': `# ${title}` });
    await expect.poll(titles).toEqual([title]);
  }
});

test('a branch switch that changes 1,000 files is one repaint', async () => {
  const files = (title: string) =>
    Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`TASK-${index}.md`, `# ${title}`]));
  const project = new Project(files('old')).commitAll();
  project.git('switch', '-c', 'other');
  project.write(files('new'));
  project.commitAll();
  const { paints, titles } = watch(project);
  await expect.poll(() => titles()?.length).toBe(1000);
  await once(spawn('git', ['switch', 'main'], { cwd: project.root, env: cleanEnv }), 'exit');
  await expect.poll(() => new Set(titles())).toEqual(new Set(['old']));
  expect(paints.map((paint) => [paint.length, ...new Set(paint)])).toEqual([
    [1000, 'new'],
    [1000, 'old'],
  ]);
});
