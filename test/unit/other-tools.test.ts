// Shapes that public exports and boards have, in samples of our own.
import { describe, expect, test } from 'vitest';
import { today } from '../../ext/model/dates';
import { addDays } from '../../ext/model/planning/days';
import { imported, sourceFile } from '../support/import';
import { Project, taskText } from '../support/project';

const csv = (...rows: string[]) => imported(sourceFile('a.csv', rows.join('\n')));
const json = (value: unknown) => imported(sourceFile('a.json', JSON.stringify(value)));
const kinds = async (project: Project) =>
  Object.fromEntries((await project.call('stages')).map(({ name, kind }) => [name, kind]));

describe('Jira', () => {
  test('newest first, with ranks, a surname first, and an approved status that is done', async () => {
    const { tasks, project } = await csv(
      'Summary,Issue key,Issue id,Status,Assignee,Custom field (Rank),Custom field (Development),Status Category',
      'Ten,P-10,3,To Do,"Silva, Ana",0|i0003b:v,{},To Do',
      'Nine,P-9,2,To Do,,0|i0003c:,{},To Do',
      'Two,P-2,1,Approved,,0|hzzzzz:,{},Done',
    );
    expect(tasks).toMatchObject([{ title: 'Two' }, { title: 'Nine' }, { title: 'Ten', assignees: ['Silva, Ana'] }]);
    expect(await project.ids({ filter: 'stage:todo' })).toEqual(['TASK-3', 'TASK-2']);
    expect(await kinds(project)).toMatchObject({ Approved: 'done' });
  });

  test('wiki markup, in comments and criteria too', async () => {
    const { tasks } = await csv(
      'Summary,Issue key,Description,Comment,Custom field (Acceptance Criteria)',
      'One,P-1,"*Note*: 2 * 3 * 4 in {{GET /a/{id}}} and {{a*b*}}\n||Size||Price||\n|S|1|\n\n*Acceptance criteria*\n* Fits","06/Jan/27 9:00 AM;bo;h3. Seen; twice\n* *Why*: heat",',
      'Two,P-2,,,"# First\n# Second"',
    );
    expect(tasks[0].body).toContain(
      '**Note**: 2 * 3 * 4 in `GET /a/{id}` and `a*b*`\n\n|Size|Price|\n|---|---|\n|S|1|',
    );
    expect(tasks[0].body).toContain('**bo, 06/Jan/27 9:00 AM**\n\n### Seen; twice\n- **Why**: heat');
    expect(tasks.map(({ criteria }) => criteria.map(({ text }) => text))).toEqual([['Fits'], ['First', 'Second']]);
  });

  test.each([
    [
      "Résumé,Clé de ticket,État,Résolution,Personne assignée,Création,Lien du ticket entrant (Blocks),Catégorie d'état",
      'Un,P-1,Livré,Terminé,Ana,19/févr./27 7:31 PM,,Terminé',
      'Deux,P-2,En cours,,,01/août/27 7:31 PM,P-1,En cours',
    ],
    [
      'Resumen,Clave de incidencia,Estado,Resolución,Persona asignada,Creada,Inward issue link (Blocks)',
      'Uno,P-1,Entregada,Listo,Ana,19/feb/27 7:31 PM,',
      'Dos,P-2,En curso,,,01/ago/27 7:31 PM,P-1',
    ],
  ])('another language: %s', async (...rows) => {
    expect(await csv(...rows)).toMatchObject({
      format: 'jira',
      warnings: [],
      tasks: [
        { assignees: ['Ana'], created: '2027-02-19' },
        { created: '2027-08-01', dependsOn: ['TASK-1'], blockedBy: [] },
      ],
    });
  });

  test('a sprint gets a file, once', async () => {
    const rows = [
      'Summary,Issue key,Status,Sprint,Story Points',
      'A,P-1,Done,P Sprint 1,3',
      'B,P-2,To Do,P Sprint 2,5',
    ];
    const { project, newSprints } = await csv(...rows);
    expect(newSprints).toEqual(['P Sprint 1', 'P Sprint 2']);
    const more = sourceFile('b.csv', [...rows, 'C,P-3,To Do,p sprint 2,1'].join('\n'));
    expect((await imported(more, {}, project)).newSprints).toEqual([]);
    expect(await project.call('listSprints')).toMatchObject([
      { status: 'completed', progress: { points: { done: 3 } } },
      { status: 'planned', progress: { points: { total: 6 } } },
    ]);
  });
});

test("Linear: two teams' cycles, statuses of their own, a guarded quotation and a short row", async () => {
  const [from, to] = [-3, 11].map((days) => `${addDays(today(), days)}T05:00:00.000Z`);
  const { tasks, project } = await csv(
    'ID,Team,Title,Description,Status,Cycle Number,Cycle Name,Cycle Start,Cycle End,Started,Completed,Canceled,UUID',
    `WEB-2,Web,Now,'> As asked,Cooking,4,Cycle 4,${from},${to},${from},,,u2`,
    `WEB-1,Web,Past,,In prod,3,,2020-01-06T05:00:00.000Z,2020-01-13T05:00:00.000Z,${from},${from},,u1`,
    `APP-1,App,Other,,Parked,4,,${from},${to}`,
  );
  expect(tasks[2].description).toBe('> As asked');
  expect(await kinds(project)).toMatchObject({ Cooking: 'active', 'In prod': 'done', Parked: 'backlog' });
  expect(await project.call('listSprints')).toMatchObject([
    { name: 'Web Cycle 3', status: 'completed', start: '2020-01-06', end: '2020-01-12' },
    { name: 'App Cycle 4', status: 'active', durationDays: 14 },
    { name: 'Web Cycle 4', status: 'planned' },
  ]);
  expect((await project.call('check')).problems).toEqual([]);
});

test("GitHub: a project's column, and pages from the API", async () => {
  const projectItems = [{ status: { optionId: '', name: '' } }, { status: { optionId: 'a1', name: 'In Review' } }];
  const issues = [
    { number: 4, title: 'Open', state: 'OPEN', stateReason: '', projectItems },
    { number: 9, title: 'Closed', state: 'CLOSED', stateReason: 'COMPLETED', projectItems },
  ];
  for (const value of [issues, issues.map((issue) => [issue])])
    expect((await json(value)).tasks).toMatchObject([{ stage: 'review' }, { stage: 'done' }]);
});

test('Task Master after set-status, which makes ids text and writes a parent named "undefined"', async () => {
  const subtasks = [
    { id: 1, title: 'Form', parentId: 'undefined', dependencies: [] },
    { id: '2.2', title: 'Check', parentId: 'undefined', parentTaskId: 2, dependencies: ['2.1'] },
  ];
  const tasks = [{ id: '2', title: 'Login', priority: 'high', dependencies: [], subtasks }];
  expect(await json({ master: { tasks, metadata: {} } })).toMatchObject({
    warnings: [],
    tasks: [{}, { parent: 'TASK-1', priority: 'high' }, { parent: 'TASK-1', dependsOn: ['TASK-2'] }],
  });
});

describe('ids in imported text', () => {
  test('point to the new tasks, also those of an earlier import, but not in code, addresses or branch names', async () => {
    const { project } = await csv('Summary,Issue key', 'Old,P-7');
    const same = '`P-8` https://example.com/browse/P-8?x=P-8 fix/P-8 P-8-login P-8.md P-80 UTF-8\n```\nP-8\n```';
    const path = sourceFile('b.csv', `Summary,Issue key,Description\nA,P-8,\nB,P-9,"After P-7 (and P-8). ${same}"`);
    expect((await imported(path, {}, project)).tasks[1].description).toBe(`After TASK-1 (and TASK-2). ${same}`);
  });

  test("GitHub's numbers", async () => {
    const body = 'Like #4, not #5, other/repo#4 or &#4;';
    expect(
      (
        await json([
          { number: 4, title: 'A' },
          { number: 9, title: 'B', body },
        ])
      ).tasks[1].description,
    ).toBe('Like TASK-1, not #5, other/repo#4 or &#4;');
  });

  test("Task Master's words stay, and count within their tag", async () => {
    const tasks = [
      { id: 1, title: 'A', subtasks: [{ id: 1, title: 'Part' }] },
      { id: 2, title: 'B', description: 'Uses Task 1 and subtask 1.1, not subtask 1 or task 9.' },
    ];
    expect((await json({ master: { tasks }, app: { tasks } })).tasks[5].description).toBe(
      'Uses Task 1 (TASK-4) and subtask 1.1 (TASK-5), not subtask 1 or task 9.',
    );
  });
});

test('an exported id that Windows keeps for a device gets another file name', async () => {
  const { tasks } = await json({ format: 'agent-board', tasks: [{ id: 'aux', title: 'Cable' }] });
  expect(tasks).toMatchObject([{ id: 'aux', path: 'task-aux.md' }]);
});

describe('boards that open in place', () => {
  test.each([
    [
      'Beans',
      ['shop-a1b2--pay.md', '# shop-a1b2\ntitle: Pay\nstatus: todo\norder: V'],
      ['shop-9zz9--ship.md', '# shop-9zz9\ntitle: Ship\nstatus: todo\ntags:\n    - idea\nblocked_by:\n    - shop-a1b2'],
    ],
    [
      'tk',
      ['s-40d1.md', 'id: s-40d1\nstatus: open\ndeps: []\npriority: 2'],
      ['s-0e22.md', 'id: s-0e22\nstatus: open\ndeps: [s-40d1]\nlinks: []\nassignee: Ana Silva'],
    ],
    [
      'TaskNotes',
      ['Pay the bank.md', 'status: open\npriority: none\ndateCreated: 2027-01-02T08:12:00.000+09:00'],
      ['Ship.md', 'status: open\nblockedBy:\n  - uid: "[[Tasks/Pay the bank.md|Pay]]"\n    reltype: FINISHTOSTART'],
    ],
    [
      'Kanban Markdown',
      ['pay.md', 'id: "FEAT-001"\nstatus: "todo"\nassignee: null\ndueDate: null'],
      ['ship.md', 'id: "FEAT-002"\nstatus: "todo"\nlabels: ["ui"]\ndependsOn: ["FEAT-001"]'],
    ],
  ])('%s', async (_, ...files) => {
    const project = new Project(Object.fromEntries(files.map(([path, keys]) => [path, taskText(keys, '# Title\n')])));
    const [first, second] = await Promise.all(files.map(([id]) => project.call('show', { id })));
    expect([second.blockedBy, (await project.call('check')).problems]).toEqual([[first.id], []]);
    const before = project.read(second.path);
    await project.call('move', { id: second.id, stage: 'done' });
    const otherLines = (text: string) => text.replace(/^(status|rank|order):.*\n/gm, '');
    expect(otherLines(project.read(second.path))).toBe(otherLines(before));
    await project.call('edit', { id: second.id, removeDependsOn: [first.id] });
    expect((await project.call('show', { id: second.id })).dependsOn).toEqual([]);
  });
});
