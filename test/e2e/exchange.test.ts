import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { card, lacks, launchBrowser, seriousFindings } from '../support/browser';
import { Project } from '../support/project';
import { sampleProject } from '../support/sample';
import { writeFiles } from '../support/scratch';
import { startVsCode } from '../support/vscode';

describe.skipIf(lacks('chromium', 'code-server'))('import and export in VS Code', () => {
  let code: Awaited<ReturnType<typeof startVsCode>>;
  beforeAll(async () => {
    code = await startVsCode();
  });
  afterAll(() => code?.stop());

  test('a found source is previewed, its dates are asked about, and the board is exported', async () => {
    const project = new Project();
    const tasks = [{ id: 1, title: 'From elsewhere', dependencies: [], dueDate: '03/04/2027' }, { id: 2 }];
    writeFiles(project.root, { '.taskmaster/tasks/tasks.json': JSON.stringify({ master: { tasks } }) });
    const window = await code.open(project.root);
    const { page } = window;
    const sidebar = await window.sidebar();
    await window.run('Agent Board: Import Tasks');
    await page.getByText('found in this project').click();
    await page.getByText('Day first').click();
    await page.getByText('Would import 1 task from Task Master and skip 1.').waitFor();
    expect(project.has('')).toBe(false);
    await page.getByRole('button', { name: 'Import', exact: true }).click();
    await card(sidebar, 'TASK-1').waitFor();
    expect(project.read('TASK-1.md')).toContain('due: 2027-04-03');
    await page.getByRole('button', { name: 'Show Details' }).click();
    await page.locator('.view-line', { hasText: 'It has no title' }).waitFor();

    await window.run('Agent Board: Export Board');
    await page.getByText('for a spreadsheet').click();
    await page
      .locator('.quick-input-widget')
      .getByRole('button', { name: /^(OK|Export)$/ })
      .click();
    const file = join(project.root, 'board.csv');
    await expect.poll(() => existsSync(file) && readFileSync(file, 'utf8')).toContain('TASK-1,From elsewhere');
  });
});

test.skipIf(lacks('chromium'))('the exported page shows a task in full, in light and dark', async () => {
  const { text } = await (await sampleProject()).call('export', { format: 'html' });
  const browser = await launchBrowser();
  try {
    const page = await (await browser.newContext({ bypassCSP: true })).newPage();
    await page.setContent(text);
    await card(page, 'TASK-3').locator('summary').click();
    expect(await card(page, 'TASK-3').locator('div').isVisible()).toBe(true);
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme });
      expect(await seriousFindings(page)).toEqual([]);
    }
  } finally {
    await browser.close();
  }
});
