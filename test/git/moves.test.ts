import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Project, taskText } from '../support/project';
import { committedProject, gitSucceeds, statusOf } from '../support/team';

type Step = (project: Project) => unknown;

const archive = (id: string) => (project: Project) => project.call('archive', { id });
const restore = (project: Project) => project.git('mv', '.tasks/archive/TASK-1.md', '.tasks');
const add = (project: Project) => project.call('add', { title: 'New' });
const estimate = (project: Project) => project.call('edit', { id: '2', points: 5 });
const rewrite = (project: Project) => project.call('edit', { id: '2', description: 'Much more text.\n'.repeat(40) });
const remove = (project: Project) => rmSync(join(project.folder, 'TASK-2.md'));

/** TASK-1 is alone in the archive. `main` is open, and has yet to take in `other`. */
async function diverged(onOther: Step[], onMain: Step[]) {
  const project = await committedProject();
  await archive('1')(project);
  project.commitAll('Archive').git('switch', '-c', 'other');
  for (const step of onOther) await step(project);
  project.commitAll('Other').git('switch', 'main');
  for (const step of onMain) await step(project);
  return project.commitAll('Main');
}

const tasksOf = async (project: Project) =>
  (await project.call('list', { all: true })).map(({ path, title, points }) => `${path} ${title} ${points}`).sort();

const [ARCHIVED, RESTORED] = ['archive/TASK-1.md Add login 3', 'TASK-1.md Add login 3'];
const [SEARCH, NEW] = ['TASK-3.md Search null', 'TASK-4.md New null'];
const ESTIMATED = 'archive/TASK-2.md Export 5';

const CASES: [string, Step[], Step[], string[]][] = [
  ['an archived task that was rewritten gets the edit', [rewrite, archive('2')], [estimate], [ARCHIVED, ESTIMATED]],
  ['a new task that looks like it does not', [rewrite, archive('2'), add], [estimate], [ARCHIVED, ESTIMATED, NEW]],
  ['both sides may archive it', [rewrite, archive('2')], [estimate, archive('2')], [ARCHIVED, ESTIMATED]],
  ['an emptied archive restores no other task', [restore], [archive('2')], [RESTORED, 'archive/TASK-2.md Export null']],
  ['nor does it lose one', [restore, estimate], [archive('2')], [RESTORED, ESTIMATED]],
  [
    'nor does it take a new one along',
    [restore],
    [add, archive('4')],
    [RESTORED, 'TASK-2.md Export null', 'archive/TASK-4.md New null'],
  ],
];

test.each(CASES.flatMap((row) => ['merge', 'rebase'].map((how) => [how, ...row] as const)))(
  'in a %s, %s',
  async (how, _, onOther, onMain, tasks) => {
    const project = await diverged(onOther, onMain);
    gitSucceeds(project, how, 'other');
    expect((await project.call('resolve')).conflicts).toEqual([]);
    expect(await tasksOf(project)).toEqual([...tasks, SEARCH].sort());
    expect(statusOf(project)).not.toMatch(/^(.[^ ]|U.)/m);
    expect((await project.call('resolve')).resolved).toEqual([]);
  },
);

test.each([
  ['merge', false],
  ['merge', true],
  ['rebase', false],
  ['rebase', true],
])("in a %s, a deleted task's edit does not go to a new task (driver: %s)", async (how, hasDriver) => {
  const project = await diverged([remove, add], [estimate]);
  if (hasDriver) project.json('init', '--merge-driver');
  expect(gitSucceeds(project, how, 'other')).toBe(!hasDriver);
  expect((await project.call('resolve')).conflicts).toMatchObject([{ id: 'TASK-2', fields: [{ field: 'file' }] }]);
  await project.call('resolve', { [how === 'merge' ? 'ours' : 'theirs']: ['file'] });
  expect(await tasksOf(project)).toEqual(['TASK-2.md Export 5', SEARCH, NEW, ARCHIVED]);
});

test('a task that one side archived and the other deleted does not become a copy of a new one', async () => {
  const project = await diverged([remove, add], [archive('2')]);
  gitSucceeds(project, 'merge', 'other');
  await project.call('resolve', { ours: ['file'] });
  expect(await tasksOf(project)).toEqual([SEARCH, NEW, ARCHIVED, 'archive/TASK-2.md Export null']);
});

test('restoring the last archived task leaves nothing for git to mix up', async () => {
  const project = await diverged([(other) => other.call('restore', { id: '1' }), estimate], [archive('2')]);
  expect([gitSucceeds(project, 'merge', 'other'), await tasksOf(project)]).toEqual([
    true,
    [RESTORED, SEARCH, ESTIMATED],
  ]);
});

test("a pull request is warned of a deleted task's edit, but not of an archived one's", async () => {
  const project = await diverged(
    [remove, add, archive('3')],
    [(main) => main.call('edit', { id: ['2', '3'], points: 1 })],
  );
  for (const base of ['main...other', 'other...main'])
    expect((await project.call('diff', { base })).warnings).toEqual([expect.stringContaining('edited TASK-2.md')]);
});

test('what was typed into such a conflict stays', async () => {
  const project = await diverged([rewrite, archive('2')], [estimate]);
  gitSucceeds(project, 'merge', 'other');
  project.replace('TASK-2.md', 'title: Export', 'title: Export\nnote: typed meanwhile');
  await project.call('resolve');
  expect(project.read('TASK-2.md')).toContain('typed meanwhile');
});

test("merging a task's branch gives each edit to its own task", async () => {
  const project = await committedProject();
  await project.call('start', { id: '3' });
  await estimate(project);
  project.commitAll('Estimate').git('switch', 'main');
  for (const step of [rewrite, archive('2'), add]) await step(project);
  project.commitAll('Main');
  await project.call('merge', { id: '3' });
  expect([await tasksOf(project), statusOf(project)]).toEqual([[RESTORED, SEARCH, NEW, ESTIMATED], '']);
});

/** Rebases on `other`, with `resolve` at each stop and at the end. Gives each task's points and what it needs, by title. */
async function rebased(project: Project) {
  for (
    let args = ['other'], stop = 0;
    stop < 5 && !gitSucceeds(project, 'rebase', ...args);
    args = ['--continue'], stop++
  )
    expect((await project.call('resolve')).conflicts).toEqual([]);
  await project.call('resolve');
  const tasks = await project.call('list', { all: true });
  const titleOf = (id: string) => tasks.flatMap((task) => (task.id === id ? task.title : [])).join();
  expect(new Set(tasks.map(({ id }) => id)).size).toBe(tasks.length);
  return Object.fromEntries(tasks.map(({ title, points, dependsOn }) => [title, [points, ...dependsOn.map(titleOf)]]));
}

/** A second clone would not know the ids that the first gave out. */
const withId =
  (id: number, title: string, more = '', folder = '') =>
  (project: Project) => {
    project.write({ [`${folder}TASK-${id}.md`]: taskText(`id: TASK-${id}\ntitle: ${title}\n${more}`) });
    project.commitAll(title);
  };
const note = (project: Project) => project.write({ '../app.txt': 'two\n' });

test.each([
  ['before', [withId(4, 'Mine'), withId(5, 'Dependant', 'dependsOn: [TASK-4]')]],
  ['after', [withId(5, 'Dependant'), withId(4, 'Mine'), withId(5, 'Dependant', 'dependsOn: [TASK-4]')]],
])('an id that the upstream has in its archive is given up, though it comes %s the stop', async (_, steps) => {
  const project = await diverged([withId(4, 'Old', '', 'archive/'), withId(5, 'Theirs'), note], [...steps, estimate]);
  expect(await rebased(project)).toMatchObject({ Old: [null], Theirs: [null], Dependant: [null, 'Mine'] });
});

test.each([
  ['in it', ''],
  ['after it', 'archive/'],
])('a rebase that leaves out a merge gives each later edit to its task, if that got a new id %s', async (_, folder) => {
  const moving = (project: Project) => folder && archive('4')(project);
  const project = await diverged([withId(4, 'Theirs'), note], [withId(4, 'Mine'), moving, estimate]);
  project.git('switch', '-c', 'mine');
  project.git('branch', '--force', 'main', 'other');
  gitSucceeds(project, 'merge', 'other');
  expect((await project.call('resolve')).renumbered).toMatchObject([{ title: 'Mine', to: 'TASK-5' }]);
  project.commitAll('Joined');
  await project.call('edit', { id: '4', points: 1 });
  await project.call('edit', { id: '5', points: 2, dependsOn: ['4'] });
  project.commitAll('Later').git('switch', 'other');
  withId(9, 'Newer')(project);
  project.git('switch', 'mine');
  expect(await rebased(project)).toMatchObject({ Theirs: [1], Mine: [2, 'Theirs'] });
});

test('a reference follows its renumbered task into a file that the other side archived', async () => {
  const needing = (project: Project) => project.call('edit', { id: '2', dependsOn: ['4'] });
  const project = await diverged([archive('2'), withId(4, 'Theirs'), note], [withId(4, 'Mine'), needing]);
  expect(await rebased(project)).toMatchObject({ Export: [null, 'Mine'] });
});

test('an edit that git put into one of two tasks with one id goes back to its own', async () => {
  const theirs = (project: Project) =>
    project.write({ 'TASK-4.md': project.read('TASK-3.md').replace('TASK-3', 'TASK-4').replace('Search', 'Theirs') });
  const project = await diverged([estimate, theirs], [remove, add]);
  gitSucceeds(project, 'merge', 'other');
  await project.call('resolve', { theirs: ['file'] });
  expect((await project.call('list')).map(({ title, points }) => `${title} ${points}`).sort()).toEqual([
    'Export 5',
    'New null',
    'Search null',
    'Theirs null',
  ]);
});

test('a rebase keeps both tasks with one id, though git has given an earlier edit to one of them', async () => {
  const committing = (project: Project) => project.commitAll('Estimate');
  const project = await diverged([remove, add], [estimate, committing, withId(4, 'Mine'), note]);
  gitSucceeds(project, 'rebase', 'other');
  expect((await project.call('resolve')).renumbered).toMatchObject([{ title: 'Mine', to: 'TASK-5' }]);
  expect(gitSucceeds(project, 'rebase', '--continue')).toBe(true);
  expect((await project.call('resolve', { theirs: ['file'] })).conflicts).toEqual([]);
  expect(await tasksOf(project)).toEqual(['TASK-2.md Export 5', SEARCH, NEW, 'TASK-5.md Mine null', ARCHIVED]);
});

test("a branch's edit follows its task to the id that it has got since", async () => {
  const project = await committedProject();
  await project.call('start', { id: '1' });
  await estimate(project);
  project.commitAll('Estimate').git('switch', 'main');
  project.write({ 'TASK-4.md': project.read('TASK-2.md').replace('TASK-2', 'TASK-4') });
  project.replace('TASK-2.md', 'Export', 'Theirs');
  project.commitAll('Renumber');
  await project.call('merge', { id: '1' });
  expect(await tasksOf(project)).toEqual([RESTORED, 'TASK-2.md Theirs null', SEARCH, 'TASK-4.md Export 5']);
});
