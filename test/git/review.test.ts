import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json';
import { findTool } from '../../scripts/tools.mjs';
import { lacks } from '../support/browser';
import { Project, taskText } from '../support/project';
import { cleanEnv, scratchFolder, writeFiles } from '../support/scratch';
import { committedProject, statusOf, team } from '../support/team';

async function onBranch(settings = '') {
  const project = await committedProject(settings);
  project.git('switch', '-c', 'plan');
  return project;
}

describe('diff', () => {
  test('compares plans from the merge base, in the work tree or at a commit', async () => {
    const project = await committedProject();
    project.git('branch', 'plan');
    await project.call('edit', { id: '2', title: 'Only on main' });
    project.commitAll().git('switch', 'plan');
    await project.call('edit', { id: '1', stage: 'review', points: 5, check: [1], dependsOn: ['2'] });
    await project.call('add', { title: 'New', points: 2 });
    await project.call('move', { id: '3', stage: 'todo', before: '2' });
    project.replace('TASK-1.md', 'sprint:', 'sprint:\nrisk: high');
    project.replace('TASK-2.md', 'stage: todo', "status: 'To Do'");

    const expected = {
      changes: [
        {
          id: 'TASK-1',
          title: 'Add login',
          kind: 'changed',
          fields: {
            stage: { from: 'todo', to: 'review' },
            points: { from: 3, to: 5 },
            dependsOn: { from: [], to: ['TASK-2'] },
            criteria: { to: [{ text: 'One', done: true }, { done: false }] },
          },
        },
        { id: 'TASK-4', kind: 'added', fields: { points: { from: null, to: 2 } } },
      ],
      reordered: ['TASK-3'],
      points: 4,
      warnings: [],
    };
    expect(project.json('diff')).toMatchObject(expected);
    expect(project.json('diff', 'main', 'HEAD').changes).toEqual([]);
    project.commitAll().git('switch', 'main');
    for (const args of [['main', 'plan'], ['main...plan']])
      expect(project.json('diff', ...args)).toMatchObject(expected);
    expect(project.cli(['diff', 'main', 'plan']).stdout).toBe(
      '~ TASK-1 Add login: todo → review; points 3 → 5; depends on +TASK-2; ticked criterion "One"; risk none → high\n+ TASK-4 New: todo; 2 points\nReordered TASK-3.\n1 added, 1 changed. Total points +4.\n',
    );
    expect(project.cli(['diff', 'nowhere'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('does not know that branch'),
    });
  });

  test('warns of what a reviewer would miss, whichever branch is checked out', async () => {
    const project = await committedProject('board:\n  stages: [todo, { id: doing, limit: 1 }, done]\n');
    for (const fields of [{ dependsOn: ['2'] }, { dependsOn: ['3'], stage: 'doing' }])
      await project.call('add', { title: 'Old', ...fields });
    project.commitAll().git('switch', '-c', 'plan');
    project.replace('TASK-2.md', 'dependsOn: []', 'dependsOn: [4]');
    rmSync(join(project.folder, 'TASK-3.md'));
    await project.call('edit', { id: '1', stage: 'done', removeCriterion: ['Two'] });
    await project.call('move', { id: '2', stage: 'doing' });
    const warnings = [
      'New dependency cycle: TASK-2 → TASK-4 → TASK-2.',
      'TASK-5 depends on TASK-3, which was removed.',
      'The stage doing is over its limit: 2 tasks for a limit of 1.',
      'TASK-1 is done with open criteria: 1 of 1.',
      'TASK-1 is completed with weakened criteria. Removed or reworded: "Two".',
    ];
    expect((await project.call('diff')).warnings).toEqual(warnings);
    project.commitAll().git('switch', 'main');
    project.write({ 'TASK-9.md': taskText('stage: doing') });
    expect((await project.call('diff', { base: 'main', head: 'plan' })).warnings).toEqual(warnings);
  });

  test('finds a new cycle that runs through tasks which did not change', async () => {
    const project = await committedProject();
    await project.call('edit', { id: '3', dependsOn: ['2'] });
    await project.call('edit', { id: '2', dependsOn: ['1'] });
    project.commitAll().git('switch', '-c', 'plan');
    project.replace('TASK-1.md', 'dependsOn: []', 'dependsOn: [TASK-3]');
    const warnings = ['New dependency cycle: TASK-1 → TASK-3 → TASK-2 → TASK-1.'];
    expect((await project.call('diff')).warnings).toEqual(warnings);
    project.commitAll();
    for (const id of ['2', '3']) {
      await project.call('setDependencies', { taskId: id, dependsOn: [] });
      expect((await project.call('diff', { base: 'main', head: 'plan' })).warnings).toEqual(warnings);
    }
  });

  test('a plan of 12 tasks reads in about 20 lines, and its titles stay text', async () => {
    const project = await onBranch();
    const titles = [
      'a | b \\| c',
      '<img src=x> & <!--',
      '@ana @org/team #12 GH-3',
      '[x](http://a.example) www.a.example',
      '`a` *b* _c_ ~d~ $e$ :tada:',
      '"]; click t0 "x" ```',
    ];
    for (let index = 0; index < 12; index++)
      await project.call('add', { title: titles[index] ?? 'Plain', points: 2, dependsOn: [`${index + 3}`] });
    const { markdown } = await project.call('diff', { markdown: true });
    expect(markdown.split('\n').length).toBeLessThanOrEqual(22);
    expect(markdown.split('```mermaid')[0]).not.toMatch(/@\w|#12|GH-3|:tada/);

    const [, , table, graph, ...rest] = fromMarkdown(markdown, {
      extensions: [gfm()],
      mdastExtensions: [gfmFromMarkdown()],
    }).children;
    const cells = table.children
      .slice(1, 7)
      .map((row) =>
        row.children[1].children
          .map(({ type, value }) => (type === 'text' ? value.replaceAll('\u200b', '') : type))
          .join(),
      );
    expect([cells, graph.lang, graph.value.match(/-->/g).length, rest]).toEqual([titles, 'mermaid', 12, []]);
    expect(graph.value.replace(/t\d+(\["[^"]*"\])?/g, 'N')).toMatch(/^graph LR(; N --> N)+$/);
  });

  test("a huge plan fits GitHub's limit and says what it leaves out", async () => {
    const project = await onBranch();
    project.write(
      Object.fromEntries(
        Array.from({ length: 1500 }, (_, index) => [
          `TASK-${index + 4}.md`,
          taskText(`title: ${'긴|'.repeat(80)}\ndependsOn: [${index + 9000}, ${index + 3}]`),
        ]),
      ),
    );
    const { markdown } = await project.call('diff', { markdown: true });
    expect([Buffer.byteLength(markdown) < 65_536, markdown]).toEqual([true, expect.stringMatching(/And \d+ more\./)]);
  });
});

test('log gives field changes across renames and the archive, and not those of a look-alike', async () => {
  const { ana, bo } = await team();
  await ana.call('add', { title: 'Searches' });
  ana.commitAll().git('push');
  bo.git('pull');
  await bo.call('edit', { id: '4', stage: 'review', points: 2 });
  bo.commitAll().git('mv', '.tasks/TASK-4.md', '.tasks/TASK-4-searches.md');
  await bo.commitAll().call('edit', { id: '4', title: 'Find' });
  await bo.commitAll().call('archive', { id: '4' });
  expect(await bo.call('log', { id: '4' })).toHaveLength(3);
  expect(bo.commitAll().json('log', '4')).toMatchObject([
    { author: 'Bo', changes: [{ fields: { archived: { from: false, to: true } } }] },
    { changes: [{ fields: { title: { from: 'Searches', to: 'Find' } } }] },
    {
      date: expect.stringMatching(/^\d{4}-/),
      changes: [{ fields: { stage: { from: 'todo', to: 'review' }, points: { from: null, to: 2 } } }],
    },
    { author: 'Ana', changes: [{ id: 'TASK-4', kind: 'added' }] },
  ]);
  bo.git('rm', '.tasks/TASK-2.md');
  expect(bo.commitAll().cli(['log', '2']).stdout).toMatch(/Bo\n {2}- TASK-2 Export.*Ana\n {2}\+ TASK-2/s);
  expect(await bo.call('log', { limit: 2 })).toHaveLength(2);
  await expect(bo.call('log', { id: '77' })).rejects.toThrow('no task 77');
});

describe('the GitHub workflow', () => {
  const WORKFLOW = '../.github/workflows/agent-board.yml';

  test.skipIf(lacks('actionlint'))('passes actionlint', async () => {
    const project = await committedProject();
    project.json('init', '--github');
    expect(spawnSync(findTool('actionlint'), [], { cwd: project.root, env: cleanEnv, encoding: 'utf8' })).toMatchObject(
      { status: 0, stdout: '' },
    );
  });

  test('its steps annotate problems, and keep one comment on what the merge would change', async () => {
    const { ana, bo, remote } = await team();
    ana.write({ '../package.json': '{ "type": "module" }', '../.gitignore': 'lib/\n' });
    ana.json('init', '--github');
    await ana.call('edit', { id: '2', points: 8 });
    ana.commitAll().git('push');
    bo.write({ 'a, b.md': taskText('title: New\nlabels: [') });
    bo.commitAll().git('push', 'origin', 'HEAD:topic');
    ana.git('fetch');
    ana.git('merge', '--no-ff', 'origin/topic');
    ana.git('push', 'origin', 'HEAD:trial');
    const { on, jobs } = load(ana.read(WORKFLOW));
    const [checkout, node, compare, comment, check] = jobs.check.steps;
    expect(`>=${node.with['node-version']}`).toBe(manifest.engines.node);
    const runner = new Project(undefined, scratchFolder());
    runner.git('clone', '--branch=trial', `--depth=${checkout.with['fetch-depth']}`, `file://${remote}`, '.');

    const temp = scratchFolder();
    writeFiles(temp, {
      gh: `#!/bin/sh\ncase "$*" in *--paginate*) echo "$FOUND";; *) echo "$*" > "${temp}/sent";; esac\n`,
    });
    chmodSync(join(temp, 'gh'), 0o755);
    const variables = {
      ...cleanEnv,
      ...jobs.check.env,
      PATH: `${temp}:${cleanEnv.PATH}`,
      RUNNER_TEMP: temp,
      GITHUB_STEP_SUMMARY: join(temp, 'summary'),
      NUMBER: '7',
      GITHUB_REPOSITORY: 'team/shop',
    };
    const run = (step, more = {}) =>
      spawnSync('sh', ['-ec', step.run], { cwd: runner.root, env: { ...variables, ...more }, encoding: 'utf8' });
    const read = (name: string) => readFileSync(join(temp, name), 'utf8');

    expect([run(compare).status, read('summary')]).toEqual([0, read('plan.md')]);
    expect(read('plan.md')).toMatch(/^<!-- agent-board plan -->.*1 added\./s);
    expect([run(comment).status, read('sent')]).toEqual([0, expect.stringContaining('issues/7/comments --field')]);
    expect([run(comment, { FOUND: '41\n42' }).status, read('sent'), statusOf(runner)]).toEqual([
      0,
      expect.stringContaining('PATCH repos/team/shop/issues/comments/41 '),
      '',
    ]);
    expect(run(check)).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^::error file=.tasks\/a%2C b.md,line=3,title=invalid-yaml::Broken YAML/),
    });
    // The pull request's own files run, so no event may give a fork more than a token that reads.
    expect(Object.keys(on)).toEqual(['pull_request']);
  });
});
