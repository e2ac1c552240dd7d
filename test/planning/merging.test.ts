import { expect, test } from 'vitest';
import type { Project } from '../support/project';
import { gitSucceeds, team } from '../support/team';

/** Ana pushes her work, and Bo pulls it into his. Says whether git got through by itself. */
function joins(ana: Project, bo: Project) {
  ana.commitAll().git('push');
  return gitSucceeds(bo.commitAll(), 'pull', '--no-rebase');
}

async function withSprint() {
  const { ana, bo } = await team();
  await ana.call('createSprint', { tasks: ['1'], start: true });
  ana.commitAll().git('push');
  bo.git('pull');
  return { ana, bo };
}

test('two clones create different sprints and plans, and stock git merges them', async () => {
  const { ana, bo } = await team();
  for (const [project, name, taskId] of [
    [ana, 'Search', '2'],
    [bo, 'Billing', '3'],
  ] as const) {
    await project.call('createSprint', { name, tasks: [taskId], start: true });
    await project.call('addTaskToPlan', { planId: (await project.call('createPlan', { title: name })).id, taskId });
  }
  expect(joins(ana, bo)).toBe(true);
  expect(await bo.ids({ filter: 'sprint:search plan:search' })).toEqual(['TASK-2']);
  expect(await bo.ids({ filter: 'sprint:billing plan:billing' })).toEqual(['TASK-3']);
  expect((await bo.call('check')).problems).toMatchObject([{ code: 'two-active-sprints' }]);
  await bo.call('completeSprint', { sprintId: 'billing' });
  expect((await bo.call('check')).problems).toEqual([]);
});

test.each([false, true])(
  'two clones create the same sprint, and resolve makes it one (merge driver: %s)',
  async (mergeDriver) => {
    const { ana, bo } = await team();
    await bo.call('init', { mergeDriver });
    await ana.call('createSprint', { name: 'Sprint 1', goal: 'Ship', tasks: ['1'] });
    await ana.call('createPlan', { title: 'Login', goal: 'Passwords' });
    await bo.call('createSprint', { name: 'Other' });
    await bo.call('createSprint', { name: 'Sprint 1', durationDays: 7, tasks: ['2'] });
    await bo.call('createPlan', { title: 'Login', goal: 'Passkeys' });
    expect(joins(ana, bo)).toBe(false);
    expect((await bo.call('resolve')).conflicts).toMatchObject([{ id: 'plans/login.md', fields: [{ field: 'goal' }] }]);
    expect((await bo.call('resolve', { id: 'plans/login.md', theirs: ['goal'] })).conflicts).toEqual([]);
    expect(await bo.call('getSprint', { sprintId: '1' })).toMatchObject({
      goal: 'Ship',
      durationDays: 7,
      tasks: { length: 2 },
    });
    expect((await bo.call('getPlan')).goal).toBe('Passwords');
  },
);

test('stock git merges completing a sprint with a new goal, a new member and a retrospective', async () => {
  const { ana, bo } = await withSprint();
  await ana.call('move', { id: '1', stage: 'done' });
  await ana.call('completeSprint');
  await ana.call('addRetrospective', { needsImprovement: ['Reviews'] });
  await bo.call('editSprint', { sprintId: 'current', goal: 'Ship' });
  await bo.call('addTaskToSprint', { sprintId: 'current', taskId: '2' });
  await bo.call('addRetrospective', { wentWell: ['Pairing'], actionItems: ['Review early'] });
  expect(joins(ana, bo)).toBe(true);
  expect(await bo.call('getSprint')).toMatchObject({
    goal: 'Ship',
    velocity: 3,
    retrospective: { wentWell: ['Pairing'], needsImprovement: ['Reviews'] },
  });
});

test.each([false, true])('two people add to one list of a retrospective (merge driver: %s)', async (mergeDriver) => {
  const { ana, bo } = await withSprint();
  await bo.call('init', { mergeDriver });
  await ana.call('addRetrospective', { wentWell: ['Pairing'], actionItems: ['A'] });
  await bo.call('addRetrospective', { wentWell: ['Demos'], actionItems: ['B'] });
  expect(joins(ana, bo)).toBe(mergeDriver);
  expect((await bo.call('resolve')).conflicts).toEqual([]);
  expect(await bo.call('getRetrospectives')).toMatchObject([
    { wentWell: ['Demos', 'Pairing'], actionItems: [{ text: 'B' }, { text: 'A' }] },
  ]);
});

test('diff shows sprints, plans and other records', async () => {
  const { bo } = await withSprint();
  bo.git('switch', '-c', 'review');
  await bo.call('completeSprint');
  await bo.call('addRetrospective', { wentWell: ['Pairing'] });
  await bo.call('createPlan', { title: 'Login', goal: '<b>Safe</b>' });
  bo.write({ 'memory/style.md': 'Tabs, never spaces.\n' });
  const { stdout } = bo.cli(['diff']);
  expect(stdout).toMatch(
    /~ sprint-1 Sprint 1: sprint; status active → completed; .*velocity 0; .*went well \+"Pairing"/,
  );
  expect(stdout).toContain('+ login Login: plan; goal <b>Safe</b>');
  expect(stdout).toContain('+ style style: memory; Tabs, never spaces.');
  const committed = await bo.commitAll().call('diff', { base: 'main', head: 'HEAD', markdown: true });
  expect(committed.changes.find(({ record }) => record === 'sprint').fields.status).toEqual({
    from: 'active',
    to: 'completed',
  });
  expect(committed.markdown).toContain('| login | Login | **added**: plan; goal &lt;b&gt;Safe&lt;/b&gt; |');
});
