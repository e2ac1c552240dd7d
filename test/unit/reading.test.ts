import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Project, taskText } from '../support/project';
import { scratchFolder, writeFiles } from '../support/scratch';

const show = (text: string | Buffer) => new Project({ 'TASK-1.md': text }).call('show', { id: 'TASK-1.md' });
const errorsOf = (task) => task.problems.filter(({ severity }) => severity === 'error');

describe('values as people type them', () => {
  test.each([
    '1.10',
    'no',
    'null',
    '[WIP] a: b',
    '[WIP]',
    '$& $1',
    'Fix: login',
    'Fix bug #123',
    '#12 first',
    '"Quoted" and more',
    '`code` fix',
    '!important fix',
    '*star*',
    '@ana asks',
    '> 5 items',
    '- dash',
    '{x}',
    '100%',
    'Ends with:',
    '로그인 🚀',
  ])('the title %s', async (title) => {
    const task = await show(taskText(`title: ${title}\nstage: done`));
    expect([task.title, task.stage, errorsOf(task)]).toEqual([title, 'done', []]);
  });

  test.each([
    ['assignees: [@ana, @bo]', { assignees: ['ana', 'bo'] }],
    ['assignee: @ana', { assignees: ['ana'] }],
    ['Assignees: @ana @bo', { assignees: ['ana', 'bo'] }],
    ['assignees:\n  - @ana\n  - "@bo"', { assignees: ['ana', 'bo'] }],
    ['tags: a, b', { labels: ['a', 'b'] }],
    ['labels: [#auth, #ui] # two', { labels: ['auth', 'ui'] }],
    ['labels:\n\t- a\n\t- b', { labels: ['a', 'b'] }],
    ['points:5\nstage:done', { points: 5, stage: 'done' }],
    ['Story Points: 2,5', { points: 2.5 }],
    ['estimate: 2h', { points: null, problems: [] }],
    ['STATUS: To-Do', { stage: 'todo' }],
    ['status: complete', { stage: 'done' }],
    ['status: Doing # now', { stage: 'in-progress' }],
    ['status: ✅ Done', { stage: 'done' }],
    ['priority: P1', { priority: 'high' }],
    ['priority: !high', { priority: 'high' }],
    ['id: 007', { id: '007' }],
    ['id: 3.10\nparent: 3.10.1', { id: '3.10', parent: '3.10.1' }],
    ['title: >-\n  Two\n  lines', { title: 'Two lines' }],
    ['sprint: null\ndue: ~\ndependsOn: none', { sprint: null, due: null, dependsOn: [] }],
    ['people: &team [ana, bo]\nassignees: *team', { assignees: ['ana', 'bo'] }],
  ])('%j', async (frontmatter, expected) => {
    const task = await show(taskText(frontmatter));
    expect(task).toMatchObject(expected);
    expect(errorsOf(task)).toEqual([]);
  });

  test.each(['2027-03-01', '2027/03/01', '1 March 2027', 'March 1st, 2027', '2027-03-01T23:30:00-08:00'])(
    'the date %s',
    (due) => {
      const project = new Project({ 'TASK-1.md': taskText(`due: ${due}`) });
      for (const TZ of ['Etc/GMT+8', 'Etc/GMT-13']) {
        const env = { TZ, XDG_CACHE_HOME: scratchFolder() };
        expect(JSON.parse(project.cli(['show', '1', '--json'], { env }).stdout).due).toBe('2027-03-01');
      }
    },
  );

  test('an ambiguous date is not guessed', async () => {
    expect(await show(taskText('title: A\ndue: 03/04/2027'))).toMatchObject({
      due: null,
      problems: [{ line: 3, code: 'ambiguous-date', message: expect.stringContaining('2027-04-03 or 2027-03-04') }],
    });
  });
});

test('boxes in code, in comments and in other sections are not criteria', async () => {
  const body =
    '\nIntro\n\n---\n\n```md\n## Acceptance criteria\n- [ ] fenced\n```\n\n## Acceptance Criteria:\n\n- [ ] #1 one\n  continued\n* [X] two\n\n~~~\n- [ ] fenced\n~~~\n<!--\n- [ ] hidden\n-->\n### More\n1. [ ] three\n\n## Notes\n- [ ] other\n';
  expect(await show(taskText('title: A', body))).toMatchObject({
    body,
    criteria: [
      { text: 'one continued', done: false },
      { text: 'two', done: true },
      { text: 'three', done: false },
    ],
    criteriaProgress: { done: 1, total: 3 },
  });
});

test('which files are tasks, and what they fall back to', async () => {
  const project = new Project({
    'TASK-1-setup-ci.md': 'No heading',
    'TASK-2.md': '\ufeff# From the heading\n',
    'Done/shipped.md': taskText('title: In a stage folder'),
    'README.md': taskText('title: Not a task'),
    'notes.md': '# Not a task',
    '2027-01-02-minutes.md': '# Not a task',
    'plans/PLAN-1.md': taskText('title: Not a task'),
    'docs/own.md': taskText('title: No config.yml here'),
    'other/config.yml': '',
    'other/docs/doc-1.md': taskText('title: Not a task'),
    'other/archive/milestones/m-1.md': taskText('title: Not a task'),
  });
  expect((await project.call('list')).map(({ id, title, stage }) => [id, title, stage])).toEqual([
    ['TASK-1', 'setup ci', 'todo'],
    ['TASK-2', 'From the heading', 'todo'],
    ['own', 'No config.yml here', 'todo'],
    ['shipped', 'In a stage folder', 'done'],
  ]);
});

describe('what cannot be read stays on the board and is never rewritten', () => {
  test.each([
    ['an open bracket', taskText('title: A\nlabels: [a, b\nstage: review'), 3, 'invalid-yaml'],
    ['an open quote', taskText('title: "A\n\nstage: review'), 2, 'invalid-yaml'],
    ['a stray line', taskText('stage: review\ntitle: "A"\n  b: c'), 4, 'invalid-yaml'],
    [
      'text behind a line separator on the closing line',
      '---\ntitle: A\nstage: review\n---\u2028Why.\n',
      1,
      'invalid-yaml',
    ],
    ['no closing line', '---\ntitle: A\nstage: review\n', 1, 'invalid-yaml'],
    ['a key given twice', taskText('stage: review\nStage: done'), 3, 'duplicate-key'],
    [
      'conflict markers',
      taskText('title: A\n<<<<<<< HEAD\nstage: review\n=======\nstage: done\n>>>>>>> other'),
      3,
      'conflict',
    ],
    ['Latin-1', Buffer.from(taskText('stage: review\ntitle: Café'), 'latin1'), 3, 'not-utf8'],
    ['UTF-16', Buffer.from(`\ufeff${taskText('stage: review')}`, 'utf16le'), 1, 'not-utf8'],
    ['a script', '---js\nprocess.exit(9)\nstage: review\n---\n', 1, 'invalid-yaml'],
    ['deep nesting', taskText(`stage: review\na:\n  ${'['.repeat(5000)}${']'.repeat(5000)}`), 4, 'invalid-yaml'],
  ])('%s', async (_, text, line, code) => {
    const project = new Project({ 'TASK-1.md': text, 'TASK-2.md': taskText('stage: done') });
    const before = project.read('TASK-1.md');
    expect(await project.call('list')).toMatchObject([
      { id: 'TASK-1', stage: 'review', problems: [{ line, code, severity: 'error' }] },
      { id: 'TASK-2' },
    ]);
    await expect(project.call('move', { id: '1', stage: 'done' })).rejects.toThrow(`TASK-1.md:${line}:`);
    await project.call('check', { fix: true });
    expect(project.read('TASK-1.md')).toBe(before);
  });

  test('a file over the size limit, and a folder over the depth limit', async () => {
    const project = new Project({ 'TASK-1.md': 'x'.repeat(3e6), 'TASK-2.md': '', [`${'d/'.repeat(20)}TASK-3.md`]: '' });
    expect(await project.ids()).toEqual(['TASK-1', 'TASK-2']);
    expect((await project.call('check')).problems.map(({ code }) => code)).toEqual(['too-large', 'too-deep']);
  });

  test('quoted conflict markers and an alias bomb are harmless', async () => {
    const bomb = Array.from(
      { length: 30 },
      (_, level) => `a${level + 1}: &a${level + 1} [${Array(9).fill(`*a${level}`)}]`,
    ).join('\n');
    const project = new Project({
      'TASK-1.md': taskText(`a0: &a0 x\n${bomb}\nlabels: *a30`, '```\n<<<<<<< a\n=======\n>>>>>>> b\n```\n'),
    });
    expect(await project.call('move', { id: '1', stage: 'done' })).toMatchObject({
      stage: 'done',
      labels: [],
      problems: [],
    });
  });

  test('a link out of the project is neither read nor written through', async () => {
    const outside = scratchFolder();
    writeFiles(outside, { 'secret.md': taskText('title: Secret') });
    const project = new Project({ 'TASK-2.md': '' });
    symlinkSync(join(outside, 'secret.md'), join(project.folder, 'TASK-1.md'));
    symlinkSync(outside, join(project.folder, 'archive'));
    expect(await project.call('show', { id: '1' })).toMatchObject({
      title: 'TASK-1',
      body: '',
      problems: [{ code: 'outside-link' }],
    });
    await expect(project.call('edit', { id: '1', title: 'Mine' })).rejects.toThrow('not followed');
    await expect(project.call('archive', { id: '2' })).rejects.toThrow('leads out of the project');

    const linked = new Project();
    symlinkSync(outside, linked.folder);
    expect(linked.cli(['list'])).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('leads out of the project'),
    });
  });
});

describe('the board as a whole', () => {
  test('duplicates and unknown stages are shown, with the reason', async () => {
    const project = new Project({
      'board.yaml': 'board:\n  stages: [todo, done]\n',
      'a.md': taskText('id: TASK-7'),
      'b.md': taskText('id: 007'),
      'TASK-8.md': taskText('stage: dnoe'),
    });
    expect((await project.call('list')).map(({ path, problems }) => [path, problems[0].code])).toEqual([
      ['a.md', 'duplicate-id'],
      ['b.md', 'duplicate-id'],
      ['TASK-8.md', 'unknown-stage'],
    ]);
    await expect(project.call('show', { id: '7' })).rejects.toThrow('Name one by its path');
    expect(await project.call('move', { id: 'b.md', stage: 'done' })).toMatchObject({ path: 'b.md', stage: 'done' });
  });

  test('columns come in the order of work without settings', async () => {
    const names = ["Won't Do", 'QA', 'Icebox', 'Blocked', '진행중', 'Shipped'];
    const project = new Project(
      Object.fromEntries(names.map((name, index) => [`TASK-${index}.md`, taskText(`status: ${name}`)])),
    );
    expect((await project.call('stages')).map(({ id, kind }) => `${id} ${kind}`)).toEqual([
      'icebox backlog',
      'todo backlog',
      'in-progress active',
      'blocked active',
      '진행중 active',
      'review review',
      'qa review',
      'done done',
      'shipped done',
      'wont-do cancelled',
    ]);
    expect(await project.call('move', { id: '0', stage: '진행중'.normalize('NFD') })).toMatchObject({
      stage: '진행중',
    });
  });

  test('dependencies block by kind, and subtasks count towards their parent', async () => {
    const project = new Project({
      'board.yaml': 'board:\n  stages: [todo, { id: live, kind: done }, "Won\'t Do"]\n',
      'TASK-1.md': taskText('stage: live\nparent: 4'),
      'TASK-2.md': taskText('stage: wont-do\nparent: 4'),
      'TASK-3.md': taskText('parent: task-4\ndepends_on: 1, 2, 99'),
      'TASK-4.md': taskText('dependencies: [TASK-001, task-3]'),
    });
    expect(await project.call('show', { id: '4' })).toMatchObject({
      dependsOn: ['TASK-1', 'TASK-3'],
      blockedBy: ['TASK-3'],
      subtaskProgress: { done: 1, total: 2 },
    });
    expect(await project.call('list', { ready: true })).toMatchObject([
      { id: 'TASK-3', problems: [{ code: 'missing-dependency', severity: 'warning', line: 3 }] },
    ]);
    await expect(project.call('edit', { id: '1', dependsOn: ['4'] })).rejects.toThrow('TASK-1 → TASK-4 → TASK-1');
    await expect(project.call('edit', { id: '4', parent: '3' })).rejects.toThrow('TASK-4 → TASK-3 → TASK-4');
    project.replace('TASK-3.md', '99', '4');
    expect((await project.call('check')).problems[0]).toMatchObject({
      code: 'cycle',
      message: expect.stringContaining('TASK-3 → TASK-4 → TASK-3'),
    });
  });

  test('broken settings are reported and the tasks still show', async () => {
    const project = new Project({ 'board.yaml': 'board:\n  name: A\n stages: [a\n', 'TASK-1.md': '' });
    expect(await project.ids()).toEqual(['TASK-1']);
    expect((await project.call('check')).problems).toMatchObject([{ path: 'board.yaml', line: 3, severity: 'error' }]);
    await expect(project.call('addStage', { name: 'QA' })).rejects.toThrow('board.yaml:3');
  });
});

describe('filter and search', () => {
  const project = new Project({
    'TASK-1.md': taskText('title: Login page\nassignees: [ana]\nlabels: [auth, needs design]\npriority: high'),
    'TASK-2.md': taskText(
      'title: Export\ndependsOn: [1]\nassignees: [anabel]',
      'Only after the login works. Café menu.',
    ),
    'TASK-3.md': taskText(`title: ${'로그인을 고치기'.normalize('NFD')} 🚀\nstage: done`),
    'archive/TASK-4.md': taskText('title: Old login'),
  });

  test.each([
    ['@ana', [1]],
    ['#Auth !high', [1]],
    ['label:"needs design"', [1]],
    ['is:blocked', [2]],
    ['is:ready', [1]],
    ['-@ana is:open', [2]],
    ['stage:complete', [3]],
    ['is:archived', [4]],
    ['login', [1]],
    ['-login', [2, 3]],
  ])('list %s', async (filter, numbers) => {
    expect(await project.ids({ filter })).toEqual(numbers.map((number) => `TASK-${number}`));
  });

  test.each([
    ['login', [1, 2]],
    ['lgoin', [1, 2]],
    ['logn works', [2]],
    ['expo', [2]],
    ['cafe', [2]],
    ['로그인', [3]],
    ['🚀', [3]],
    ['task-2', [2]],
    ['login is:blocked', [2]],
    ['zebra', []],
  ])('search %s', async (text, numbers) => {
    expect((await project.call('search', { text })).map(({ id }) => id)).toEqual(
      numbers.map((number) => `TASK-${number}`),
    );
  });

  test('the caches never answer for a file that has changed', () => {
    const own = new Project({ 'TASK-1.md': taskText('title: aaaa', 'walrus') });
    expect(own.json('search', 'walrus')).toMatchObject([{ title: 'aaaa' }]);
    own.write({ 'TASK-1.md': taskText('title: bbbb', 'badger') });
    expect(own.json('search', 'walrus')).toEqual([]);
    expect(own.json('search', 'badger')).toMatchObject([{ title: 'bbbb' }]);
  });
});
