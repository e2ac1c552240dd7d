import { expect, test } from 'vitest';
import { committedProject } from '../support/team';

test("the log has plans and sprints, in the board's history and each by its id", async () => {
  const project = await committedProject();
  await project.call('createPlan', { title: 'Login', goal: 'Sign in' });
  await project.call('createSprint', { tasks: ['1'] });
  project.commitAll();
  await project.call('startSprint', { sprintId: 'sprint-1' });
  await project.call('createSprint', {});
  project.commitAll();
  const history = async (id?: string) =>
    (await project.call('log', { id })).map(({ changes }) => changes.map((one) => `${one.kind} ${one.id}`));

  expect((await history()).slice(0, 2)).toEqual([
    ['changed sprint-1', 'added sprint-2'],
    ['added login', 'added sprint-1', 'changed TASK-1'],
  ]);
  expect(await history('Sprint 1')).toEqual([['changed sprint-1'], ['added sprint-1']]);
  expect(await history('sprint-2')).toEqual([['added sprint-2']]);
  expect(await history('1')).toEqual([['changed TASK-1'], ['added TASK-1']]);
  expect(project.cli(['log', 'sprint-1']).stdout).toContain('status planned → active');
});

test('the log counts the files of a very large commit, and lists them when asked', async () => {
  const project = await committedProject();
  project.write(Object.fromEntries(Array.from({ length: 201 }, (_, index) => [`TASK-${index + 4}.md`, '# New'])));
  project.commitAll('Import');
  expect(await project.call('log')).toMatchObject([{ unlisted: 201, changes: [] }, { changes: { length: 3 } }]);
  expect(project.cli(['log']).stdout).toContain('Import: 201 files changed.');
  expect(project.json('log', '--full')[0].changes).toHaveLength(201);
  expect(await project.call('log', { id: '9' })).toMatchObject([{ changes: [{ id: 'TASK-9', kind: 'added' }] }]);
});
