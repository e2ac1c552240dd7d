import { once } from 'node:events';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project, taskText } from '../support/project';

test('a first session, from an empty folder', () => {
  const project = new Project();
  expect(project.cli(['list'])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('agent-board init'),
  });
  expect(readdirSync(project.root)).toEqual([]);
  expect(project.cli(['init']).status).toBe(0);
  expect(
    project.json('add', 'Add', 'login', '--label', 'a', '--label', 'b', '--points', '3', '--criterion', 'Works'),
  ).toMatchObject({ id: 'TASK-1', title: 'Add login', labels: ['a', 'b'], points: 3 });
  expect(project.json('add', '-5 degrees', '--depends-on', 'task-001')).toMatchObject({
    title: '-5 degrees',
    blockedBy: ['TASK-1'],
  });
  expect(project.json('edit', '1', '--check', '1', '--remove-label', 'a', '--title', '--odd')).toMatchObject({
    title: '--odd',
    labels: ['b'],
  });
  expect(project.json('show', '1').criteria).toEqual([{ text: 'Works', done: true }]);
  expect(project.json('move', '1', 'Done').stage).toBe('done');
  expect(project.json('archive', '1').path).toBe('archive/TASK-1.md');
  expect([
    project.json('list').length,
    project.json('list', '--all').length,
    project.json('list', '--ready').length,
  ]).toEqual([1, 2, 1]);
  expect(project.json('restore', '1').path).toBe('TASK-1.md');

  const below = join(project.root, 'src', 'deep');
  mkdirSync(below, { recursive: true });
  expect(project.cli(['list'], { cwd: below }).stdout).toBe(
    'ID      STAGE  PTS  TITLE       LABELS\nTASK-2  todo        -5 degrees\nTASK-1  done   3    --odd       b\n',
  );
  for (const dir of [project.root, project.folder]) expect(new Project().json('--dir', dir, 'list')).toHaveLength(2);
});

test.each([
  [['lsit'], 2, 'Did you mean list?'],
  [['list', '--redy'], 2, 'Did you mean --ready?'],
  [['move', '12'], 2, 'needs STAGE'],
  [['edit', '12', '--title', '--json'], 2, '--title needs a value'],
  [['call', '{'], 2, 'not JSON'],
  [['call', '{"type":"setStoryPoints","taskId":"12","points":"many"}'], 2, 'points: Invalid input'],
  [['show', 'TSAK-12'], 1, 'Did you mean TASK-12?'],
  [['show', 'TASK-21'], 1, 'Did you mean TASK-12?'],
  [['move', '12', 'reveiw'], 1, 'Did you mean review?'],
  [['list', 'is:blokced'], 1, 'Did you mean blocked?'],
  [['edit', '12', '--points', '-1'], 1, 'from 0 up'],
  [['edit', '12', '--check', '4'], 1, 'no criterion'],
])('%j exits with %i and says what to do', (args, status, advice) => {
  expect(new Project({ 'TASK-12.md': '' }).cli(args)).toMatchObject({
    status,
    stdout: '',
    stderr: expect.stringContaining(advice),
  });
});

test('check exits with 1 only while an error remains', () => {
  const project = new Project({ 'TASK-1.md': taskText('dependsOn: [9]') });
  expect(project.cli(['check'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('.tasks/TASK-1.md:2: warning:'),
  });
  project.write({ 'TASK-2.md': taskText('a: [') });
  const { status, stdout } = project.cli(['check', '--json']);
  expect([status, JSON.parse(stdout).problems[1]]).toEqual([
    1,
    { path: 'TASK-2.md', line: 2, severity: 'error', code: 'invalid-yaml', message: expect.any(String) },
  ]);
});

test('the task messages work through call', () => {
  const project = new Project({ 'TASK-1.md': '', 'TASK-2.md': '' });
  const call = (message: object) => project.json('call', JSON.stringify(message));
  const { id: taskId } = call({
    type: 'addDetailedTask',
    title: 'A',
    storyPoints: 2,
    acceptanceCriteria: ['a', 'b'],
    dependsOn: ['TASK-1'],
  });
  project.json('edit', taskId, '--check', '2');
  call({ type: 'updateTaskStatus', taskId, status: 'in_progress' });
  call({ type: 'setStoryPoints', taskId, points: 8 });
  call({ type: 'setDependencies', taskId, dependsOn: ['TASK-2'] });
  call({ type: 'setAcceptanceCriteria', taskId, criteria: ['b', 'c'] });
  expect(
    JSON.parse(project.cli(['call', '-'], { input: JSON.stringify({ type: 'show', id: taskId }) }).stdout),
  ).toMatchObject({
    stage: 'in-progress',
    points: 8,
    dependsOn: ['TASK-2'],
    criteria: [
      { text: 'b', done: true },
      { text: 'c', done: false },
    ],
  });
});

test("a task's text cannot drive the terminal", () => {
  const project = new Project({
    'TASK-1.md': taskText(
      'title: "a\\e]0;x\\a\\x9b2J\\u202e"\nstage: "\\e[2J"\npriority: "\\e[1m"',
      'Body \x1b[31m\r!',
    ),
  });
  for (const args of [
    ['list'],
    ['show', '1'],
    ['check'],
    ['list', '--json'],
    ['move', '1', 'nowhere'],
    ['archive', '1'],
  ]) {
    const { stdout, stderr } = project.cli(args);
    expect([...(stdout + stderr)].filter((character) => '\x1b\x07\x9b\r\u202e'.includes(character))).toEqual([]);
    expect(stdout + stderr).not.toBe('');
  }
});

test('is quiet when the pipe closes', async () => {
  const project = new Project(
    Object.fromEntries(Array.from({ length: 1500 }, (_, index) => [`TASK-${index}.md`, `# ${'long '.repeat(40)}`])),
  );
  const child = project.spawn(['list']);
  child.stdout.destroy();
  const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
  expect([errors, status]).toEqual([[], 0]);
});
