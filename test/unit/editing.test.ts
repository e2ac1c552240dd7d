import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { newTaskText } from '../../ext/commands/by-hand';
import { complete, completeMention, describeKey } from '../../ext/model/editing/complete';
import { fixesFor, locate } from '../../ext/model/editing/findings';
import { mentionAt, mentionsIn } from '../../ext/model/editing/mentions';
import { Rename } from '../../ext/model/editing/rename';
import { jsonSchemaOf } from '../../ext/model/editing/schemas';
import { taskCard } from '../../ext/model/editing/task-card';
import { pickTasks } from '../../ext/model/editing/task-picks';
import { linkToLine, todoIn } from '../../ext/model/editing/todo';
import { applySplices } from '../../ext/model/lines';
import { problemsIn } from '../../ext/store/file-problems';
import { MarkdownStateManager } from '../../ext/store/markdown-state-manager';
import { recordNames } from '../../ext/store/record-names';
import { boardFilesNaming, filesNaming } from '../../ext/store/references';
import { Project, taskText } from '../support/project';

const FILES = {
  'board.yaml': 'board:\n  stages: [todo, in-progress, done]\n',
  'TASK-1.md': taskText('id: TASK-1\ntitle: Add login\nassignees: [ana]\nlabels: [auth, api]\ndependsOn: [2]'),
  'TASK-2.md': taskText('id: TASK-2\ntitle: Store sessions\nlabels: [auth]\ndependsOn: [TASK-9]'),
  'TASK-3.md': taskText('id: TASK-3\ntitle: Old login page\nstage: done'),
  'sprints/sprint-1.md': taskText('name: Sprint 1', 'About TASK-2.\n'),
};

async function open(files: Record<string, string> = FILES) {
  const project = new Project(files);
  const store = new MarkdownStateManager(project.folder);
  return { project, store, board: await store.read() };
}

const kindOf = (path: string) => (path.includes('/') ? path.split('/')[0] : path.endsWith('.md') ? 'tasks' : path);
const findingsOf = ({ store, board }, path, text) =>
  locate(board, path, text, problemsIn(store, board, [{ kind: kindOf(path), path, text }])[0]);

describe('diagnostics', () => {
  // The faulty frontmatter, its code, the words to underline, and the frontmatter after the first fix.
  const CASES = [
    ['stage: in-progres # soon', 'unknown-stage', 'in-progres', 'stage: in-progress # soon'],
    ['status: "Dnoe"', 'unknown-stage', '"Dnoe"', 'status: done'],
    ['priorty: high\nowner_team: web', 'misspelt-key', 'priorty', 'priority: high\nowner_team: web'],
    ['priority: hgih', 'unknown-priority', 'hgih', 'priority: high'],
    ['dependsOn: [TASK-3, TASK-33]', 'missing-dependency', 'TASK-33', 'dependsOn: [TASK-3]'],
    ['depends_on:\n  - 3\n  - TSAK-3 # typo', 'missing-dependency', 'TSAK-3', 'depends_on:\n  - 3\n  - TASK-3 # typo'],
    ['dependsOn: 3, 1', 'cycle', '1', 'dependsOn: 3'],
    ['parent: 77', 'missing-parent', '77', 'parent:'],
    ['due: 03/04/2027', 'ambiguous-date', '03/04/2027', 'due: 2027-04-03'],
    ['title: Fix: login', 'needs-quotes', 'Fix: login', "title: 'Fix: login'"],
    ['assignees: [anabel, @ana]', 'needs-quotes', '@ana', "assignees: [anabel, '@ana']"],
    ['points:5', 'needs-quotes', '5', 'points: 5'],
  ];

  test.each(CASES)('%j', async (typed, code, words, mended) => {
    const { project, store, board } = await open();
    for (const save of [(text) => text, (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`]) {
      const text = save(taskText(`id: TASK-9\n${typed}`, 'Body\n'));
      const findings = findingsOf({ store, board }, 'TASK-9.md', text);
      expect(findings.map(({ problem, start, end }) => [problem.code, text.slice(start, end)])).toEqual([
        [code, words],
      ]);

      const fixed = applySplices(text, [fixesFor(board, text, findings[0])[0].splice]);
      expect(fixed).toBe(save(taskText(`id: TASK-9\n${mended}`, 'Body\n')));
      expect(findingsOf({ store, board }, 'TASK-9.md', fixed)).toEqual([]);

      project.write({ 'TASK-9.md': text });
      const { problems } = await project.call('check');
      expect(problems.filter(({ path }) => path === 'TASK-9.md')).toEqual([findings[0].problem]);
    }
  });

  test("a person's own keys are not reported", async () => {
    const { store, board } = await open();
    const keys = 'type date team epic risk time notes links author created_by updated_at assigner parents blocks data';
    expect(findingsOf({ store, board }, 'TASK-9.md', taskText(keys.replace(/ |$/g, ': x\n')))).toEqual([]);
  });

  test('a second id, and a cycle that only two unsaved files make', async () => {
    const { store, board } = await open();
    const twin = taskText('id: task-3');
    expect(findingsOf({ store, board }, 'copy.md', twin)).toMatchObject([
      { problem: { code: 'duplicate-id' }, start: 8, end: 14 },
    ]);
    const file = (id, needs) => ({ kind: 'tasks', path: `TASK-${id}.md`, text: taskText(`dependsOn: [${needs}]`) });
    expect(problemsIn(store, board, [file(7, 8), file(8, 7)])).toMatchObject([
      [{ code: 'cycle' }],
      [{ code: 'cycle' }],
    ]);
  });

  test('a stage that comes from a folder offers no fix that would replace the opening line', async () => {
    const { store, board } = await open();
    const text = taskText('title: A');
    const [problems] = problemsIn(store, board, [{ kind: 'tasks', path: 'blocked/TASK-9.md', text }]);
    const [finding] = locate(board, 'blocked/TASK-9.md', text, problems);
    expect([finding.problem.code, fixesFor(board, text, finding)]).toEqual(['unknown-stage', []]);
  });

  test('check covers the other files, and --fix mends their quotes', async () => {
    const project = new Project({
      'board.yaml':
        'board:\n  stages:\n    - { id: todo, limt: 3, agent: develper }\ngit:\n  autoComit: true\nmine: 1\nsetup: echo a: b\n',
      'mcp.json': '{\n  "mcpServers": {\n    "docs": { "args": [] }\n  }\n}',
      'memory/a.md': taskText('kind: decisoin', 'Cents'),
      'plans/p.md': taskText('title: [open'),
      'templates/chore.md': taskText('priority: soon'),
      'agents/a.md': taskText('backend: gpt'),
      'sprints/a.md': taskText('status: active'),
      'sprints/b.md': taskText('status: active\ngaol: Ship'),
    });
    const summary = async (fields?) =>
      (await project.call('check', fields)).problems.map(({ path, line, code }) => `${path}:${line} ${code}`);
    const expected = [
      'agents/a.md:2 unknown-backend',
      'board.yaml:3 misspelt-key',
      'board.yaml:3 unknown-agent',
      'board.yaml:5 misspelt-key',
      'board.yaml:7 needs-quotes',
      'mcp.json:3 invalid-server',
      'memory/a.md:2 unknown-kind',
      'plans/p.md:2 invalid-yaml',
      'sprints/a.md:1 two-active-sprints',
      'sprints/b.md:3 misspelt-key',
      'templates/chore.md:2 unknown-priority',
    ];
    expect(await summary()).toEqual(expected);
    expect(await summary({ fix: true })).toEqual(expected.toSpliced(4, 1));
    expect(project.read('board.yaml')).toContain("setup: 'echo a: b'\n");
    project.write({ 'mcp.json': '{\n  "mcpServers": {\n  "a" }' });
    expect(await summary()).toContain('mcp.json:3 invalid-json');
  });
});

describe('completion', () => {
  async function completed(typed: string, path = 'TASK-9.md', files = FILES) {
    const { board, store } = await open(files);
    const [text, offset] = [typed.replace('|', ''), typed.indexOf('|')];
    return complete(board, kindOf(path), text, offset, recordNames(store));
  }
  const texts = async (...args: Parameters<typeof completed>) => (await completed(...args)).map(({ text }) => text);

  test.each([
    ['stage: |', ['todo', 'in-progress', 'done']],
    ['Status:|', [' todo', ' in-progress', ' done']],
    ['priority: h|', ['critical', 'high', 'medium', 'low']],
    ['assignees: [|]', ['ana']],
    ['labels: [|', ['auth', 'api']],
    ['tags: [auth, |]', ['api']],
    ['labels:\n- |', ['auth', 'api']],
    ['labels:\n  - x\n  - a|', ['auth', 'api']],
    ['sprint: |', ['sprint-1']],
    ['id: 1\ndependsOn: [|]', ['TASK-2', 'TASK-3']],
    ['dependsOn: [TASK-1, log|]', ['TASK-3']],
    ['parent: 2|', ['TASK-2']],
    ['title: |', []],
    ['title: After TASK-|', ['TASK-2', 'TASK-1', 'TASK-3']],
    ['stage: todo # |', []],
    ['mine:\n  stage: |', []],
  ])('%j', async (typed, expected) => {
    expect(await texts(taskText(typed))).toEqual(expected);
    expect(await texts(taskText(typed).replaceAll('\n', '\r\n'))).toEqual(expected);
  });

  test("keys are those that the file lacks, in the board's own spelling, also before the closing line is typed", async () => {
    const files = { 'task-1.md': taskText("status: To Do\nassignee: ['@ana']") };
    const keys = await texts('---\ntitle: A\n|\ntags: []\n', 'task-2.md', files);
    expect(keys).toEqual(expect.arrayContaining(['status: ', 'assignee: ', 'due: ']));
    expect(keys.filter((key) => /title|labels|stage/.test(key))).toEqual([]);
    expect(await texts(taskText('status: |'), 'task-2.md', files)).toContain('In Progress');
    expect(await texts(taskText('assignee: [|]'), 'task-2.md', files)).toEqual(["'@ana'"]);
  });

  test('a whole word is replaced, and a task comes with its title', async () => {
    expect(await completed(taskText('parent: TA|SK-1'))).toContainEqual(
      expect.objectContaining({ label: 'TASK-2', detail: 'Store sessions', start: 12, end: 18 }),
    );
  });

  test.each([
    ['git:\n  base: main\n  |', ['branch: ', 'autoCommit: ']],
    ['git:\n  autoCommit: |', ['true', 'false']],
    ['board:\n  stages:\n    - { id: a, kind: | }', ['backlog', 'active', 'review', 'done', 'cancelled']],
    [
      'board:\n  stages:\n  - id: a\n    limit: 1\n  - id: b\n    kind: d|',
      ['backlog', 'active', 'review', 'done', 'cancelled'],
    ],
    [
      'board:\n  stages:\n  - id: a\n    limit: 1\n  - id: b\n    |',
      ['name: ', 'kind: ', 'limit: ', 'agent: ', 'approval: '],
    ],
  ])('board.yaml: %j', async (typed, expected) => {
    expect(await texts(typed, 'board.yaml')).toEqual(expected);
  });

  test("in running text only the board's own prefix completes", async () => {
    const { board } = await open();
    const labels = (text) => completeMention(board, text, text.length).map(({ label }) => label);
    expect(['// TASK-', '// TASK-sess', 'task-3', 'a task-', 'utf-', 'my-TASK-'].map(labels)).toEqual([
      ['TASK-2', 'TASK-1', 'TASK-3'],
      ['TASK-2'],
      ['TASK-3'],
      [],
      [],
      [],
    ]);
    expect(pickTasks(board, 'LOGIN page', 5).map(({ id }) => id)).toEqual(['TASK-3']);
  });

  test('a key says what it is for', () => {
    expect(describeKey('tasks', taskText('deps: [1]'), 6)).toEqual({
      start: 4,
      end: 8,
      text: 'Tasks that must be finished first',
    });
    expect(describeKey('tasks', taskText('mine: 1'), 6)).toBeUndefined();
  });
});

test('no half-typed text makes a provider throw, or point outside the text', async () => {
  const { board, store } = await open();
  const parts =
    '---\n|\n|\r\n|  |- |[|]|{|}|,|: |:|"|\'|#|@|&a |*a|stage|id|parent|dependsOn|labels|priorty|due|board|stages|TASK-1|9|77'.split(
      '|',
    );
  const typed = fc.array(fc.constantFrom(...parts), { maxLength: 25 }).map((list) => list.join(''));
  await fc.assert(
    fc.property(typed, fc.nat(), fc.constantFrom('TASK-9.md', 'board.yaml', 'plans/a.md'), (yaml, at, path) => {
      const text = path.endsWith('.md') ? taskText(yaml) : yaml;
      const offset = at % (text.length + 1);
      const findings = findingsOf({ store, board }, path, text);
      const fixes = findings.flatMap((finding) => fixesFor(board, text, finding).map(({ splice }) => splice));
      const suggestions = complete(board, kindOf(path), text, offset, recordNames(store));
      for (const { start, end } of [...findings, ...fixes, ...suggestions, ...mentionsIn(text, true)])
        expect(start >= 0 && start <= end && end <= text.length).toBe(true);
    }),
  );
});

describe('references', () => {
  test('an id is found in prose and fields, a branch name is another word, and a web address is none', () => {
    const text = taskText(
      'dependsOn: 7, "x"\nparent: "8"',
      'TASK-7. (task-007) task/TASK-7-login https://x.test/TASK-7 TASK-7.1 7',
    );
    expect(mentionsIn(text, true).map(({ start, end }) => text.slice(start, end))).toEqual([
      '7',
      '"x"',
      '8',
      'TASK-7',
      'task-007',
      'TASK-7-login',
      'TASK-7.1',
    ]);
    expect(mentionAt('a\n// see TASK-7, then', 11, false)).toMatchObject({ id: 'TASK-7', start: 9 });
  });

  test('source files are searched, ignored ones aside, with or without a repository', async () => {
    const { project, board } = await open();
    project.write({
      '../src/a b.ts': '// task-002',
      '../src/c.ts': '// TASK-22',
      '../out/d.js': '// TASK-2',
      '../.gitignore': 'out\n',
    });
    const found = async () =>
      (await filesNaming(project.root, board.find('2'))).map((file) => file.slice(project.root.length));
    const expected = ['/.tasks/TASK-2.md', '/.tasks/sprints/sprint-1.md', '/src/a b.ts'];
    expect(await found()).toEqual(expected);
    project.commitAll();
    expect(await found()).toEqual(expected);
  });

  async function renamed(files, ref, to) {
    const { store, board } = await open(files);
    const rename = new Rename(board, board.resolve(ref), to);
    const edited = (await boardFilesNaming(store, board, rename.task)).flatMap(({ path, text }) => {
      const after = applySplices(text, rename.splicesFor(path, text));
      return after === text ? [] : [[path, after]];
    });
    return { moves: rename.moves, ...Object.fromEntries(edited) };
  }

  test('a rename rewrites every spelling and nothing else', async () => {
    const other = (id) => taskText(`parent: "${id}"\npoints: 2`, `2 of TASK-22, TASK-2-slug and [${id}](${id}.md)`);
    expect(await renamed({ ...FILES, 'TASK-4.md': other('task-02') }, '2', '20')).toEqual({
      moves: [
        ['TASK-2.md', 'TASK-20.md'],
        ['sessions/TASK-2', 'sessions/TASK-20'],
      ],
      'TASK-1.md': FILES['TASK-1.md'].replace('[2]', '[TASK-20]'),
      'TASK-2.md': FILES['TASK-2.md'].replace('TASK-2', 'TASK-20'),
      'TASK-4.md': other('TASK-20'),
      'sprints/sprint-1.md': FILES['sprints/sprint-1.md'].replace('TASK-2', 'TASK-20'),
    });
  });

  test("another tool's file keeps the shape of its name, and links to it follow", async () => {
    const files = {
      'back-7 - Log-in.md': taskText('id: BACK-7'),
      'back-8.md': taskText('', '[it](back-7%20-%20Log-in.md)'),
    };
    expect(await renamed(files, '7', 'BACK-70')).toMatchObject({
      moves: [['back-7 - Log-in.md', 'back-70 - Log-in.md'], expect.anything()],
      'back-8.md': taskText('', '[it](back-70%20-%20Log-in.md)'),
    });
    expect(await renamed({ 'notes.md': taskText('id: TASK-1') }, '1', 'API-2')).toMatchObject({
      'notes.md': taskText('id: API-2'),
    });
  });

  test('an id of words is renamed in fields, and left alone in prose', async () => {
    const files = { 'log-in.md': taskText('id: log-in'), 'b.md': taskText('after: [log-in]', 'A log-in page') };
    expect(await renamed(files, 'log-in', 'sign-in')).toMatchObject({
      'b.md': taskText('after: [sign-in]', 'A log-in page'),
    });
  });

  test('of two tasks with one id, one is renamed alone; a taken or unusable id is refused', async () => {
    const files = { ...FILES, 'TASK-2 copy.md': FILES['TASK-2.md'] };
    expect(await renamed(files, 'TASK-2 copy.md', 'TASK-5')).toEqual({
      moves: [['TASK-2 copy.md', 'TASK-5.md']],
      'TASK-2 copy.md': FILES['TASK-2.md'].replace('TASK-2', 'TASK-5'),
    });
    await expect(renamed(FILES, '2', 'task-3')).rejects.toThrow('TASK-3.md already has the id');
    for (const id of ['', '../TASK-5', 'a: b', 'login'])
      await expect(renamed(FILES, '2', id)).rejects.toThrow('An id looks like');
  });

  test("a card keeps a task's text as text", async () => {
    const text = taskText(
      'title: "[x](command:a) <b>"\ndependsOn: [1]',
      '![i](http://x.test)\n\nMore\n\n## Acceptance criteria\n- [x] **Works**',
    );
    const { board } = await open({ ...FILES, 'TASK-4.md': text });
    expect(taskCard(board, board.find('4'), text).split('\n\n')).toEqual([
      '**TASK\\-4 \\[x\\]\\(command\\:a\\) \\<b\\>**',
      'To Do',
      '**Blocked by** TASK\\-1 Add login',
      '\\!\\[i\\]\\(http\\:\\/\\/x\\.test\\)',
      '☑ Works',
    ]);
  });
});

test.each([
  ['x(); // TODO: handle retries', 'Handle retries', 'x(); // TODO(TASK-9): handle retries'],
  ['# FIXME(ana) slow', 'Slow', '# FIXME(ana, TASK-9) slow'],
  ['/* todo: a b */ f()', 'A b', '/* todo(TASK-9): a b */ f()'],
  ['   * @todo cache it', 'Cache it', '   * @todo(TASK-9) cache it'],
  ['<!-- TODO - alt text -->', 'Alt text', '<!-- TODO(TASK-9) - alt text -->'],
  ['-- TODO', '', '-- TODO(TASK-9)'],
])('the comment %j', (line, title, after) => {
  const todo = todoIn(line);
  expect([todo.title, applySplices(line, [todo.withId('TASK-9')])]).toEqual([title, after]);
});

test('what is not a TODO comment, and a link to an awkward path', () => {
  expect(['const TODO = 1', '# Todo list', '// TODOS', 'stage: todo'].map(todoIn)).toEqual(Array(4).fill(undefined));
  expect(linkToLine('app/[id]/a (1).ts', '../app/[id]/a (1).ts', 3)).toBe(
    '[app/\\[id\\]/a (1).ts:3](../app/%5Bid%5D/a%20%281%29.ts#L3)',
  );
});

describe('templates', () => {
  test('a built-in one gives labels and a body, and options add to it', async () => {
    const project = new Project({});
    await project.call('add', {
      title: 'Crash',
      template: 'Bug',
      label: ['bug', 'ui'],
      description: 'On save.',
      criterion: ['No crash'],
    });
    expect(await project.call('show', { id: '1' })).toMatchObject({
      labels: ['bug', 'ui'],
      description: 'On save.',
      body: expect.stringContaining('## Steps to reproduce'),
      criteria: [{ text: 'A test fails without the fix' }, { text: 'No crash' }],
    });
    expect(project.read('TASK-1.md')).not.toContain('about');
  });

  test("a team's file takes its place, however it was saved", async () => {
    const template = taskText(
      'about: Ours\nid: TASK-0\nprio: P1\ntags: triage\nstatus: Doing\nfound:\n  in: 1.10',
      '## Logs\n',
    );
    const [clean, windows] = [template, `\ufeff${template.replaceAll('\n', '\r\n')}`].map(
      (text) => new Project({ 'templates/BUG.md': text }),
    );
    for (const project of [clean, windows]) await project.call('add', { title: 'A', template: 'bug', points: 2 });
    expect(await clean.call('show', { id: '1' })).toMatchObject({
      priority: 'high',
      labels: ['triage'],
      stage: 'in-progress',
      points: 2,
      body: '\n## Logs\n',
    });
    expect(clean.read('TASK-1.md')).toContain('\nfound:\n  in: 1.10\n---');
    expect(windows.read('TASK-1.md')).toBe(clean.read('TASK-1.md'));
  });

  test('one may name the current sprint', async () => {
    const project = new Project({
      'templates/now.md': taskText('sprint: current'),
      'sprints/s-4.md': taskText('status: active'),
    });
    expect(await project.call('add', { title: 'A', template: 'now' })).toMatchObject({ sprint: 's-4' });
  });

  test('an unknown or broken one is refused', async () => {
    const project = new Project({ 'templates/chore.md': taskText('labels: [open') });
    await expect(project.call('add', { title: 'A', template: 'stroy' })).rejects.toThrow('Did you mean story?');
    await expect(project.call('add', { title: 'A', template: 'chore' })).rejects.toThrow(
      'templates/chore.md:2: Broken YAML',
    );
    expect(await project.ids()).toEqual([]);
  });

  test("the snippet takes its id from the file's name, or else uses up a new one", async () => {
    const { project, store } = await open();
    expect(await newTaskText({ store }, 'TASK-5.md', { title: 'A', template: 'story' })).toMatch(
      /id: TASK-5\n.*labels: \[story\]/s,
    );
    expect(await newTaskText({ store }, 'idea.md', { title: 'A' })).toContain('id: TASK-10\n');
    expect((await project.call('add', { title: 'B' })).id).toBe('TASK-11');
  });
});

test.each([
  ['board.yaml', 'board'],
  ['mcp.json', 'mcp'],
])('the JSON Schema of %s is current', async (kind, name) => {
  await expect(`${JSON.stringify(jsonSchemaOf(kind), null, 2)}\n`).toMatchFileSnapshot(
    `../../schemas/${name}.schema.json`,
  );
});
