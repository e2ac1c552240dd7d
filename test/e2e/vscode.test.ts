import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { card, idsIn, lacks, seriousFindings, stage } from '../support/browser';
import { Project, taskText } from '../support/project';
import { sampleProject } from '../support/sample';
import { scratchFolder, writeFiles } from '../support/scratch';
import { committedProject, gitSucceeds, statusOf, subjects, team } from '../support/team';
import { startVsCode, THEMES } from '../support/vscode';

describe.skipIf(lacks('chromium', 'code-server'))('the packaged extension in VS Code', () => {
  let code: Awaited<ReturnType<typeof startVsCode>>;
  beforeAll(async () => {
    code = await startVsCode();
  });
  afterAll(() => code?.stop());

  test('a drag changes the file, and a hand edit changes the card in sidebar and tab', async () => {
    const project = await sampleProject();
    const window = await code.open(project.root);
    const sidebar = await window.sidebar();
    const before = project.read('TASK-8.md');
    await card(sidebar, 'TASK-8').dragTo(card(sidebar, 'TASK-7'), { targetPosition: { x: 100, y: 40 } });
    await expect
      .poll(() => project.read('TASK-8.md'))
      .toBe(before.replace(/stage: todo\nrank: \w+/, 'stage: review\nrank: a1'));

    const tab = await window.tab();
    await card(tab, 'TASK-8').dragTo(stage(tab, 'in-progress'));
    await expect.poll(() => idsIn(sidebar, 'in-progress')).toEqual(['TASK-2', 'TASK-9', 'TASK-8']);
    project.replace('TASK-8.md', 'Document the webhooks', 'Edited: by hand');
    for (const surface of [sidebar, tab]) await card(surface, 'TASK-8').getByText('Edited: by hand').waitFor();

    await card(tab, 'TASK-3').click();
    for (const theme of Object.values(THEMES)) {
      await window.setTheme(theme, tab);
      expect([...(await seriousFindings(sidebar)), ...(await seriousFindings(tab))]).toEqual([]);
    }
  });

  test("another tool's folder opens in place from the welcome page", async () => {
    const project = new Project();
    writeFiles(project.root, { 'backlog/tasks/back-1 - Old.md': taskText('id: BACK-1\ntitle: Old\nstatus: To Do') });
    const window = await code.open(project.root);
    const sidebar = await window.sidebar();
    await sidebar.getByRole('button', { name: 'Open backlog' }).click();
    await card(sidebar, 'BACK-1').waitFor();
    expect(project.has('.')).toBe(false);
  });

  test('a folder without a board gets one on request, and a task by keyboard', async () => {
    const project = new Project();
    const window = await code.open(project.root);
    const sidebar = await window.sidebar();
    expect(project.has('')).toBe(false);
    await sidebar.getByText('Create a board').click();
    await sidebar.getByRole('textbox', { name: 'New task' }).press('Escape');
    const { keyboard } = window.page;
    await keyboard.press('c');
    await keyboard.type('Fix login @ana !high\n');
    await card(sidebar, 'TASK-1').waitFor();
    for (const key of ['Escape', 'Shift+ArrowRight']) await keyboard.press(key);
    await expect
      .poll(() => project.call('list'))
      .toMatchObject([{ title: 'Fix login', assignees: ['ana'], priority: 'high', stage: 'in-progress' }]);
    await keyboard.press('Control+z');
    await expect.poll(() => idsIn(sidebar, 'todo')).toEqual(['TASK-1']);
  });

  test("another tool's folder opens by a setting, and a move keeps what is unsaved in an editor", async () => {
    const project = new Project();
    const text = taskText('title: Theirs\nstatus: To Do\nordinal: 1000', 'Body');
    writeFiles(project.root, {
      '.vscode/settings.json': '{ "agentBoard.folder": "backlog" }',
      'backlog/tasks/task-1 - Theirs.md': text,
    });
    const window = await code.open(project.root);
    const sidebar = await window.sidebar();
    await card(sidebar, 'task-1').click();
    await sidebar.getByLabel('Open file').click();
    await window.page.locator('.view-line', { hasText: 'Body' }).click();
    await window.page.keyboard.type(' unsaved');
    await window.page.locator('.view-line', { hasText: 'unsaved' }).waitFor();
    await sidebar.getByLabel('Stage', { exact: true }).selectOption('done');
    await expect
      .poll(() => project.read('../backlog/tasks/task-1 - Theirs.md'))
      .toBe(`${text.replace('To Do', 'Done')} unsaved`);
  });

  test('a task is started, committed, reviewed, and its conflict resolved', async () => {
    const { ana, bo } = await team();
    const window = await code.open(bo.root);
    const tab = await window.tab();
    await card(tab, 'TASK-2').click();
    await tab.getByText('Start', { exact: true }).click();
    await window.page.locator('.statusbar-item', { hasText: 'TASK-2 Export' }).waitFor();
    expect(bo.git('branch', '--show-current')).toBe('task/TASK-2-export');

    await tab.getByRole('textbox', { name: 'Points' }).fill('5');
    await window.page.keyboard.press('Enter');
    await expect.poll(() => statusOf(bo)).toBe(' M .tasks/TASK-2.md');
    await window.run('Agent Board: Commit Board');
    await expect.poll(() => subjects(bo)[0]).toBe('Edit TASK-2');
    await card(tab, 'TASK-2').getByText('↑2 ↓0').waitFor();

    await window.run('Agent Board: Review Plan Changes');
    await window.pick('main');
    await tab.getByText('1 changed. Total points +5.').waitFor();
    expect(await tab.locator('[data-task-id]').allInnerTexts()).toEqual([
      expect.stringContaining('todo → in-progress'),
    ]);
    await tab.getByLabel('End the review').click();

    await window.run('Agent Board: Push Task and Open Pull Request');
    await window.pick('TASK-2');
    await window.page.locator('.notification-toast', { hasText: 'Pushed task/TASK-2-export to origin.' }).waitFor();
    expect(ana.git('ls-remote', 'origin', 'task/TASK-2-export')).toContain(bo.git('rev-parse', 'HEAD'));
    await window.run('Agent Board: Show Recent Changes');
    await tab.getByRole('dialog').getByText('points none → 5').waitFor();
    await tab.getByRole('dialog').press('Escape');

    await ana.call('edit', { id: '2', points: 8, label: ['csv'] });
    ana.commitAll().git('push');
    expect(gitSucceeds(bo, 'pull', '--no-rebase', 'origin', 'main')).toBe(false);
    await tab.getByText('Pick in TASK-2').click();
    await tab.getByRole('button', { name: /Take from origin\/main\s*8/ }).click();
    await expect.poll(() => statusOf(bo)).toBe('M  .tasks/TASK-2.md');
    expect(await bo.call('show', { id: '2' })).toMatchObject({ points: 8, labels: ['csv'], stage: 'in-progress' });

    bo.commitAll('Merge main');
    await tab.getByRole('button', { name: 'History' }).click();
    await tab.locator('.history').getByText('points none → 5').waitFor();
    await tab.getByRole('button', { name: '.tasks/TASK-2.md' }).click();
    await window.page.locator('.monaco-diff-editor .view-line', { hasText: 'in-progress' }).first().waitFor();
  });

  test('a refusal offers its next step as a button, in the page and in a notification', async () => {
    const project = new Project({ 'TASK-1.md': taskText('title: First') });
    project.git('init');
    const window = await code.open(project.root);
    const sidebar = await window.sidebar();
    await window.run('Agent Board: Write a Sprint Summary');
    const notification = window.page.locator('.notification-toast', { hasText: 'No sprint has started' });
    expect(await notification.innerText()).not.toContain('agent-board');
    await notification.getByRole('button', { name: 'Show Sprints' }).click();
    await sidebar.getByText('No sprints yet').waitFor();

    await sidebar.getByRole('button', { name: 'Agents' }).click();
    await sidebar.getByRole('button', { name: 'Commit Board' }).click();
    await sidebar.getByText('Task branches start from main').waitFor();
    expect(subjects(project)).toEqual(['Add TASK-1']);
    await sidebar.getByRole('button', { name: 'agentBoard.acp.command' }).click();
    await window.page.locator('.settings-editor').getByText('The program behind the').waitFor();
  });

  test('of two folders in a window, neither is given the tasks of the other', async () => {
    const [shop, api] = ['Shop', 'Api'].map(
      (name) => new Project({ 'TASK-1.md': taskText(`title: Of ${name}`), [`../${name}.txt`]: 'TASK-1\n' }),
    );
    const file = join(scratchFolder(), 'both.code-workspace');
    writeFileSync(file, JSON.stringify({ folders: [shop, api].map(({ root }) => ({ path: root })) }));
    // Now and then VS Code in a browser opens a new workspace file as empty, in its own Explorer too.
    const window = await vi.waitFor(
      async () => {
        const opened = await code.open(file);
        await opened.page.locator('.explorer-item').first().waitFor({ timeout: 8000 });
        return opened;
      },
      { timeout: 60_000 },
    );
    const sidebar = await window.sidebar();
    await card(sidebar, 'TASK-1').getByText('Of Shop').waitFor();
    await window.openFile(join(api.root, 'Api.txt'));
    // The key does nothing until the extension's providers have reached the window.
    await vi.waitFor(
      async () => {
        await window.page.keyboard.press('F12');
        await window.page.getByText('No definition found').first().waitFor({ timeout: 3000 });
      },
      { timeout: 30_000 },
    );
    await window.openFile(join(api.folder, 'TASK-1.md'));
    await window.page.locator('.codelens-decoration').getByText("Switch to this folder's board").click();
    await card(sidebar, 'TASK-1').getByText('Of Api').waitFor();
    await window.page.locator('.codelens-decoration').getByText('Show on board').waitFor();
  });

  test('another repository is approved and switched to from the palette', async () => {
    const other = await sampleProject();
    const project = await committedProject(`workspaces: ['${other.commitAll().root}']\n`);
    const window = await code.open(project.root);
    const sidebar = await window.sidebar();
    await window.run('Agent Board: Switch Repository');
    await window.pick('Approve');
    await window.page
      .locator('.quick-input-list .monaco-list-row', { hasText: other.root })
      .filter({ hasNotText: 'Approve' })
      .click();
    await card(sidebar, 'TASK-3').getByText('Limit login attempts').waitFor();
  });
});
