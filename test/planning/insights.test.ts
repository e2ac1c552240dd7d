import { rmSync } from 'node:fs';
import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { commitAt, gitAt } from '../support/planning';
import { Project, taskText } from '../support/project';
import { scratchFolder } from '../support/scratch';

/**
 * March 2026, by each author's own calendar. The sprint runs from the 2nd to the 11th, and today is the 10th.
 * Every figure below is worked out from this list, not from the program.
 *
 * 1: 3 points, in the sprint. Started on the 3rd, done on the 5th, archived today.
 * 2: 5 points, in the sprint, 8 from the 6th. On a branch, started on the 4th and in review on the 8th. Done on the 9th.
 * 3: 2 points. Leaves the sprint on the 5th.
 * 4: 1 point. Joins on the 4th. Started and done on the 6th.
 * 5: 4 points, in the sprint. Cancelled on the 7th.
 * 6: outside. Started on the 3rd, done on the 9th.
 * 7: 2 points. Created in the sprint on the 6th. Done today, and not committed.
 * 8: outside, and done from the start.
 */
async function marchProject() {
  const task = (stage, points, sprint = '') =>
    taskText(`stage: ${stage}\n\npoints: ${points}\n\nsprint: ${sprint}\n\nplan: p`);
  const project = new Project({
    'board.yaml': 'board:\n  stages: [todo, doing, review, done, cancelled]\n',
    'plans/p.md': taskText('title: Plan'),
    'sprints/s.md': taskText('name: March\nstatus: active\nstart: 2026-03-02\ndurationDays: 10\ncommitted: 14'),
    'TASK-1.md': task('todo', 3, 's'),
    'TASK-2.md': task('todo', 5, 's'),
    'TASK-3.md': task('todo', 2, 'March'),
    'TASK-4.md': task('todo', 1),
    'TASK-5.md': task('todo', 4, 's'),
    'TASK-6.md': task('todo', ''),
    'TASK-8.md': task('done', ''),
  });
  const set = (id, key, value) => project.replace(`TASK-${id}.md`, new RegExp(`${key}:.*`), `${key}: ${value}`);
  project.git('init');
  commitAt(project, '2026-03-02T00:30+13:00');
  set(1, 'stage', 'doing');
  commitAt(project, '2026-03-03T09:00+01:00');
  set(6, 'stage', 'In Progress');
  commitAt(project, '2026-03-03T23:30-08:00');
  project.git('switch', '-c', 'side');
  set(2, 'stage', 'doing');
  commitAt(project, '2026-03-04T10:00+00:00');
  set(2, 'stage', 'review');
  commitAt(project, '2026-03-08T10:00+00:00');
  project.git('switch', 'main');
  set(4, 'sprint', 's');
  commitAt(project, '2026-03-04T12:00+00:00');
  set(1, 'stage', 'done');
  set(3, 'sprint', '');
  commitAt(project, '2026-03-05T23:59-11:00');
  set(2, 'points', 8);
  set(4, 'stage', 'doing');
  project.write({ 'TASK-7.md': task('todo', 2, 's') });
  commitAt(project, '2026-03-06T14:00+00:00');
  set(4, 'stage', 'done');
  commitAt(project, '2026-03-06T17:00+00:00');
  set(5, 'stage', 'cancelled');
  commitAt(project, '2026-03-07T08:00+05:45');
  gitAt(project, '2026-03-08T12:00+00:00', 'merge', '--no-edit', 'side');
  set(2, 'stage', 'done');
  set(6, 'stage', 'done');
  commitAt(project, '2026-03-09T09:00+09:00');
  await project.call('archive', { id: '1' });
  set(7, 'stage', 'done');
  return project;
}

let project: Project;
beforeAll(async () => {
  project = await marchProject();
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

/** Noon on the 10th, wherever the reader is. */
function beIn(zone: string) {
  vi.stubEnv('TZ', zone);
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(2026, 2, 10, 12) });
}

test.each(['UTC', 'America/Los_Angeles', 'Pacific/Auckland', 'Asia/Kathmandu'])(
  'the figures are right in %s',
  async (zone) => {
    beIn(zone);
    vi.stubEnv('XDG_CACHE_HOME', scratchFolder('cache'));
    const { burndown, flow, cycleTime, forecast, notes } = await project.call('insights', { planId: 'p' });
    const column = (key) => burndown.days.map((day) => day[key]);
    expect([column('date')[0], column('date').at(-1)]).toEqual(['2026-03-02', '2026-03-11']);
    expect(column('scope')).toEqual([14, 14, 15, 13, 18, 14, 14, 14, 14, null]);
    expect(column('remaining')).toEqual([14, 14, 15, 10, 14, 10, 10, 2, 0, null]);
    expect(column('added')).toEqual([0, 0, 1, 0, 5, 0, 0, 0, 0, 0]);
    expect(column('removed')).toEqual([0, 0, 0, 2, 0, 4, 0, 0, 0, 0]);
    expect([column('ideal')[0], column('ideal')[3], column('ideal')[9]]).toEqual([14, 9.33, 0]);
    expect(Object.fromEntries(flow.stages.map(({ id, counts }) => [id, counts]))).toEqual({
      todo: [6, 4, 3, 3, 3, 2, 2, 2, 1],
      doing: [0, 2, 3, 2, 2, 2, 1, 0, 0],
      review: [0, 0, 0, 0, 0, 0, 1, 0, 0],
      done: [1, 1, 1, 2, 3, 3, 3, 5, 6],
    });
    // Tasks 6, 2, 1, 4 and 7 took 7, 6, 3, 1 and 1 days.
    expect(cycleTime).toMatchObject({
      count: 5,
      median: 3,
      p85: 7,
      slowest: [
        { id: 'TASK-6', days: 7 },
        { id: 'TASK-2', days: 6 },
        { id: 'TASK-1', days: 3 },
      ],
    });
    // 5 tasks in 9 days, as 1, 1, 2 and 1: mean 0.556, deviation 0.685. One task then takes 0.7, 1.8 or 4.5 days.
    expect(forecast).toEqual({
      remaining: 1,
      tasksPerWeek: 3.9,
      days: 9,
      earliest: '2026-03-11',
      likely: '2026-03-12',
      latest: '2026-03-15',
    });
    expect(notes.history).toBeUndefined();
  },
);

test('the reports say what happened', async () => {
  beIn('UTC');
  const { markdown: standUp } = await project.call('report');
  expect(standUp).toContain('March, day 9 of 10, until 2026-03-11: 4 of 4 tasks and 14 of 14 points done.');
  expect(standUp.match(/## Done since 2026-03-09\n\n(?:- .*\n)+/)[0].match(/- TASK-\d/g)).toEqual([
    '- TASK-2',
    '- TASK-6',
    '- TASK-7',
  ]);
  const { markdown } = await project.call('retroFacts');
  expect(markdown).toContain('- Planned: 14 points');
  expect(markdown).toContain('- Scope change in points: 6 added, 6 removed');
  expect(markdown).toMatch(/## Slowest\n\n- TASK-2 .*\(6 days\)\n- TASK-1 .*\(3 days\)/);
});

test('what is read in steps, across a rewrite of history, equals what is read afresh', async () => {
  const own = await marchProject();
  beIn('UTC');
  const cache = scratchFolder('cache');
  vi.stubEnv('XDG_CACHE_HOME', cache);
  const progress = [];
  const read = () => own.call('insights', {}, { emit: (event) => progress.push(event) });
  const uncommitted = await read();
  expect(progress.splice(0)).not.toEqual([]);
  await read();
  expect(progress).toEqual([]);
  commitAt(own, '2026-03-10T09:00+00:00');
  expect(await read()).toEqual(uncommitted);
  own.git('reset', '--hard', 'HEAD~3');
  own.replace('TASK-3.md', 'sprint:', 'sprint: s');
  rmSync(`${own.folder}/TASK-4.md`);
  commitAt(own, '2026-03-08T09:00+00:00');
  const inSteps = await read();
  expect(inSteps.burndown.days[6]).toMatchObject({ scope: 15, added: 2, removed: 1 });
  rmSync(cache, { recursive: true });
  expect(await read()).toEqual(inSteps);
});

test('a later commit with an earlier date in another time zone still comes later', async () => {
  const own = new Project({ 'TASK-1.md': taskText('stage: todo') });
  own.git('init');
  for (const [stage, time] of [
    ['todo', '03T09:00+13:00'],
    ['doing', '05T09:00+13:00'],
    ['done', '04T15:00-08:00'],
  ]) {
    own.write({ 'TASK-1.md': taskText(`stage: ${stage}`) });
    commitAt(own, `2026-03-${time}`);
  }
  beIn('UTC');
  expect((await own.call('insights')).flow.stages.find(({ id }) => id === 'done').counts).toEqual([
    0, 0, 1, 1, 1, 1, 1, 1,
  ]);
});

test('it says when there is no git, no commit, too little history or a shallow clone', async () => {
  const tooShort = expect.stringContaining('too short');
  const fresh = new Project({ 'TASK-1.md': taskText('stage: todo') });
  expect((await fresh.call('insights')).notes).toMatchObject({
    history: expect.stringContaining('not in a git repository'),
    forecast: tooShort,
    flow: tooShort,
    cycleTime: tooShort,
  });
  fresh.git('init');
  expect((await fresh.call('insights')).notes.history).toContain('No task is committed');
  const shallow = new Project();
  project.git('clone', '--depth=1', `file://${project.root}`, shallow.root);
  beIn('UTC');
  const { notes } = await shallow.call('insights');
  expect([notes.history, notes.burndown]).toEqual([
    expect.stringContaining('shallow, so history starts on 2026-03-09'),
    expect.stringContaining('too short'),
  ]);
  shallow.git('fetch', '--unshallow');
  expect((await shallow.call('insights')).cycleTime.count).toBe(4);
});

test('a board so large that history is read through its index still tells commits from the work tree', async () => {
  const own = new Project(
    Object.fromEntries(Array.from({ length: 1600 }, (_, index) => [`TASK-${index}.md`, taskText('stage: todo')])),
  );
  own.git('init');
  commitAt(own, '2026-03-08T09:00+00:00');
  own.replace('TASK-1.md', 'todo', 'done');
  commitAt(own, '2026-03-09T09:00+00:00');
  own.replace('TASK-2.md', 'todo', 'done');
  beIn('UTC');
  expect((await own.call('insights')).flow.stages.map(({ counts }) => counts)).toEqual([
    [1600, 1599, 1598],
    [0, 1, 2],
  ]);
});
