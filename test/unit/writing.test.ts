import { describe, expect, test } from 'vitest';
import { today } from '../../ext/model/dates';
import { Project, taskText } from '../support/project';

async function edited(text: string, fields: object) {
  const project = new Project({ 'TASK-1.md': text });
  await project.call('edit', { id: '1', ...fields });
  return project.read('TASK-1.md');
}

const RICH = `---
# A comment
id: "TASK-1"
title:   'Keep me'   # why
status: To Do # now
custom:
  nested: { a: [1, 2], b: 1.10 }
order: 10
---

| a | b |
|---|---|

---

\`\`\`
## Acceptance criteria
- [ ] fenced
\`\`\``;

test.each([
  ['Unix', RICH],
  ['Windows', `\ufeff${RICH.replaceAll('\n', '\r\n')}`],
  ['mixed', RICH.replace('now\n', 'now\r\n')],
])('a move changes only stage and rank in a %s file', async (_, text) => {
  const project = new Project({ 'TASK-1.md': text, 'TASK-2.md': taskText('status: In Progress\norder: 5') });
  await project.call('move', { id: '1', stage: 'doing' });
  expect(project.read('TASK-1.md')).toBe(text.replace('To Do', 'In Progress').replace('order: 10', 'order: 1005'));
});

test.each([
  ['labels: [a,  b] # c', { label: ['c d'] }, 'labels: [a,  b, c d] # c'],
  ['labels: ["a", "b"]', { label: ['c'], removeLabel: ['A'] }, 'labels: ["b", "c"]'],
  ['labels: [a, b, c]', { removeLabel: ['b', 'c'], label: ['d'] }, 'labels: [a, d]'],
  ['tags:\n    - a # one\n    - b # two', { label: ['c'], removeLabel: ['a'] }, 'tags:\n    - b # two\n    - c'],
  ['tags:\n- a\nx: 1', { removeLabel: ['a'] }, 'tags: []\nx: 1'],
  ['tags: a, b', { label: ['c'] }, 'tags: a, b, c'],
  ['tags: a', { label: ['none'], removeLabel: ['a'] }, 'tags: [none]'],
  ['tags: a', { label: ['b'] }, 'tags: [a, b]'],
  ['labels: # none yet', { label: ['1.10'] }, "labels: ['1.10'] # none yet"],
  ['labels: [a]', { label: ['A'] }, 'labels: [a]'],
  ['assignees: [@ana]', { assignee: ['bo'] }, "assignees: [@ana, '@bo']"],
  ['title: Fix: login\npoints:5', { points: 3 }, 'title: Fix: login\npoints: 3'],
  ['title: Fix #12 # note', { title: '$& $1' }, 'title: $& $1 # note'],
  ['title: "a"', { title: 'say "no"' }, 'title: "say \\"no\\""'],
  ['title: >-\n  a\n  b\nx: 1', { title: 'no' }, "title: 'no'\nx: 1"],
  ['priority: P2', { priority: 'high' }, 'priority: P1'],
  ['priority: high # why', { priority: '' }, 'priority: # why'],
  ['a: 1\n\ncreated: 2027-01-02', { due: '1 March 2027' }, 'a: 1\n\ncreated: 2027-01-02\n\ndue: 2027-03-01'],
  [
    'position: { x: 1 }\norder: [a]\nstate: done',
    { stage: 'todo' },
    'position: { x: 1 }\norder: [a]\nstate: todo\nrank: a0',
  ],
  ['{ title: a }', { points: 2 }, '{ title: a, points: 2 }'],
])('%j with %j', async (before, fields, after) => {
  expect(await edited(taskText(before), fields)).toBe(taskText(after));
});

test('an edit that would change another key through an alias is refused', async () => {
  await expect(edited(taskText('sprint: &s one\nplan: *s'), { sprint: 'two' })).rejects.toThrow('Edit it by hand');
});

describe('the body', () => {
  const AC = '## Acceptance criteria';
  test.each([
    ['# Old\n\nText', { title: 'New' }, '# New\n\nText'],
    [
      `## Description\n<!-- SECTION:DESCRIPTION:BEGIN -->\nOld\n${AC}\n- [ ] a\n<!-- SECTION:DESCRIPTION:END -->`,
      { description: 'New' },
      `## Description\n<!-- SECTION:DESCRIPTION:BEGIN -->\nNew\n${AC}\n- [ ] a\n<!-- SECTION:DESCRIPTION:END -->`,
    ],
    ['Text', { points: 1 }, '---\npoints: 1\n---\nText'],
    ['# T\n\nOld\n\n## Notes\n\nKeep\n', { description: 'New' }, '# T\n\nNew\n\n## Notes\n\nKeep\n'],
    [`# T\n\n${AC}\n`, { description: 'New' }, `# T\n\nNew\n\n${AC}\n`],
    [
      '## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\nOld\n## In\n<!-- SECTION:DESCRIPTION:END -->\n',
      { description: 'New' },
      '## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\nNew\n<!-- SECTION:DESCRIPTION:END -->\n',
    ],
    ['Text\r\n\r\n## Sessions\r\n', { criterion: ['a'] }, `Text\r\n\r\n${AC}\r\n\r\n- [ ] a\r\n\r\n## Sessions\r\n`],
    [`${AC}\n* [x] #1 a\n  more`, { criterion: ['b'] }, `${AC}\n* [x] #1 a\n  more\n* [ ] #2 b`],
    [
      `${AC}\n- [ ] a\n- [X] b\n- [ ] c\n`,
      { check: [1], uncheck: ['b'], removeCriterion: ['3'] },
      `${AC}\n- [x] a\n- [ ] b\n`,
    ],
    ['a\r\nb\nc\r\n', { body: 'a\nb\nc\nd\n' }, 'a\r\nb\nc\r\nd\r\n'],
  ])('%j with %j', async (before, fields, after) => {
    expect(await edited(before, fields)).toBe(after);
  });

  test('typing merges with a change made meanwhile, or is refused', async () => {
    const baseBody = 'one\n\ntwo\n\nthree\n';
    expect(await edited('one\n\ntwo\n\nagent\n', { baseBody, body: 'mine\n\ntwo\n\nthree\n' })).toBe(
      'mine\n\ntwo\n\nagent\n',
    );
    await expect(edited('agent\n\ntwo\n\nthree\n', { baseBody, body: 'mine\n\ntwo\n\nthree\n' })).rejects.toMatchObject(
      { code: 'stale' },
    );
  });
});

describe('new tasks', () => {
  test('have the documented layout', async () => {
    const project = new Project({ 'TASK-3.md': '' });
    await project.call('addDetailedTask', {
      title: 'Add login',
      description: 'Why.',
      priority: 'high',
      storyPoints: 5,
      dependsOn: ['3'],
      acceptanceCriteria: ['Works'],
    });
    expect(project.read('TASK-4.md')).toBe(
      `---\nid: TASK-4\ntitle: Add login\n\nstage: todo\nrank: za0\n\npriority: high\n\npoints: 5\n\nassignees: []\n\nlabels: []\n\ndependsOn: [TASK-3]\n\nsprint:\n\ncreated: ${today()}\n---\n\nWhy.\n\n## Acceptance criteria\n\n- [ ] Works\n`,
    );
  });

  test("follow another tool's ids, names, keys and spellings", async () => {
    const project = new Project({
      'config.yml': 'statuses: ["To Do", "In Progress", "Done"]',
      'tasks/app-9 - Old.md': taskText(
        "id: APP-9\nstatus: Done\nassignee:\n  - '@ana'\nordinal: 1000\ndependencies: [task-12]",
      ),
    });
    const task = await project.call('add', { title: 'New one', assignee: ['bo'] });
    expect(task).toMatchObject({ id: 'APP-13', path: 'tasks/app-13 - new-one.md' });
    expect(project.read(task.path)).toMatch(/status: To Do\nordinal: 1000\n.*assignee: \['@bo'\]/s);
  });

  test('never get an id that was used before', async () => {
    const project = new Project({}).commitAll();
    const add = async () => (await project.call('add', { title: 'New' })).id;
    expect(await add()).toBe('TASK-1');
    await project.call('archive', { id: '1' });
    expect(await add()).toBe('TASK-2');
    project.git('clean', '-fd');
    expect(await add()).toBe('TASK-3');

    project.git('switch', '-c', 'other');
    project.write({ 'TASK-20.md': '' });
    project.commitAll().git('rm', '.tasks/TASK-20.md');
    project.commitAll().git('switch', 'main');
    expect(await add()).toBe('TASK-21');

    const linked = new Project();
    project.git('worktree', 'add', linked.root, 'other');
    linked.write({ 'TASK-30.md': '' });
    expect(await add()).toBe('TASK-31');
    expect((await linked.call('add', { title: 'There' })).id).toBe('TASK-32');
  });

  test.each([
    { title: ' ' },
    { points: -1 },
    { priority: 'soon' },
    { due: '03/04/2027' },
    { dependsOn: ['9'] },
    { stage: 'nowhere' },
    { description: '```js' },
  ])('%j is refused and writes nothing', async (fields) => {
    const project = new Project({});
    await expect(project.call('add', { title: 'A', ...fields })).rejects.toMatchObject({
      code: expect.stringMatching(/invalid|not-found/),
    });
    expect(await project.ids()).toEqual([]);
  });
});

describe('order', () => {
  const unranked = () =>
    new Project(Object.fromEntries([1, 2, 3, 4, 5, 6].map((number) => [`TASK-${number}.md`, taskText('stage: todo')])));
  const ranked = async (project) => (await project.call('list')).filter(({ rank }) => rank).map(({ id }) => id);

  test.each([
    [{ id: '6', before: '1' }, [6, 1, 2, 3, 4, 5], [6]],
    [{ id: '1', after: '6' }, [2, 3, 4, 5, 6, 1], [1]],
    [{ id: '6', after: '1' }, [1, 6, 2, 3, 4, 5], [1, 6]],
    [{ id: '1', before: '6' }, [2, 3, 4, 5, 1, 6], [1, 6]],
  ])('%j among unranked cards ranks the fewest', async (fields, order, touched) => {
    const project = unranked();
    await project.call('move', { stage: 'todo', ...fields });
    expect(await project.ids()).toEqual(order.map((number) => `TASK-${number}`));
    expect(await ranked(project)).toEqual(touched.map((number) => `TASK-${number}`));
  });
});

describe('stages', () => {
  test('are added, renamed, reordered and removed by splicing board.yaml', async () => {
    const project = new Project({
      'board.yaml':
        '# Ours\nboard:\n  stages:\n    - todo # first\n    - { id: doing, agent: developer }\n    - done\nverify: npm test\n',
      'TASK-1.md': taskText('stage: todo'),
    });
    await project.call('addStage', { name: 'QA' });
    await project.call('editStage', { stage: 'todo', name: 'Next, please', position: 2 });
    await project.call('editStage', { stage: 'doing', limit: 3 });
    await project.call('removeStage', { stage: 'done' });
    expect(project.read('board.yaml')).toBe(
      "# Ours\nboard:\n  stages:\n    - { id: doing, agent: developer, limit: 3 }\n    - { id: todo, name: 'Next, please' } # first\n    - { id: qa, name: QA }\nverify: npm test\n",
    );
    expect(project.read('TASK-1.md')).toBe(taskText('stage: todo'));
    await expect(project.call('removeStage', { stage: 'todo' })).rejects.toThrow('holds 1 task');
  });

  test.each([
    undefined,
    '',
    'version: 1',
    'board:\n',
    'board:\r\n  name: A\r\nx: 1\r\n',
    'board: { name: A }',
    'board:\n  stages: todo, doing, review, done\n',
  ])('can be added to the settings %j', async (text) => {
    const project = new Project({ 'TASK-1.md': '', ...(text === undefined ? {} : { 'board.yaml': text }) });
    await project.call('addStage', { name: 'Ideas', position: 1 });
    expect((await project.call('stages')).map(({ kind }) => kind)).toEqual([
      'backlog',
      'backlog',
      'active',
      'review',
      'done',
    ]);
  });
});

test('undo and redo keep what others changed meanwhile', async () => {
  const project = new Project({});
  await project.call('add', { title: 'A' });
  await project.call('move', { id: '1', stage: 'done' });
  await project.call('archive', { id: '1' });
  await project.call('undo');
  project.replace('TASK-1.md', 'points:', 'points: 8');
  expect(await project.call('undo')).toEqual({ label: 'move TASK-1' });
  expect(await project.call('list')).toMatchObject([{ stage: 'todo', points: 8 }]);
  await project.call('redo');
  expect(await project.call('list')).toMatchObject([{ stage: 'done', points: 8 }]);
  await project.call('undo');
  await expect(project.call('undo')).rejects.toMatchObject({ code: 'stale' });
  expect(project.has('TASK-1.md')).toBe(true);
});

test('a change to several tasks is all or nothing', async () => {
  const project = new Project({ 'TASK-1.md': taskText('stage: todo'), 'TASK-2.md': taskText('a: [') });
  await expect(project.call('move', { id: ['1', '2'], stage: 'done' })).rejects.toThrow('TASK-2.md:2');
  expect(project.read('TASK-1.md')).toBe(taskText('stage: todo'));
});

test('archiving never overwrites, and restoring gives the bytes back', async () => {
  const project = new Project({ 'TASK-1.md': RICH, 'archive/TASK-1.md': 'older' });
  const { path } = await project.call('archive', { id: '1' });
  expect([path, project.read('archive/TASK-1.md')]).toEqual(['archive/TASK-1-2.md', 'older']);
  expect(project.read((await project.call('restore', { id: path })).path)).toBe(RICH);
});

test('check --fix quotes what was read as typed', async () => {
  const project = new Project({ 'TASK-1.md': taskText('title: Fix: it # c\nassignees: [@ana]\npoints:5') });
  expect(await project.call('check', { fix: true })).toEqual({ problems: [], fixed: ['TASK-1.md'] });
  expect(project.read('TASK-1.md')).toBe(taskText("title: 'Fix: it' # c\nassignees: ['@ana']\npoints: 5"));
});
