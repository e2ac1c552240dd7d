import { chmodSync } from 'node:fs';
import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { jsonInAnswer } from '../../ext/model/planning/answer';
import { criticalPath } from '../../ext/model/planning/dependencies';
import { layOut } from '../../ext/model/planning/layout';
import { ScriptedModel } from '../support/model';
import { filesOf, LOGIN_PLAN } from '../support/planning';
import { Project, taskText } from '../support/project';
import { committedProject, statusOf, subjects, team } from '../support/team';

const PLAN = JSON.stringify(LOGIN_PLAN, undefined, 1);
let model: ScriptedModel;

beforeAll(async () => {
  model = await ScriptedModel.start();
  Object.assign(process.env, model.env);
});
afterAll(() => model.stop());

const ask = (project: Project, type: string, fields: object) =>
  project.call(type, { backend: 'lm-studio', ...fields }, { ask: async () => ({ decision: 'once' }) });
const links = ({ tasks }) => tasks.map(({ id, dependsOn }) => [id, ...dependsOn].join(' '));

test('autoPlan sees the stack, a spec and related tasks, writes nothing, and leaves out what exists', async () => {
  const fillers = Array.from({ length: 60 }, (_, index) => [
    `TASK-${index + 1}.md`,
    taskText(`title: Invoice ${index}`),
  ]);
  const project = new Project({
    ...Object.fromEntries(fillers),
    'TASK-61.md': taskText('title: Store password hashes\nstage: done'),
    '../package.json': '{"dependencies": {"express": "5"}}',
    '../docs/login.md': 'Sessions last an hour.',
  });
  project.cli(['trust', 'lm-studio']);
  const before = filesOf(project);
  model.script(PLAN, PLAN);
  const proposal = await ask(project, 'autoPlan', { requirement: 'Sign in with passwords', spec: 'docs/login.md' });
  for (const text of [/express/i, 'Sessions last an hour.', 'TASK-61: Store password hashes (done)'])
    expect(model.requests[0].last).toMatch(text);
  expect(links(proposal)).toEqual(['new-2 TASK-61', 'new-3 new-2', 'new-4 new-2']);
  expect(proposal.notes).toEqual(['Left out "Store password hashes", which is TASK-61 already.']);
  const { stdout } = await project.cliAsync(['call', '{"type": "autoPlan", "requirement": "Sign in"}'], model.env);
  expect(JSON.parse(stdout)).toEqual(proposal);
  expect(filesOf(project)).toEqual(before);

  const accepted = await project.call('acceptPlan', {
    proposal: { ...proposal, tasks: proposal.tasks.toSpliced(1, 1) },
  });
  expect([accepted.id, ...links(accepted)]).toEqual(['user-login', 'TASK-62 TASK-61', 'TASK-63 TASK-62']);
  expect(await project.call('show', { id: '62' })).toMatchObject({
    points: 5,
    priority: 'high',
    description: 'POST /login.',
    criteria: { length: 2 },
  });
  await project.call('undo');
  expect(filesOf(project)).toEqual(before);
  project.write({ '../.env': 'KEY=1' });
  await expect(project.call('autoPlan', { spec: '.env' }, { isCommandLine: false })).rejects.toThrow(
    'may hold secrets',
  );
});

test.each([
  ['prose and a fence', `Sure! Use {braces} [like this]:\n\`\`\`json\n${PLAN}\n\`\`\`\nSay if you want more {`],
  ['thinking', `<think>Maybe {"tasks": [{"title": "no"</think>${PLAN}`],
  ['an example first', `The shape is {"tasks": [{"title": "…"}]}. Mine: ${PLAN}`],
  [
    'JavaScript',
    PLAN.replace(/"(\w+)":/g, '$1:')
      .replaceAll('"', "'")
      .replace(/\]\n\}$/, '], // all\n}'),
  ],
  [
    'other keys',
    PLAN.replaceAll('storyPoints', 'story_points').replaceAll('dependsOn', 'dependencies').replaceAll('"high"', '"P1"'),
  ],
  ['numbers for ids', PLAN.replace(/"new-(\d)"/g, '$1')],
  ['places for ids', PLAN.replace(/"id": "new-\d",/g, '').replace(/"new-(\d)"/g, (_, place) => String(place - 1))],
  [
    'titles for ids',
    PLAN.replace(/"id": "new-\d",/g, '').replace(/new-(\d)/g, (_, place) => LOGIN_PLAN.tasks[place - 1].title),
  ],
  ['a wrapper', `{"plan": ${PLAN}}`],
])('an answer with %s needs no second try', async (_, answer) => {
  model.script(answer);
  expect(await ask(new Project({}), 'autoPlan', { requirement: 'Login' })).toMatchObject(LOGIN_PLAN);
});

test('a faulty answer is sent back with its fault, twice at most', async () => {
  const project = new Project({});
  model.script(PLAN.slice(0, -200), PLAN.replace('"dependsOn": []', '"dependsOn": ["new-3"]'), PLAN);
  expect(await ask(project, 'autoPlan', { requirement: 'Login' })).toMatchObject(LOGIN_PLAN);
  expect(model.requests.slice(1).map(({ last }) => last)).toEqual([
    expect.stringContaining('breaks off'),
    expect.stringContaining('cycle'),
  ]);
  model.script('No.', PLAN.replace('"storyPoints": 3', '"storyPoints": -3'), '{"tasks": []}', PLAN);
  await expect(ask(project, 'autoPlan', { requirement: 'Login' })).rejects.toThrow('no usable plan in 3 tries');
  await expect(ask(project, 'autoPlan', { requirement: 'word '.repeat(30_000) })).rejects.toThrow('no room');
  expect(model.requests).toHaveLength(3);
});

test('JSON is found in any prose', async () => {
  const prose = fc.string().filter((text) => !/["'{[]/.test(text));
  await fc.assert(
    fc.property(prose, fc.string({ unit: 'grapheme' }), fc.string(), (before, title, after) => {
      const value = { tasks: [{ title }] };
      expect(jsonInAnswer(before + JSON.stringify(value) + after)).toEqual(value);
    }),
  );
});

test.each([
  [{ storyPoints: -1 }, /Task 4: points/],
  [{ title: '' }, /Task 4: it has no title/],
  [{ dependsOn: ['TASK-99'] }, /neither in the proposal nor on the board/],
  [{ dependsOn: ['new-4'] }, /cycle/],
  [{ id: 'new-1' }, /Two tasks have the id/],
  [{ description: '```\nnever closed' }, /never closes/],
])('one bad task (%j) keeps the whole proposal out', async (fault, message) => {
  const project = new Project({});
  const tasks = LOGIN_PLAN.tasks.with(3, { ...LOGIN_PLAN.tasks[3], ...fault });
  await expect(project.call('acceptPlan', { proposal: { ...LOGIN_PLAN, tasks } })).rejects.toThrow(message);
  expect(Object.keys(filesOf(project))).toEqual(['board.yaml']);
});

test('the command line proposes, accepts an edited file, and splits', async () => {
  const project = new Project({});
  model.script(
    PLAN,
    PLAN.replaceAll('"title": "', '"title": "Part: ').replace('"dependsOn": []', '"dependsOn": ["TASK-3"]'),
  );
  const { stdout } = await project.cliAsync(
    ['plan', 'auto', 'Sign', 'in', '--backend', 'lm-studio', '--json'],
    model.env,
  );
  expect(project.json('list')).toEqual([]);
  const { system, prompt } = project.json('plan', 'auto', 'Sign in', '--dry-run');
  expect([system, prompt]).toEqual([model.requests[0].system, model.requests[0].last]);
  project.write({ '../p.json': `\ufeff${stdout.replace('Document the login', 'Write it up')}` });
  expect(project.cli(['plan', 'accept', 'p.json']).stdout).toContain('Write it up');
  expect(project.cli(['plan', 'show']).stdout).toContain('Critical path: TASK-1 → TASK-2 → TASK-3');

  await project.call('createSprint', { tasks: ['2'] });
  const split = ['plan', 'split', '2', '--accept', '--json'];
  expect((await project.cliAsync(split, model.env)).stderr).toContain('would make a cycle');
  model.script('{"tasks": [{"title": "Route", "points": 2}, {"title": "Token", "points": 3, "dependsOn": [1]}]}');
  expect((await project.cliAsync(['plan', 'split', '2'], model.env)).stdout).toContain('3 points; after new-1');
  const parts = project.json('plan', 'accept');
  expect(project.cli(['plan', 'accept']).stderr).toContain('No proposal is waiting');
  expect(model.requests[0].last).toContain('Rejects a wrong password');
  expect(links(parts)).toEqual(['TASK-5 TASK-1', 'TASK-6 TASK-5']);
  expect(parts.tasks[1]).toMatchObject({ parent: 'TASK-2', plan: 'user-login', sprint: 'sprint-1', priority: 'high' });
  expect((await project.call('getSprint')).progress.points.total).toBe(5);
});

test('accepting on a branch commits the proposal alone, ready for a pull request', async () => {
  const { ana } = await team();
  ana.write({ '../app.txt': 'staged\n' });
  ana.git('add', '-A');
  await ana.call('edit', { id: '1', points: 8 });
  expect(await ana.call('acceptPlanOnBranch', { proposal: LOGIN_PLAN })).toMatchObject({
    id: 'user-login',
    branch: 'plan/user-login',
  });
  expect(subjects(ana, 'main..')).toEqual(['Plan: User login']);
  expect(statusOf(ana)).toBe(' M .tasks/TASK-1.md\nM  app.txt');
  const { changes } = await ana.call('diff', { base: 'main', head: 'HEAD' });
  expect(changes.map(({ id }) => id)).toEqual(['user-login', 'TASK-4', 'TASK-5', 'TASK-6', 'TASK-7']);
  await ana.call('publishPlan');
  expect(ana.git('rev-parse', 'origin/plan/user-login')).toBe(ana.git('rev-parse', 'HEAD'));
});

test('a hook that refuses the commit leaves no branch and no file', async () => {
  const project = await committedProject();
  project.write({ '../.git/hooks/pre-commit': '#!/bin/sh\necho Not today >&2\nexit 1\n' });
  chmodSync(`${project.root}/.git/hooks/pre-commit`, 0o755);
  await expect(project.call('acceptPlanOnBranch', { proposal: LOGIN_PLAN })).rejects.toThrow('Not today');
  expect([statusOf(project), project.git('branch')]).toEqual(['', '* main']);
});

test('in any graph every task has a place of its own, and the critical path is the longest chain', async () => {
  const graph = fc.array(fc.tuple(fc.uniqueArray(fc.nat(11), { maxLength: 3 }), fc.nat(8)), { maxLength: 12 });
  await fc.assert(
    fc.property(graph, fc.boolean(), (rows, allowsCycles) => {
      const tasks = rows.map(([needs, points], index) => ({
        id: `${index}`,
        points,
        dependsOn: needs.filter((other) => allowsCycles || other < index).map(String),
      }));
      const { places, edges } = layOut(tasks);
      expect(new Set([...places.values()].map(({ column, row }) => `${column} ${row}`)).size).toBe(tasks.length);
      for (const [from, to] of edges) expect(places.get(from).column).toBeLessThan(places.get(to).column);
      const points = criticalPath(tasks).reduce((sum, task) => sum + task.points, 0);
      if (allowsCycles) return;
      const longest = (task) => task.points + Math.max(0, ...task.dependsOn.map((id) => longest(tasks[id])));
      expect(points).toBe(Math.max(0, ...tasks.filter(({ dependsOn }) => dependsOn.length > 0).map(longest)));
    }),
  );
});
