import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { card, idsIn, lacks, seriousFindings, stage } from '../support/browser';
import { Project, taskText } from '../support/project';
import { sampleProject } from '../support/sample';
import { writeFiles } from '../support/scratch';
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
});
