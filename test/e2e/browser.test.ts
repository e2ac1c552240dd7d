import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { get } from 'node:http';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { makeBoard } from '../bench/make-board';
import { ADDRESS, card, idsIn, lacks, launchBrowser, printed, seriousFindings, stage } from '../support/browser';
import { Project, taskText } from '../support/project';
import { sampleProject } from '../support/sample';
import { gitSucceeds, team } from '../support/team';

async function serve(project: Project) {
  const server = project.spawn(['serve', '--no-open']);
  onTestFinished(() => void server.kill());
  return printed(server, ADDRESS);
}

test('the server wants its token, its own Host and its own Origin', async () => {
  const address = await serve(new Project({}));
  const { origin } = new URL(address);
  const status = async (url: string, headers = {}) =>
    (await once(get(url, { headers }), 'response'))[0].resume().statusCode;
  expect(await status(address)).toBe(200);
  expect([await status(origin), await status(`${origin}/?token=wrong`), await status(`${origin}/main.js`)]).toEqual([
    403, 403, 403,
  ]);
  expect([
    await status(address, { host: 'other.example' }),
    await status(address, { origin: 'http://other.example' }),
  ]).toEqual([403, 403]);
  for (const [url, options] of [
    [origin, {}],
    [address, { origin: 'http://other.example' }],
  ]) {
    await expect(once(new WebSocket(url, options), 'open')).rejects.toThrow('403');
  }
});

test('the server goes on where no browser can be started', async () => {
  const server = new Project({}).spawn(['serve']);
  onTestFinished(() => void server.kill());
  const [address] = await Promise.all([printed(server, ADDRESS), printed(server, /No browser could be started/)]);
  expect((await fetch(address)).status).toBe(200);
});

describe.skipIf(lacks('chromium'))('the board in a browser', () => {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  async function open(project: Project, options = {}) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
    const errors = [];
    page
      .on('pageerror', (error) => errors.push(error.message))
      .on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    await page.goto(await serve(project));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.locator('.toolbar, .welcome h1').waitFor();
    return page;
  }
  const three = () =>
    new Project(
      Object.fromEntries(
        [1, 2, 3].map((n) => [
          `TASK-${n}.md`,
          taskText(`title: Task ${n}\nstage: todo\nrank: a${n}`, 'one\n\ntwo\n\nthree\n'),
        ]),
      ),
    );
  const press = async (page, ...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  test('offers to create a board, and writes nothing before', async () => {
    const project = new Project();
    const page = await open(project);
    expect(project.has('')).toBe(false);
    await page.getByText('Create a board').click();
    await page.getByRole('textbox', { name: 'New task' }).fill('Fix login @ana #auth !high');
    await page.getByRole('textbox', { name: 'New task' }).dispatchEvent('keydown', { key: 'Enter', isComposing: true });
    expect(await page.getByRole('textbox', { name: 'New task' }).inputValue()).not.toBe('');
    await press(page, 'Enter');
    await card(page, 'TASK-1').waitFor();
    expect(await project.call('list')).toMatchObject([
      { title: 'Fix login', assignees: ['ana'], labels: ['auth'], priority: 'high' },
    ]);
  });

  test('drags within and across stages, and undoes and redoes', async () => {
    const project = three();
    const page = await open(project);
    await card(page, 'TASK-3').dragTo(card(page, 'TASK-1'), { targetPosition: { x: 50, y: 5 } });
    await expect.poll(() => project.ids()).toEqual(['TASK-3', 'TASK-1', 'TASK-2']);
    await card(page, 'TASK-1').dragTo(stage(page, 'done'));
    await expect.poll(() => project.ids({ filter: 'is:done' })).toEqual(['TASK-1']);
    await press(page, 'Control+z');
    await expect.poll(() => idsIn(page, 'todo')).toEqual(['TASK-3', 'TASK-1', 'TASK-2']);
    await press(page, 'Control+Shift+z');
    await expect.poll(() => idsIn(page, 'done')).toEqual(['TASK-1']);
  });

  test('selects, moves, archives and restores by keyboard', async () => {
    const project = three();
    const page = await open(project);
    await press(page, 'j', 'Shift+J');
    await expect.poll(() => project.ids()).toEqual(['TASK-2', 'TASK-1', 'TASK-3']);
    await press(page, 'x', 'ArrowDown', 'x', 'Shift+ArrowRight');
    await expect.poll(() => project.ids({ filter: 'stage:doing' })).toEqual(['TASK-1', 'TASK-3']);
    await page.getByText('2 tasks moved to In Progress').waitFor({ state: 'attached' });
    await press(page, 'e');
    await expect.poll(() => project.ids()).toEqual(['TASK-2']);
    await page.getByLabel('Show the archive').click();
    await card(page, 'TASK-3').click();
    await page.getByRole('button', { name: 'Restore' }).click();
    await expect.poll(() => project.ids()).toEqual(['TASK-2', 'TASK-3']);
  });

  test('rolls a refused move back and says why', async () => {
    const page = await open(new Project({ 'TASK-1.md': taskText('title: A\nlabels: [a') }));
    await card(page, 'TASK-1').getByText('Line 3').waitFor();
    await card(page, 'TASK-1').dragTo(stage(page, 'done'));
    await page.getByRole('alert').getByText('TASK-1.md:3').waitFor();
    expect(await idsIn(page, 'todo')).toEqual(['TASK-1']);
  });

  test('edits every field in the detail pane', async () => {
    const project = three();
    const page = await open(project);
    await card(page, 'TASK-2').click();
    const detail = page.locator('.detail');
    const entries = {
      Title: 'New: title',
      Points: '5',
      Due: '1 March 2027',
      'Add a person': 'ana',
      'Add a label': 'ui',
      Parent: '1',
      Sprint: 'S1',
      'Add a criterion': 'Works',
      'Add a task that comes first': '1',
      'Add a task that waits for this one': '3',
      'Add a subtask': 'Part',
    };
    for (const [label, text] of Object.entries(entries)) {
      await detail.getByLabel(label, { exact: true }).and(page.locator('input, textarea')).fill(text);
      await press(page, 'Enter');
    }
    await detail.getByLabel('Priority').selectOption('low');
    await detail.getByRole('checkbox', { name: 'Works' }).click();
    await detail.getByLabel('Stage').selectOption('review');
    await expect
      .poll(() => project.call('show', { id: '2' }))
      .toMatchObject({
        title: 'New: title',
        stage: 'review',
        priority: 'low',
        points: 5,
        due: '2027-03-01',
        assignees: ['ana'],
        labels: ['ui'],
        parent: 'TASK-1',
        sprint: 'S1',
        dependsOn: ['TASK-1'],
        blocks: ['TASK-3'],
        subtasks: ['TASK-4'],
        criteria: [{ text: 'Works', done: true }],
      });
    await detail.getByLabel('Add a task that comes first').and(page.locator('input')).fill('3');
    await press(page, 'Enter');
    await page.getByText('TASK-2 → TASK-3 → TASK-2').waitFor();
  });

  test('never loses typing when the file changes underneath', async () => {
    const project = three();
    const page = await open(project);
    const editor = page.locator('.body-editor');
    await card(page, 'TASK-1').click();
    await page.getByRole('textbox', { name: 'Title' }).fill('Half typed');
    project.replace('TASK-1.md', 'Task 1', 'By an agent');
    await card(page, 'TASK-1').getByText('By an agent').waitFor();
    expect(await page.getByRole('textbox', { name: 'Title' }).inputValue()).toBe('Half typed');
    await press(page, 'Escape');

    await page.getByLabel('Edit the text').click();
    await editor.fill('mine\n\ntwo\n\nthree\n');
    const text = project.read('TASK-1.md');
    rmSync(project.folder, { recursive: true });
    await page.getByText('no longer in the folder').waitFor();
    project.write({ 'TASK-1.md': text.replace('three', 'agent') });
    await page.getByText('Saving keeps both changes').waitFor();
    await page.reload();
    await editor.press('Control+Enter');
    await editor.waitFor({ state: 'detached' });
    expect(project.read('TASK-1.md')).toBe(text.replace('one', 'mine').replace('three', 'agent'));

    await page.locator('.markdown').getByText('mine').waitFor();
    await page.getByLabel('Edit the text').click();
    await editor.fill('clash\n');
    project.replace('TASK-1.md', 'two', 'other');
    await editor.press('Control+Enter');
    await page.getByText('changed in the same place').waitFor();
    expect([await editor.inputValue(), project.read('TASK-1.md')]).toEqual([
      'clash\n',
      expect.stringContaining('other'),
    ]);
  });

  test('filters, searches the text with a typo, groups and sorts', async () => {
    const project = await sampleProject();
    const page = await open(project);
    const shown = () =>
      page.locator('[data-task-id]').evaluateAll((cards) => cards.map((element) => element.dataset.taskId));
    await press(page, '/');
    await page.keyboard.type('@ch is:blocked');
    await expect.poll(shown).toEqual(['TASK-3']);
    await page.getByLabel('Filter and search').fill('brtue force');
    await expect.poll(shown).toEqual(['TASK-3']);
    await page.getByLabel('Clear the filter').click();

    await page.getByLabel('Swimlanes').selectOption('assignee');
    await card(page, 'TASK-2').dragTo(
      stage(page.locator('.lane', { has: page.getByRole('button', { name: /^bo/ }) }), 'review'),
    );
    await expect.poll(() => project.call('show', { id: '2' })).toMatchObject({ stage: 'review', assignees: ['bo'] });

    await page.getByLabel('List view').click();
    for (const _ of [1, 2]) await page.getByLabel('Sort by Points').click();
    await expect.poll(async () => (await shown())[0]).toBe('TASK-4');
  });

  test('adds, renames, reorders and limits stages, and a passed limit hides nothing', async () => {
    const project = three();
    const page = await open(project);
    await page.getByText('Add stage').click();
    await page.getByLabel('Name').fill('Ideas');
    await page.getByLabel('Position', { exact: true }).selectOption('First');
    await page.getByText('Save').click();
    await page.getByLabel('Edit the stage To Do').click();
    await page.getByLabel('Name').fill('Next');
    await page.getByLabel('Limit').fill('2');
    await press(page, 'Enter');
    await expect
      .poll(() => page.locator('.stage-name').allTextContents())
      .toEqual(['Ideas', 'Next', 'In Progress', 'Review', 'Done']);
    expect([await page.locator('.count.is-over').innerText(), (await idsIn(page, 'todo')).length]).toEqual(['3/2', 3]);
  });

  test("a hostile task's text stays text and loads nothing", async () => {
    const markup = '<img src=x onerror="window.hacked=1">';
    const body = `${markup}\n\n<script>window.hacked=1</script>\n\n![pixel](http://127.0.0.1:1/p.png) [a](command:workbench.action.quit) [b](javascript:alert(1)) [c](https://example.com/)\n\n## Acceptance criteria\n- [ ] ${markup}`;
    const page = await open(
      new Project({
        'TASK-1.md': taskText(`title: '${markup}'\nlabels: ['<b>']`, body),
        'TASK-2.md': `${'>'.repeat(50_000)} deep`,
      }),
    );
    const requests = [];
    page.on('request', (request) => request.resourceType() !== 'font' && requests.push(request.url()));
    await card(page, 'TASK-1').getByText(markup).click();
    await page.locator('div.markdown').getByText(markup).waitFor();
    expect(await page.locator('a').evaluateAll((links) => links.map((link) => link.href))).toEqual([
      'http://127.0.0.1:1/p.png',
      'https://example.com/',
    ]);
    expect([await page.locator('img').count(), await page.evaluate('window.hacked'), requests]).toEqual([
      0,
      undefined,
      [],
    ]);
    await card(page, 'TASK-2').click();
    await page.locator('div.markdown').getByText('deep').waitFor();
  });

  test('takes a task from start to merge, and offers the move for one merged elsewhere', async () => {
    const { ana, bo } = await team();
    const page = await open(bo);
    const click = (label: string) => page.locator('.detail').getByText(label, { exact: true }).click();
    await card(page, 'TASK-2').click();
    await click('Start in a worktree');
    await card(page, 'TASK-2').getByText('In Progress on task/TASK-2-export').waitFor();
    await click('.tasks/TASK-2.md');
    await page.locator('.patch').getByText('+stage: in-progress').waitFor();
    await press(page, 'Escape');
    await click('Finish');
    await click('Push for a pull request');
    await expect.poll(() => bo.git('ls-remote', 'origin')).toContain('task/TASK-2-export');
    expect(await seriousFindings(page)).toEqual([]);

    ana.git('fetch');
    ana.git('merge', '--no-ff', 'origin/task/TASK-2-export');
    ana.git('push');
    bo.git('pull');
    await card(page, 'TASK-2').getByText('Merged: move to done').waitFor();
    await click('Move to Done');
    await click('Remove the branch');
    await expect.poll(() => bo.git('branch')).toBe('* main');

    await card(page, 'TASK-3').click();
    await click('Start');
    await page.locator('.notices').getByText('TASK-3 Search').waitFor();
    await click('Merge');
    await expect.poll(() => idsIn(page, 'done')).toEqual(['TASK-2', 'TASK-3']);
  });

  test('keeps both of two tasks with one id, and switches repository after approval', async () => {
    const { ana, bo } = await team();
    for (const [project, title] of [
      [ana, 'Hers'],
      [bo, 'His'],
    ] as const)
      await project.call('add', { title }).then(() => project.commitAll());
    ana.git('push');
    gitSucceeds(bo, 'pull', '--no-rebase');
    bo.write({ 'board.yaml': `workspaces: ['${ana.root}']` });
    const page = await open(bo);
    await card(page, 'TASK-4').click();
    await page.getByText('Keep both').click();
    await card(page, 'TASK-5').getByText('His').waitFor();

    await page.getByLabel('Git and repositories').click();
    await page.getByText('Approve /').click();
    expect(await seriousFindings(page)).toEqual([]);
    await page.getByRole('button', { name: /^shop/ }).click();
    await expect.poll(() => idsIn(page, 'todo')).toEqual(['TASK-1', 'TASK-2', 'TASK-3', 'TASK-4']);
  });

  test('where stages are stacked, a drag offers the ones that are out of sight', async () => {
    const project = new Project(undefined, makeBoard(200, 'ours'));
    const page = await open(project, { viewport: { width: 300, height: 700 } });
    const [id] = await idsIn(page, 'todo');
    await card(page, id).hover();
    await page.mouse.down();
    await page.mouse.move(150, 400, { steps: 5 });
    for (const _ of [1, 2]) await stage(page.locator('.drop-shelf'), 'done').hover();
    await page.mouse.up();
    await expect.poll(async () => (await project.ids({ filter: 'is:done' })).at(-1)).toBe(id);
  });

  test('a large board puts few cards in the page, and the last is reachable', async () => {
    const project = new Project(undefined, makeBoard(2000, 'ours'));
    const page = await open(project);
    await press(page, 'j', 'End');
    await card(page, (await project.ids({ filter: 'stage:todo' })).at(-1)).click();
    for (const grouping of ['none', 'label']) {
      await page.getByLabel('Swimlanes').selectOption(grouping);
      expect(await page.locator('*').count()).toBeLessThan(5000);
    }
  });

  test.each([
    { colorScheme: 'light' },
    { colorScheme: 'dark' },
    { colorScheme: 'dark', contrast: 'more', viewport: { width: 300, height: 800 } },
  ])('has no serious axe finding with %j', async (options) => {
    const page = await open(await sampleProject(), options);
    const screens = [
      () => press(page, 'j', 'x', 'c'),
      () =>
        press(page, 'Escape')
          .then(() => card(page, 'TASK-3').click())
          .then(() => page.getByRole('checkbox').first().waitFor()),
      () => press(page, 'Escape').then(() => page.getByLabel('Swimlanes').selectOption('priority')),
      () => page.getByLabel('List view').click(),
      () => press(page, '?'),
    ];
    for (const show of screens) {
      await show();
      expect(await seriousFindings(page)).toEqual([]);
    }
  });
});
