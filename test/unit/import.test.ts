import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dispatch } from '../../ext/commands/dispatch';
import { MarkdownStateManager } from '../../ext/store/markdown-state-manager';
import { imported, sourceFile } from '../support/import';
import { Project, taskText } from '../support/project';
import { scratchFolder, writeFiles } from '../support/scratch';

const FIXTURES = join(import.meta.dirname, '../fixtures/import');
const sample = (name: string) => readFileSync(join(FIXTURES, name), 'utf8');

const fromSample = (name: string) => imported(join(FIXTURES, name));

describe('formats', () => {
  test('a spreadsheet', async () => {
    const { tasks, project } = await fromSample('sheet.csv');
    expect(tasks).toMatchObject([
      {
        stage: 'done',
        priority: 'high',
        labels: ['db', 'api'],
        due: '2027-03-01',
        description: 'Tables for users\nand "sessions"',
        criteriaProgress: { total: 2 },
      },
      { stage: 'in-progress', points: 2.5, assignees: ['ana', 'bo'], dependsOn: ['TASK-1'] },
      { stage: 'todo', dependsOn: ['TASK-1', 'TASK-2'], parent: 'TASK-2' },
    ]);
    expect(project.read('TASK-1.md')).toMatch(/imported:\n {2}from: csv\n {2}id: '1'\n.*\n {2}Customer: Café Nord\n/);
  });

  test('Jira', async () => {
    const { tasks, project, format } = await fromSample('jira.csv');
    expect([format, (await project.call('check')).problems]).toEqual(['jira', []]);
    expect(tasks).toMatchObject([
      {
        stage: 'waiting-for-legal',
        ready: true,
        priority: 'critical',
        points: 5,
        labels: ['web', 'money'],
        sprint: 'Sprint 2',
        created: '2027-01-05',
        due: '2027-03-01',
        criteria: [{ text: 'Takes cards' }],
        subtaskProgress: { done: 1, total: 1 },
      },
      { stage: 'live', parent: 'TASK-1' },
      { stage: 'cancelled', dependsOn: ['TASK-2', 'TASK-1'], blockedBy: ['TASK-1'] },
    ]);
    for (const kept of [
      '## Steps\n1. Open the `cart`',
      '```\n# not a list\n```',
      'Ask first',
      'Sprint: Sprint 1',
      'id: SHOP-1',
    ])
      expect(project.read('TASK-1.md')).toContain(kept);
  });

  test('Linear', async () => {
    expect(await fromSample('linear.csv')).toMatchObject({
      format: 'linear',
      warnings: [],
      tasks: [
        {
          stage: 'review',
          priority: 'critical',
          points: 3,
          sprint: 'Cycle 4',
          created: '2027-01-05',
          description: '- by title',
        },
        { stage: 'backlog', priority: null, parent: 'TASK-1', dependsOn: ['TASK-1', 'TASK-3'] },
        { stage: 'cancelled', archived: true },
      ],
    });
  });

  test('Task Master, with tags and subtasks', async () => {
    expect((await fromSample('tasks.json')).tasks).toMatchObject([
      { title: 'Set up', stage: 'done' },
      {
        dependsOn: ['TASK-1'],
        body: '\nWith a password\n\n## Details\n\nHash it\n\n## Test strategy\n\nTry a wrong one\n',
      },
      { title: 'Form', stage: 'todo', parent: 'TASK-2', dependsOn: ['TASK-1'] },
      { title: 'Check', stage: 'deferred', parent: 'TASK-2', dependsOn: ['TASK-3'] },
      { title: 'Cookie', parent: 'TASK-2', dependsOn: ['TASK-4'] },
      { title: 'App shell', labels: ['mobile'] },
      { title: 'App login', dependsOn: ['TASK-6'] },
    ]);
    const untagged = await imported(sourceFile('tasks.json', JSON.stringify(JSON.parse(sample('tasks.json')).master)));
    expect([untagged.format, untagged.imported]).toEqual(['task-master', 5]);
  });

  test('beads', async () => {
    const { tasks, skipped, project } = await imported(sourceFile('issues.jsonl', `${sample('beads.jsonl')}{"id":`));
    expect(tasks).toMatchObject([
      {
        title: 'Sync',
        priority: 'critical',
        created: '2027-01-05',
        criteria: [{ done: false }, { text: 'Has a log', done: true }],
      },
      { stage: 'done', priority: 'low', assignees: ['ana'], parent: 'TASK-1' },
      { stage: 'in-progress', parent: 'TASK-1', dependsOn: ['TASK-2'] },
    ]);
    expect(skipped.map(({ source }) => source)).toEqual(['line 6', 'bd-c3 (line 4)', 'bd-a1 (line 5)']);
    expect(project.read('TASK-3.md')).toMatch(/links: \[related bd-c3\].*Retry once/s);
  });

  test('gh issue list', async () => {
    const { tasks, warnings, project } = await fromSample('github.json');
    expect(tasks).toMatchObject([
      { title: 'Saving', stage: 'done' },
      {
        stage: 'todo',
        priority: 'high',
        assignees: ['ana'],
        parent: 'TASK-1',
        dependsOn: ['TASK-3'],
        criteriaProgress: { done: 1, total: 2 },
      },
      { stage: 'cancelled' },
    ]);
    expect(warnings).toEqual([expect.stringContaining('example/library/issues/7')]);
    expect(project.read('TASK-2.md')).toContain("milestone: '1.0'");
  });

  test('a plan, and the same as messages', async () => {
    const { title, goal, tasks } = JSON.parse(sample('plan.json'));
    const messages = [
      { type: 'createPlan', title, goal },
      ...tasks.map((task) => ({ type: 'addDetailedTask', ...task })),
    ];
    for (const text of [sample('plan.json'), JSON.stringify(tasks), JSON.stringify(messages)]) {
      expect((await imported(sourceFile('plan.json', text))).tasks).toMatchObject([
        { points: 3, criteria: [{ text: 'Has an index' }] },
        { description: 'POST /login', dependsOn: ['TASK-1'] },
        { dependsOn: ['TASK-1', 'TASK-2'], plan: text.includes('goal') ? 'user-login' : null },
      ]);
    }
    expect(await (await fromSample('plan.json')).project.call('getPlan')).toMatchObject({ title, goal });
  });

  test('a checklist', async () => {
    const { tasks, skipped } = await fromSample('TODO.md');
    expect(tasks).toMatchObject([
      {
        title: 'Take cards',
        assignees: ['ana'],
        labels: ['money', 'checkout-page'],
        priority: 'high',
        description: "Through the bank's form.",
      },
      { title: 'Pick a bank', stage: 'done', parent: 'TASK-1' },
      { title: 'Fix #12 in @shop/cart first', parent: 'TASK-1' },
      { title: 'Write the terms', stage: 'in-progress', labels: [] },
      { stage: 'cancelled' },
    ]);
    expect(skipped).toEqual([{ source: 'line 9', reason: 'It has no checkbox.' }]);
  });

  test("a Markdown folder, found from its project's", async () => {
    const root = scratchFolder();
    const body = '\r\n## Acceptance Criteria\r\n<!-- AC:BEGIN -->\r\n- [x] #1 Works\r\n<!-- AC:END -->';
    writeFiles(join(root, 'backlog'), {
      'config.yml': 'statuses: ["To Do", "Done"]',
      'tasks/back-2 - b.md': taskText(
        'id: BACK-2\ntitle: Fix: login\nstatus: To Do\nassignee: [@ana]\ndependencies: [task-1, task-9]\nsummary: Short\nordinal: 2',
        body,
      ),
      'tasks/back-2.1 - c.md': taskText('id: BACK-2.1\ntitle: Part\nstatus: To Do\nordinal: 1\nbefore: [BACK-2]'),
      'completed/back-1 - a.md': taskText('id: BACK-1\ntitle: Kept\nstatus: Done'),
      'archive/tasks/back-1 - old.md': taskText('id: BACK-1\ntitle: Same id'),
      'tasks/back-3.md': '---\ntitle: [\n',
      'docs/guide.md': taskText('title: Not a task'),
    });
    const { tasks, skipped, project } = await imported(root);
    expect(tasks).toMatchObject([
      { title: 'Kept' },
      { title: 'Same id', archived: true },
      { title: 'Fix: login', assignees: ['ana'], dependsOn: ['TASK-1', 'TASK-4'], body, problems: [] },
      { parent: 'TASK-3' },
    ]);
    expect(await project.ids({ filter: 'stage:todo' })).toEqual(['TASK-4', 'TASK-3']);
    expect(project.read('TASK-3.md')).toContain('summary: Short\n  dependsOn: [task-9]');
    expect(skipped).toMatchObject([{ source: 'tasks/back-3.md:1' }]);
  });
});

describe('CSV as people save it', () => {
  const clean = 'Title,Status,Due\nOne,Done,2027-03-01\n"Two; too",,\n';
  test.each(
    Object.entries({
      semicolons: clean.replaceAll(',', ';'),
      tabs: clean.replaceAll(',', '\t'),
      'a BOM and CRLF': `\ufeff${clean.replaceAll('\n', '\r\n')}`,
      'letter case and spaces': clean.replace('Title,Status,Due', ' TITLE , status ,due date'),
      'a title and empty rows': `Tasks, by name\n\n,,\n${clean}\n,,\n`,
      "Excel's hint": `sep=;\n${clean.replaceAll(',', ';')}`,
      'a code fence': `\`\`\`csv\n${clean}\`\`\`\n`,
      'no-break spaces': clean.replace(' too', '\u00a0too'),
      'a short year': clean.replace('2027-03-01', '1-Mar-27'),
      'a count of days': clean.replace('2027-03-01', '46447'),
    }),
  )('%s', async (_, text) => {
    expect(await imported(sourceFile('a.csv', text))).toMatchObject({
      skipped: [],
      tasks: [{ title: 'One', stage: 'done', due: '2027-03-01' }, { title: 'Two; too' }],
    });
  });

  test('an ambiguous date is refused unless another row or the user settles it', async () => {
    const text = 'Title,Due\nOne,03/04/2027\n';
    await expect(imported(sourceFile('a.csv', text))).rejects.toThrow(/row 2.*03\/04\/2027.*ambiguous.*--date-order/);
    expect((await imported(sourceFile('a.csv', text), { dateOrder: 'mdy' })).tasks[0].due).toBe('2027-03-04');
    expect((await imported(sourceFile('a.csv', `${text}Two,25/04/2027`))).tasks[0].due).toBe('2027-04-03');
  });

  test('a value that fits no field is kept, and a row that is no task is listed', async () => {
    const text = 'Title,Priority,Points,Due\nOne,someday,XL,soon\n,high,,\nA, b,low,1,2027-01-01\n';
    const { project, skipped, warnings } = await imported(sourceFile('a.csv', text));
    expect(project.read('TASK-1.md')).toContain('  priority: someday\n  points: XL\n  due: soon\n');
    expect([warnings.length, skipped.map(({ source }) => source).sort()]).toEqual([3, ['row 3', 'row 4']]);
  });
});

describe('importing again', () => {
  test.each(readdirSync(FIXTURES))('%s adds nothing, even after a task is renamed and archived', async (name) => {
    const { project, tasks } = await fromSample(name);
    await project.call('edit', { id: 'TASK-1', title: 'Renamed here' });
    await project.call('archive', { id: 'TASK-1' });
    const again = await imported(join(FIXTURES, name), {}, project);
    expect([again.imported, again.skipped.filter(({ reason }) => reason.includes('already')).length]).toEqual([
      0,
      tasks.length,
    ]);
  });

  test('new rows link to the tasks of the earlier import, and a row renamed at the source is not new', async () => {
    const { project } = await fromSample('sheet.csv');
    const grown = `${sample('sheet.csv').replace('Limit logins', 'Throttle')}4,Audit,,,,,,3\n`;
    expect((await imported(sourceFile('b.csv', grown), {}, project)).tasks).toMatchObject([
      { title: 'Audit', dependsOn: ['TASK-3'] },
    ]);
  });

  test('columns named like the keys that record the origin do not disturb it', async () => {
    const path = sourceFile('a.csv', 'Title,URL,From,Hash\nOne,https://example.com,Ana,abc');
    const { project } = await imported(path);
    expect((await imported(path, {}, project)).imported).toBe(0);
    expect(project.read('TASK-1.md')).toContain('source From: Ana');
  });

  test('another sheet that also counts from 1 is all new', async () => {
    const { project } = await fromSample('sheet.csv');
    expect((await imported(sourceFile('b.csv', 'ID,Title\n1,Paint\n2,Dry'), {}, project)).imported).toBe(2);
  });
});

describe('all or nothing', () => {
  test('text that would break a task file is imported as text', async () => {
    const bodies = ['<<<<<<< a\nx\n=======\ny\n>>>>>>> b', 'a\0b', '```\nnever closed', '---\nid: 9\n---'];
    const plan = bodies.map((description, index) => ({
      title: `T${index}`,
      description,
      acceptanceCriteria: ['Works'],
    }));
    const { tasks } = await imported(sourceFile('a.json', JSON.stringify(plan)));
    expect(tasks).toMatchObject(bodies.map(() => ({ problems: [], criteria: [{ text: 'Works' }] })));
  });

  test('a dry run says what an import does, and leaves no trace', async () => {
    const project = new Project();
    const path = join(FIXTURES, 'beads.jsonl');
    const preview = await project.call('import', { path, dryRun: true });
    expect(project.has('')).toBe(false);
    const real = await project.call('import', { path });
    expect(preview).toEqual({ ...real, dryRun: true, tasks: real.tasks.map((task) => ({ ...task, id: null })) });
    expect([real.tasks[0].id, project.has('board.yaml')]).toEqual(['TASK-1', true]);
  });

  test.each([
    ['a.csv', 'Title\nOne\n"Two', 'CSV is broken'],
    ['a.csv', 'Colour,Size\nred,1', 'No column is named'],
    ['a.csv', Buffer.from('Title\nCafé', 'latin1'), 'UTF-8'],
    ['a.json', '{"tasks": [\n{"title": "One"}\n{', 'line 3'],
    ['a.json', '{"a": 1}', 'No task'],
    ['a.json', `${'{"title":"a","subtasks":['.repeat(99)}${']}'.repeat(99)}`, 'nested'],
    ['a.md', '', 'empty'],
  ])('a bad %s is refused with the cause', async (name, text, cause) => {
    const project = new Project({});
    await expect(project.call('import', { path: sourceFile(name, text) })).rejects.toThrow(cause);
    expect(readdirSync(project.folder)).toEqual(['board.yaml']);
  });

  test('cancelling while files are written takes them back', async () => {
    const project = new Project({});
    const stop = new AbortController();
    const emit = ({ text }) => text === 'Writing' && existsSync(join(project.folder, 'TASK-1.md')) && stop.abort();
    const path = sourceFile('a.csv', `Title\n${Array.from({ length: 450 }, (_, index) => `Task ${index}`).join('\n')}`);
    const context = { store: new MarkdownStateManager(project.folder), programFolder: '', signal: stop.signal, emit };
    await expect(dispatch({ type: 'import', path }, context)).rejects.toThrow('cancelled');
    expect(readdirSync(project.folder)).toEqual(['board.yaml']);
  });

  test('a file that cannot be written takes the others back', async () => {
    const project = new Project({ archive: 'A file where the folder should be' });
    await expect(project.call('import', { path: join(FIXTURES, 'linear.csv') })).rejects.toThrow(
      'Nothing was imported',
    );
    expect(readdirSync(project.folder)).toEqual(['archive']);
  });

  test('one undo takes an import back', async () => {
    const { project } = await fromSample('jira.csv');
    await project.call('undo');
    expect([await project.ids(), project.read('board.yaml')]).toEqual([[], '']);
  });
});
