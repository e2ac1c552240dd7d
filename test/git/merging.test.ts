import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { outline } from '../../ext/model/body';
import { mergeTask } from '../../ext/model/merge/task';
import { readTask } from '../../ext/model/task-read';
import { blankTask, editTask } from '../../ext/model/task-write';
import { type Project, taskText } from '../support/project';
import { cleanEnv, scratchFolder, writeFiles } from '../support/scratch';
import { committedProject, FIRST_TASK, gitSucceeds, statusOf, subjects, team } from '../support/team';

const EDITS = {
  title: { title: 'Add sign-in' },
  stage: { stage: 'review' },
  priority: { priority: 'high' },
  points: { points: 8 },
  assignees: { assignee: ['bo'] },
  labels: { label: ['ui'] },
  dependencies: { dependsOn: ['2'] },
  due: { due: '2027-03-01' },
  description: { description: 'Because.' },
  criterion: { criterion: ['Three'] },
};

test.each([
  ['filled in', FIRST_TASK],
  ['bare', { title: 'Bare' }],
])('stock git merges all 45 pairs of edits to a %s task', async (_, fields) => {
  const project = await committedProject();
  const { path } = await project.call('add', fields);
  const base = project.read(path);
  const after = async (...edits: object[]) => {
    project.write({ [path]: base });
    for (const edit of edits) await project.call('edit', { id: path, ...edit });
    return project.read(path);
  };
  const names = Object.keys(EDITS);
  const pairs = names.flatMap((first, index) => names.slice(index + 1).map((second) => [first, second]));
  const [folder, failed] = [scratchFolder(), []];
  for (const [first, second] of pairs) {
    writeFiles(folder, { base, ours: await after(EDITS[first]), theirs: await after(EDITS[second]) });
    const { status, stdout } = spawnSync('git', ['merge-file', '-p', 'ours', 'base', 'theirs'], {
      cwd: folder,
      env: cleanEnv,
      encoding: 'utf8',
    });
    if (status !== 0 || stdout !== (await after(EDITS[first], EDITS[second]))) failed.push(`${first} + ${second}`);
  }
  expect([pairs.length, failed]).toEqual([45, []]);
});

describe('merging by field', () => {
  const list = (...lines: string[]) =>
    taskText('id: 1', `## Acceptance criteria\n${lines.map((line) => `- ${line}\n`).join('')}`);
  test.each([
    [
      'lists as sets',
      ['labels: [a, b]', 'labels: [a, b, c]', 'labels: [b, d]', 'labels: [b, c, d]'].map((text) => taskText(text)),
    ],
    [
      'neighbouring keys and comments',
      ['a: 1\nb: 1', 'a: 2 # why\nb: 1', 'a: 1\n# note\nb: 2\nc: 3', 'a: 2 # why\n# note\nb: 2\nc: 3'].map((text) =>
        taskText(text),
      ),
    ],
    [
      'two new optional keys',
      ['id: 1', 'id: 1\n\ndue: 2027-03-01', 'id: 1\n\nparent: 2', 'id: 1\n\nparent: 2\n\ndue: 2027-03-01'].map((text) =>
        taskText(text),
      ),
    ],
    [
      'a reorder and a move',
      ['stage: todo\nrank: a0', 'stage: todo\nrank: a5', 'stage: done\nrank: a1', 'stage: done\nrank: a1'].map((text) =>
        taskText(text),
      ),
    ],
    [
      'two ranks',
      ['stage: todo\nrank: a0', 'stage: done\nrank: a5', 'stage: Done\nrank: a1', 'stage: done\nrank: a5'].map((text) =>
        taskText(text),
      ),
    ],
    [
      "another tool's stamps",
      ['updated_date: 1\na: 1', 'updated_date: 2\na: 2', 'updated_date: 3\na: 1', 'updated_date: 3\na: 2'].map((text) =>
        taskText(text),
      ),
    ],
    [
      'two lines of a nested value',
      [
        [1, 1],
        [2, 1],
        [1, 3],
        [2, 3],
      ].map(([a, c]) => taskText(`own:\n  a: ${a}\n  b: 1\n  c: ${c}`)),
    ],
    [
      'neighbouring ticks',
      [list('[ ] a', '[ ] b'), list('[x] a', '[ ] b'), list('[ ] a', '[x] b'), list('[x] a', '[x] b')],
    ],
    ['a tick and a rewording', [list('[ ] a'), list('[x] a'), list('[ ] A!'), list('[x] A!')]],
    ['new criteria', [list('[ ] a'), list('[x] a', '[ ] b'), list('[ ] a', '[ ] c'), list('[x] a', '[ ] b', '[ ] c')]],
    [
      'Windows files',
      [
        list('[ ] a', '[ ] b'),
        `\ufeff${list('[x] a', '[ ] b').replaceAll('\n', '\r\n')}`,
        list('[ ] a', '[x] b'),
        `\ufeff${list('[x] a', '[x] b').replaceAll('\n', '\r\n')}`,
      ],
    ],
  ])('%s', (_, [base, ours, theirs, merged]) => {
    expect(mergeTask(base, ours, theirs)).toEqual({ text: merged, conflicts: [] });
  });

  test.each([
    ['title', ['title: a', 'title: b', 'title: c'].map((text) => taskText(text))],
    [
      'stage',
      ['stage: todo\nrank: a0', 'stage: done\nrank: a1', 'stage: review\nrank: a2'].map((text) => taskText(text)),
    ],
    ['criteria', [list('[ ] a'), list('[ ] b'), list('[ ] c')]],
    ['criteria', [list('[ ] a', '[ ] b'), list('[ ] b'), list('[x] a', '[ ] b')]],
    ['description', ['Old\n', 'Ours\n', 'Theirs\n'].map((text) => taskText('id: 1', text))],
  ])('a true conflict in %s stays one, and either side can be picked whole', (field, [base, ours, theirs]) => {
    expect(mergeTask(base, ours, theirs)).toMatchObject({
      text: expect.stringContaining('<<<<<<< '),
      conflicts: [{ field }],
    });
    expect([
      mergeTask(base, ours, theirs, () => 'ours').text,
      mergeTask(base, ours, theirs, () => 'theirs').text,
    ]).toEqual([ours, theirs]);
  });

  test('random edit histories lose no edit', async () => {
    const scalars = ['title', 'stage', 'points', 'sprint', 'parent'];
    const step = fc.oneof(
      fc.record({ set: fc.constantFrom(...scalars), value: fc.constantFrom('1', '2', '3') }),
      fc.record({ toggleLabel: fc.constantFrom('a', 'b', 'c', 'd') }),
      fc.record({ tick: fc.constantFrom('one', 'two', 'three') }),
      fc.record({ criterion: fc.constantFrom('x', 'y', 'z') }),
      fc.record({ description: fc.constantFrom('P.', 'Q.') }),
    );
    const stateOf = (text: string) => ({
      ...readTask('a.md', text),
      boxes: outline(text, 0).criteria,
      description: /^[PQ]\.$/m.exec(text)?.[0],
    });
    const apply = (text: string, { set, value, toggleLabel, tick, criterion, description }) => {
      const { labels = [], boxes } = stateOf(text);
      return editTask(text, {
        set: set && { [set]: value },
        lists: toggleLabel && {
          labels: {
            map: (item) => (item === toggleLabel ? undefined : item),
            add: labels.includes(toggleLabel) ? [] : [toggleLabel],
          },
        },
        criteria: {
          check: tick && [tick],
          add: criterion && !boxes.some((box) => box.text === criterion) ? [{ text: criterion, done: false }] : [],
        },
        description,
      });
    };
    const start = editTask(blankTask(), {
      set: { title: 'T' },
      criteria: { add: ['one', 'two', 'three'].map((text) => ({ text, done: false })) },
    });
    const history = fc.array(step, { maxLength: 6 });
    await fc.assert(
      fc.property(history, history, history, (shared, ourSteps, theirSteps) => {
        const base = shared.reduce(apply, start);
        const texts = [base, ourSteps.reduce(apply, base), theirSteps.reduce(apply, base)];
        const [before, ours, theirs] = texts.map(stateOf);
        const clashes = [...scalars, 'description'].filter(
          (field) => new Set([before[field], ours[field], theirs[field]]).size === 3,
        );
        expect(
          mergeTask(...texts)
            .conflicts.map(({ field }) => field)
            .sort(),
        ).toEqual(clashes.sort());

        const merged = stateOf(mergeTask(...texts, () => 'theirs').text);
        const expected = (read) => (read(theirs) === read(before) ? read(ours) : read(theirs));
        for (const field of [...scalars, 'description']) expect(merged[field]).toBe(expected((state) => state[field]));
        for (const label of 'abcd')
          expect(merged.labels?.includes(label) ?? false).toBe(
            expected((state) => state.labels?.includes(label) ?? false),
          );
        for (const name of ['one', 'two', 'three', 'x', 'y', 'z']) {
          const boxesOf = (state) =>
            state.boxes
              .filter((box) => box.text === name)
              .map((box) => box.done)
              .join();
          expect(boxesOf(merged)).toBe(expected(boxesOf));
        }
      }),
    );
  });
});

/** Ana pushes her edits; Bo commits his and has yet to pull. */
async function diverge(anaWorks: (project: Project) => unknown, boWorks: (project: Project) => unknown) {
  const { ana, bo } = await team();
  await anaWorks(ana);
  ana.commitAll('Ana').git('push');
  await boWorks(bo);
  if (statusOf(bo)) bo.commitAll('Bo');
  return bo;
}
const editing = (fields: object) => (project: Project) => project.call('edit', { id: '1', ...fields });
const pull = (project: Project, how = '--no-rebase') => gitSucceeds(project, 'pull', how);

describe('with real git', () => {
  const fitting = [
    editing({ label: ['a'], check: [1], due: '2027-03-01' }),
    editing({ label: ['b'], check: [2], parent: '2' }),
  ] as const;
  const BOTH = {
    labels: ['auth', 'b', 'a'],
    criteriaProgress: { done: 2 },
    due: '2027-03-01',
    parent: 'TASK-2',
    problems: [],
  };

  test('the driver is installed only on request, and then merges what stock git cannot', async () => {
    const bo = await diverge(...fitting);
    expect(gitSucceeds(bo, 'config', 'merge.agent-board.driver')).toBe(false);
    bo.json('init', '--merge-driver');
    expect([statusOf(bo), pull(bo)]).toEqual(['', true]);
    expect(await bo.call('show', { id: '1' })).toMatchObject(BOTH);
  });

  test('a driver whose program is gone leaves markers, not just our side', async () => {
    const bo = await diverge(...fitting);
    bo.json('init', '--merge-driver');
    rmSync(join(bo.root, '.git/agent-board/program'), { recursive: true });
    expect([pull(bo), bo.read('TASK-1.md')]).toEqual([false, expect.stringMatching(/<<<<<<<.*auth, b.*auth, a/s)]);
  });

  test.each(['merge', 'diff3'])(
    'resolve repairs and stages a conflict in the %s style, and keeps a hand edit',
    async (style) => {
      const bo = await diverge(...fitting);
      bo.git('config', 'merge.conflictStyle', style);
      expect(pull(bo)).toBe(false);
      await expect(bo.call('commit')).rejects.toThrow('merge is in progress');
      bo.replace('TASK-1.md', 'Why.', 'Typed meanwhile.');
      expect(bo.json('resolve')).toMatchObject({ resolved: ['TASK-1.md'], conflicts: [] });
      expect([statusOf(bo), await bo.call('show', { id: '1' })]).toMatchObject([
        'M  .tasks/TASK-1.md',
        { ...BOTH, description: 'Typed meanwhile.' },
      ]);
    },
  );

  test.each([false, true])('a true conflict waits for a pick, field by field (driver: %s)', async (hasDriver) => {
    const bo = await diverge(
      editing({ title: 'Hers', stage: 'done', label: ['a'] }),
      editing({ title: 'His', stage: 'review', label: ['b'] }),
    );
    if (hasDriver) bo.json('init', '--merge-driver');
    expect(pull(bo)).toBe(false);
    expect(await bo.call('conflicts')).toMatchObject({
      names: { ours: 'main', theirs: 'origin/main' },
      conflicts: [{ id: 'TASK-1', fields: [{ field: 'title', ours: 'title: His\n' }, { field: 'stage' }] }],
    });
    expect([bo.cli(['resolve']).status, bo.cli(['resolve', '1', '--ours', 'title']).status, statusOf(bo)]).toEqual([
      1,
      1,
      'UU .tasks/TASK-1.md',
    ]);
    bo.json('resolve', '1', '--theirs', 'stage');
    expect(await bo.call('show', { id: '1' })).toMatchObject({
      title: 'His',
      stage: 'done',
      labels: ['auth', 'b', 'a'],
    });
  });

  test('an edit follows an archived task, and a deleted one asks', async () => {
    const bo = await diverge(
      async (ana) => {
        await ana.call('archive', { id: '1' });
        ana.git('rm', '.tasks/TASK-2.md');
      },
      (project) => project.call('edit', { id: ['1', '2'], points: 8 }),
    );
    pull(bo);
    expect((await bo.call('resolve')).conflicts).toMatchObject([
      { id: 'TASK-2', fields: [{ field: 'file', theirs: '' }] },
    ]);
    await bo.call('resolve', { ours: ['file'] });
    expect((await bo.call('list', { all: true })).map(({ path, points }) => [path, points])).toEqual([
      ['archive/TASK-1.md', 8],
      ['TASK-2.md', 8],
      ['TASK-3.md', null],
    ]);
  });
});

describe('two clones add the same id', () => {
  /** TASK-4 with a log, then in later commits an edit of it, a TASK-5 that needs it, and references from old tasks. */
  const adding = (name: string, old: string) => async (project: Project) => {
    await project.call('add', { title: `${name} base` });
    project.write({ 'sessions/TASK-4/run.md': `${name} worked on TASK-4\n` });
    project.commitAll(`${name} 1`);
    await project.call('edit', { id: '4', label: [name], description: '[log](sessions/TASK-4/run.md)' });
    await project.call('edit', { id: old, parent: '4', description: `${name} says see TASK-4.` });
    project.commitAll(`${name} 2`);
    await project.call('add', { title: `${name} dependant`, dependsOn: ['4'] });
    await project.call('edit', { id: '1', dependsOn: ['4'] });
  };

  test.each([
    ['--no-rebase', false],
    ['--no-rebase', true],
    ['--rebase', false],
    ['--rebase', true],
  ])('pull %s keeps both, and each reference means what it did (driver: %s)', async (how, hasDriver) => {
    const bo = await diverge(adding('ana', '2'), adding('bo', '3'));
    if (hasDriver) bo.json('init', '--merge-driver');
    let isDone = pull(bo, how);
    expect((await bo.call('conflicts')).conflicts).toContainEqual(
      expect.objectContaining({ id: 'TASK-4', isTwoTasks: true }),
    );
    for (let stop = 0; stop < 4 && !isDone; stop++) {
      bo.json('resolve', '--ours', 'file');
      expect(statusOf(bo)).not.toMatch(/^(.[^ ]|U.)/m);
      isDone = how === '--rebase' ? gitSucceeds(bo, 'rebase', '--continue') : gitSucceeds(bo, 'commit', '--no-edit');
    }

    const tasks = Object.fromEntries((await bo.call('list')).map((task) => [task.title, task]));
    const own = tasks['bo base'].id;
    expect([isDone, Object.keys(tasks).length, (await bo.call('check')).problems]).toEqual([true, 7, []]);
    expect(tasks).toMatchObject({
      'ana base': { id: 'TASK-4', labels: ['ana'] },
      'ana dependant': { id: 'TASK-5', dependsOn: ['TASK-4'] },
      'bo base': { path: `${own}.md`, labels: ['bo'] },
      'bo dependant': { dependsOn: [own] },
      Export: { parent: 'TASK-4' },
      Search: { parent: own },
    });
    expect(tasks['Add login'].dependsOn.toSorted()).toEqual(['TASK-4', own]);
    expect(bo.read('TASK-2.md') + bo.read('TASK-3.md') + bo.read(`${own}.md`)).toMatch(
      new RegExp(`ana says see TASK-4\\..*bo says see ${own}\\..*sessions/${own}/`, 's'),
    );
    expect([bo.read('sessions/TASK-4/run.md'), bo.read(`sessions/${own}/run.md`)]).toEqual([
      'ana worked on TASK-4\n',
      `bo worked on ${own}\n`,
    ]);
    if (how === '--rebase')
      expect([subjects(bo, 'origin/main..'), bo.git('log', '--format=%an', 'origin/main..')]).toEqual([
        ['Bo', 'bo 2', 'bo 1'],
        'Bo\nBo\nBo',
      ]);
  });

  test('a reference beside a conflict follows its task, whichever side is picked', async () => {
    const working = (title: string, fields: object) => async (project: Project) => {
      await project.call('add', { title });
      await project.call('edit', { id: '1', title, ...fields });
    };
    const bo = await diverge(working('Hers', {}), working('His', { dependsOn: ['4'], description: 'See TASK-4.' }));
    pull(bo);
    expect((await bo.call('resolve')).conflicts).toMatchObject([{ fields: [{ field: 'title' }] }]);
    await bo.call('resolve', { theirs: ['all'] });
    expect(await bo.call('show', { id: '1' })).toMatchObject({ dependsOn: ['TASK-5'], description: 'See TASK-5.' });
  });

  test('the upstream task keeps its id when it is on our side of the merge', async () => {
    const bo = await diverge(
      (ana) => ana.call('add', { title: 'Upstream' }),
      async (project) => {
        project.git('switch', '-c', 'feature');
        await project.call('add', { title: 'Local' });
      },
    );
    bo.git('switch', 'main');
    pull(bo);
    gitSucceeds(bo, 'merge', 'feature');
    bo.replace('TASK-4.md', 'title: Local', 'title: Local\nnote: typed meanwhile');
    expect((await bo.call('resolve')).renumbered).toMatchObject([{ from: 'TASK-4', to: 'TASK-5', title: 'Local' }]);
    expect([bo.read('TASK-5.md'), bo.read('TASK-4.md')]).toEqual([
      expect.stringContaining('typed meanwhile'),
      `${bo.git('show', 'main:.tasks/TASK-4.md')}\n`,
    ]);
  });

  test.each([
    ['merge', 'task/TASK-5-local', true],
    ['rebase', 'task/TASK-4-local', false],
  ])("a renumbered task's branch follows it, or is named, in a %s", async (how, branch, isDone) => {
    const bo = await diverge(
      (ana) => ana.call('add', { title: 'Upstream' }),
      async (project) => {
        await project.call('add', { title: 'Local' });
        await project.call('start', { id: '4' });
        project.write({ '../app.txt': 'two\n' });
      },
    );
    bo.git('fetch');
    bo.git('branch', 'task/TASK-4-upstream', 'origin/main');
    gitSucceeds(bo, how, 'origin/main');
    const [{ branches }] = (await bo.call('resolve')).renumbered;
    expect(branches).toEqual([{ from: 'task/TASK-4-local', to: 'task/TASK-5-local', isDone }]);
    expect(bo.git('for-each-ref', '--format=%(refname:short)', 'refs/heads/task').split('\n').sort()).toEqual(
      [branch, 'task/TASK-4-upstream'].sort(),
    );
  });

  test.each(['--no-rebase', '--rebase'])(
    'files with other names pass pull %s without a stop, and resolve still parts them',
    async (how) => {
      const write = (name: string) => (project: Project) =>
        project.write({ [`task-4 - ${name}.md`]: taskText(`id: TASK-4\ntitle: ${name}`) });
      const bo = await diverge(write('hers'), write('his'));
      expect(pull(bo, how)).toBe(true);
      expect((await bo.call('resolve')).renumbered).toMatchObject([{ to: 'TASK-5', path: 'task-5 - his.md' }]);
      expect([(await bo.call('check')).problems, (await bo.call('resolve')).renumbered]).toEqual([[], []]);
    },
  );
});
