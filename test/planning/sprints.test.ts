import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { today } from '../../ext/model/dates';
import { oneLine } from '../../ext/model/lines';
import { addDays } from '../../ext/model/planning/days';
import { addToRetrospective, readRetrospective, removeItem } from '../../ext/model/planning/retrospective';
import { blankSprint } from '../../ext/model/planning/sprint';
import { MarkdownStateManager } from '../../ext/store/markdown-state-manager';
import { planningContext } from '../../ext/store/planning-context';
import { filesOf, LOGIN_PLAN } from '../support/planning';
import { Project, taskText } from '../support/project';
import { committedProject } from '../support/team';

/** TASK-1 (3 points) → TASK-2 (5) → TASK-3 (2) and TASK-4 (1). */
async function planned() {
  const project = new Project({});
  await project.call('acceptPlan', { proposal: LOGIN_PLAN });
  return project;
}

test('every fixed message works through call', () => {
  const project = new Project({});
  const call = (type, fields = {}) => project.json('call', JSON.stringify({ type, ...fields }));
  const plan = call('createPlan', { title: 'User login', goal: 'Sign in' });
  const [first, second] = ['Hash', 'Endpoint'].map((title) =>
    call('addDetailedTask', {
      title,
      description: 'Why',
      priority: 'high',
      storyPoints: 3,
      acceptanceCriteria: ['A'],
      dependsOn: [],
    }),
  );
  expect(call('setStoryPoints', { taskId: first.id, points: 5 }).points).toBe(5);
  expect(call('setAcceptanceCriteria', { taskId: first.id, criteria: ['B', 'C'] }).criteriaProgress.total).toBe(2);
  expect(call('setDependencies', { taskId: second.id, dependsOn: [first.id] }).blockedBy).toEqual([first.id]);
  const sprint = call('createSprint', { name: 'Sprint 1', goal: 'Login works' });
  expect(sprint).toMatchObject({ id: 'sprint-1', durationDays: 14, status: 'planned' });
  for (const { id } of [first, second])
    expect(call('addTaskToSprint', { sprintId: sprint.id, taskId: id }).sprint).toBe(sprint.id);
  expect(call('startSprint', { sprintId: sprint.id })).toMatchObject({
    status: 'active',
    committed: 8,
    end: addDays(today(), 13),
  });
  call('updateTaskStatus', { taskId: first.id, status: 'done' });
  expect(call('getPlan')).toEqual(call('getPlan', { planId: plan.id }));
  expect(call('getPlan')).toMatchObject({
    title: 'User login',
    goal: 'Sign in',
    progress: { tasks: { done: 1, total: 2 }, points: { done: 5, total: 8 } },
  });
  expect(call('completeSprint', { sprintId: sprint.id }).velocity).toBe(5);
  expect(project.json('show', second.id).sprint).toBeNull();
  const lists = { wentWell: ['Pairing'], needsImprovement: ['Reviews'] };
  expect(call('addRetrospective', { sprintId: sprint.id, ...lists, actionItems: ['Review early'] }).id).toBe(sprint.id);
  expect(call('getRetrospectives')).toMatchObject([
    { sprintId: sprint.id, ...lists, actionItems: [{ text: 'Review early' }] },
  ]);
  expect(call('acceptPlan', { proposal: { ...LOGIN_PLAN, title: 'Again' } })).toMatchObject({
    id: 'again',
    tasks: { length: 4 },
  });
});

test('bad input is refused and changes no file', async () => {
  const project = await planned();
  await project.call('createSprint', { name: 'Old', start: true });
  await project.call('completeSprint');
  await project.call('createSprint', { name: 'Now', tasks: ['1'], start: true });
  await project.call('createSprint', { name: 'Later' });
  const before = filesOf(project);
  const refusals: [string, object, RegExp][] = [
    ['addTaskToSprint', { sprintId: 'latter', taskId: '2' }, /no sprint "latter". Did you mean later\?/],
    ['addTaskToSprint', { sprintId: 'later', taskId: ['2', '99'] }, /no task 99/],
    ['addTaskToSprint', { sprintId: 'old', taskId: '2' }, /already completed/],
    ['edit', { id: '2', sprint: 'nope' }, /no sprint "nope"/],
    ['add', { title: 'A', plan: 'nope' }, /no plan "nope"/],
    ['createSprint', { name: 'Both', tasks: ['2', '99'] }, /no task 99/],
    ['createSprint', { name: 'Both', tasks: ['2'], start: true }, /Now is active, and only one/],
    ['createSprint', { name: ' ' }, /cannot be empty/],
    ...[0, -3, 1.5, 1e9].map((durationDays): [string, object, RegExp] => [
      'createSprint',
      { durationDays },
      /from 1 to 366/,
    ]),
    ['startSprint', { sprintId: 'later' }, /Now is active, and only one/],
    ['startSprint', { sprintId: 'now' }, /already active/],
    ['startSprint', { sprintId: 'old' }, /already completed/],
    ['completeSprint', { sprintId: 'old' }, /already completed/],
    ['completeSprint', { sprintId: 'later' }, /has not started/],
    ['completeSprint', { moveTo: 'nope' }, /no sprint "nope"/],
    ['completeSprint', { moveTo: 'now' }, /cannot stay/],
    ['editSprint', { sprintId: 'old', durationDays: 3 }, /already completed/],
    ['editSprint', { sprintId: 'now', start: '03/04/2027' }, /ambiguous/],
    ['deleteSprint', { sprintId: 'old' }, /already completed/],
    ['setStoryPoints', { taskId: '1', points: -1 }, /from 0 up/],
    ['setDependencies', { taskId: '1', dependsOn: ['3'] }, /cycle/],
    ['addRetrospective', { sprintId: 'nope', wentWell: ['A'] }, /no sprint/],
    ['addRetrospective', { wentWell: [' '] }, /Give something/],
    ['actionToTask', { item: 1 }, /no item 1/],
    ['getPlan', { planId: 'nope' }, /no plan/],
    ['createPlan', { title: 'A', planId: '../up' }, /cannot be a plan's id/],
    ['createPlan', { title: 'A', planId: 'user-login' }, /already a plan/],
  ];
  for (const [type, fields, message] of refusals)
    await expect(project.call(type, fields), type).rejects.toThrow(message);
  expect(filesOf(project)).toEqual(before);
});

test("a completed sprint's figures outlast its tasks", async () => {
  const project = await planned();
  await project.call('createSprint', { tasks: ['1,2,3,4'], start: true });
  await project.call('move', { id: ['1', '2'], stage: 'done' });
  await project.call('archive', { id: ['2', '4'] });
  expect(await project.call('completeSprint', { moveTo: 'next' })).toMatchObject({ velocity: 8, movedTo: 'sprint-2' });
  expect(await project.ids({ filter: 'sprint:2' })).toEqual(['TASK-3']);
  const figures = async () => {
    const { burndown, velocity } = await project.call('insights');
    return [
      (await project.call('listSprints'))[0],
      burndown,
      velocity,
      await project.call('report', { kind: 'sprint' }),
    ];
  };
  const before = await figures();
  expect(before[0].progress).toMatchObject({ tasks: { done: 2, total: 3 }, points: { done: 8, total: 10 } });
  await project.call('edit', { id: '1', points: 40, title: 'Other', stage: 'todo' });
  await project.call('archive', { id: ['1', '3'] });
  project.commitAll();
  expect(await figures()).toEqual(before);
});

test("a completed sprint's lists are read when their spaces are no-break ones", async () => {
  const project = await committedProject();
  await project.call('createSprint', { tasks: ['1'], start: true });
  await project.call('move', { id: '1', stage: 'done' });
  await project.call('completeSprint');
  const facts = await project.call('report', { kind: 'sprint' });
  expect(project.read('sprints/sprint-1.md')).toContain('- TASK-1 (3 points');
  project.replace('sprints/sprint-1.md', /- TASK-1 .*: /, (start) => start.replaceAll(' ', '\u00a0'));
  expect(await project.call('report', { kind: 'sprint' })).toEqual(facts);
  expect(JSON.stringify(facts)).toContain('Add login');
});

test('a sprint flags blockers outside it, filters, renames and gives context', async () => {
  const project = await planned();
  expect(await project.ids({ filter: 'sprint:current' })).toEqual([]);
  const sprint = await project.call('createSprint', { name: 'Week 1.2', goal: 'Ship', tasks: ['2', '3'], start: true });
  expect(sprint.blockedFromOutside).toEqual([{ id: 'TASK-2', blockers: ['TASK-1'] }]);
  expect((await project.call('createSprint', { name: 'Week 12' })).id).toBe('week-12');
  project.replace('TASK-4.md', 'sprint:', 'sprint: WEEK 1.2');
  expect(await project.ids({ filter: 'sprint:current' })).toEqual(['TASK-2', 'TASK-3', 'TASK-4']);
  expect(await project.ids({ filter: '-sprint:current plan:current' })).toEqual(['TASK-1']);
  await project.call('editSprint', { sprintId: 'current', name: 'Renamed' });
  expect(await project.ids({ filter: 'sprint:renamed' })).toHaveLength(3);
  const [chip, plan] = await planningContext(new MarkdownStateManager(project.folder));
  expect([chip.label, plan.label]).toEqual(['Renamed', 'User login']);
  expect(chip.text).toContain('TASK-2: Add the login endpoint (todo, high, 5 points, blocked by TASK-1)');
  await project.call('deleteSprint', { sprintId: 'renamed' });
  expect(await project.ids({ filter: 'sprint:none' })).toHaveLength(4);
});

test('any name gives a file of its own', async () => {
  const project = new Project({});
  const names = ['CON', '🚀', '../../x', '1.10', 'current', '스프린트', 'A: b', 'A: b', 'README'];
  for (const name of names) expect((await project.call('createSprint', { name })).name).toBe(name);
  expect((await project.call('listSprints')).map(({ id }) => id).join(' ')).toBe(
    'sprint-con sprint x sprint-1-10 sprint-current 스프린트 a-b a-b-2 sprint-readme',
  );
});

test('a sprint written by hand is read as meant, and keeps its bytes', async () => {
  const text =
    '\ufeff---\r\nTitle: Spring #1 # ours\r\nState: In Progress\r\nstart_date: 1 March 2027\r\nduration: 3 weeks\r\nteam: {a: 1}\r\n---\r\n### What went well?\r\n\r\n* Tea\r\n\r\n```\r\n## Actions\r\n```\r\n';
  const project = new Project({
    'sprints/S1.md': text,
    'TASK-1.md': taskText('iteration: s1\npoints: 2'),
    'sprints/bad.md': '---\nname: [\n',
  });
  expect(await project.call('getSprint')).toMatchObject({
    id: 'S1',
    name: 'Spring #1',
    status: 'active',
    end: '2027-03-21',
    tasks: [{ id: 'TASK-1' }],
  });
  await project.call('addRetrospective', { wentWell: 'Cake', actionItems: 'Buy cups' });
  expect(project.read('sprints/S1.md')).toBe(
    `${text.replace('Tea', 'Tea\r\n- Cake')}\r\n## Action items\r\n\r\n- [ ] Buy cups\r\n`,
  );
  expect((await project.call('listSprints')).at(-1)).toMatchObject({ id: 'bad', problems: [{ severity: 'error' }] });
  await expect(project.call('startSprint', { sprintId: 'bad' })).rejects.toThrow('sprints/bad.md:1');
});

test('an action item becomes a task, and returns until it is done', async () => {
  const project = await planned();
  await project.call('createSprint', { start: true });
  await project.call('completeSprint');
  await project.call('createSprint', { start: true });
  await project.call('addRetrospective', { actionItems: ['Review early', 'Cut days 3 -> 1', 'Dropped'] });
  expect(await project.call('actionToTask', { item: 'Review early' })).toMatchObject({
    id: 'TASK-5',
    title: 'Review early',
  });
  await expect(project.call('actionToTask', { item: 1 })).rejects.toThrow('already TASK-5');
  await project.call('editRetrospective', { check: 3 });
  const open = async () => (await project.call('retroFacts', { sprintId: '2' })).openActions.map(({ text }) => text);
  expect(await open()).toEqual(['Review early', 'Cut days 3 -> 1']);
  await project.call('move', { id: '5', stage: 'done' });
  expect(await open()).toEqual(['Cut days 3 -> 1']);
});

test('any line goes into a retrospective and comes out again, or is refused', async () => {
  const line = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('## Action items', '---', '[x] a', '<!--', '- b', '$&', '``` js'),
  );
  await fc.assert(
    fc.property(line.map(oneLine).filter(Boolean), fc.constantFrom('\n', '\r\n'), (item, eol) => {
      const text = addToRetrospective(blankSprint().replaceAll('\n', eol), 'wentWell', ['First one']);
      const add = () => addToRetrospective(text, 'wentWell', [item]);
      if (/^(```|~~~)/.test(item)) return void expect(add).toThrow('never closed');
      expect(readRetrospective(add())).toEqual({
        wentWell: ['First one', item],
        needsImprovement: [],
        actionItems: [],
      });
      expect(removeItem(add(), 'wentWell', item)).toBe(text);
    }),
  );
});

describe('next', () => {
  test('ranks by sprint, priority and what a task unblocks, and says why', async () => {
    const project = new Project({
      'TASK-1.md': taskText('priority: high'),
      'TASK-2.md': taskText('priority: high'),
      'TASK-3.md': taskText('priority: critical\ndependsOn: [2]'),
      'TASK-4.md': taskText('priority: low\nsprint: s'),
      'TASK-5.md': taskText('priority: critical\nstage: in-progress'),
      'TASK-6.md': taskText('priority: medium'),
      'TASK-7.md': taskText('sprint: s\ndependsOn: [6]'),
      'sprints/s.md': taskText('name: Spring\nstatus: active'),
    });
    const offered = [];
    for (
      let task = await project.call('next', { claim: true });
      task;
      task = await project.call('next', { claim: true })
    )
      offered.push([task.id, ...task.reasons.slice(1)].join('; '));
    expect(offered).toEqual([
      'TASK-6; holds up TASK-7 in Spring; medium priority; unblocks TASK-7',
      'TASK-4; in Spring; low priority',
      'TASK-2; high priority; unblocks TASK-3',
      'TASK-1; high priority',
    ]);
    expect(project.cli(['next', '--json']).stdout).toBe('null\n');
    await project.call('release', { id: '2' });
    await expect(project.call('release', { id: '2' })).rejects.toThrow('Nobody has claimed TASK-2');
    expect(project.cli(['next']).stdout).toContain('Why: ready to start; high priority; unblocks TASK-3');
  });

  test('eight claims at once, from linked worktrees too, get eight tasks and change no file', async () => {
    const project = await committedProject();
    await project.call('acceptPlan', { proposal: { tasks: [...'abcdef'] } });
    project.commitAll().git('worktree', 'add', '../second');
    const second = new Project(undefined, `${project.root}/../second`);
    const answers = await Promise.all(
      Array.from({ length: 8 }, (_, index) => (index % 2 ? project : second).cliAsync(['next', '--claim', '--json'])),
    );
    expect(new Set(answers.map(({ stdout }) => JSON.parse(stdout).id)).size).toBe(8);
    expect(project.git('status', '--porcelain')).toBe('');
  });
});
