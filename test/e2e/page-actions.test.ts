import { expect, onTestFinished, test } from 'vitest';
import { ADDRESS, card, idsIn, lacks, launchBrowser, printed, seriousFindings } from '../support/browser';
import type { Project } from '../support/project';
import { committedProject } from '../support/team';

async function open(project: Project, userAgent?: string) {
  const server = project.spawn(['serve', '--no-open']);
  onTestFinished(() => void server.kill());
  const [address, browser] = await Promise.all([printed(server, ADDRESS), launchBrowser()]);
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ userAgent });
  await page.goto(address);
  return page;
}

test.skipIf(lacks('chromium'))("a card's menu and keys act on it or on the selection", async () => {
  const project = await committedProject();
  await project.call('createSprint', {});
  const page = await open(project, 'Mozilla/5.0 (Macintosh)');
  for (const id of ['TASK-1', 'TASK-2']) await card(page, id).click({ modifiers: ['Meta'] });
  await card(page, 'TASK-2').click({ button: 'right' });
  expect(await seriousFindings(page)).toEqual([]);
  await page.getByRole('menuitem', { name: 'Add to Sprint 1' }).click();
  await expect.poll(() => project.ids({ filter: 'sprint:sprint-1' })).toEqual(['TASK-1', 'TASK-2']);
  await page.keyboard.press('1');
  await expect.poll(() => project.ids({ filter: '!critical' })).toEqual(['TASK-1', 'TASK-2']);

  for (const key of ['Escape', 'ArrowDown', 'ContextMenu']) await page.keyboard.press(key);
  await page.getByRole('menu', { name: 'TASK-3' }).waitFor();
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await expect.poll(() => idsIn(page, 'in-progress')).toEqual(['TASK-3']);
  await page.getByRole('button', { name: /^Undo move TASK-3 \(Cmd\+Z\)/ }).waitFor();
  await page.keyboard.press('Meta+z');
  await expect.poll(() => idsIn(page, 'in-progress')).toEqual([]);
});

test.skipIf(lacks('chromium'))('what the board names is approved, and taken back, on the Agents screen', async () => {
  const project = await committedProject('verify: npm test\n');
  const page = await open(project);
  await page.getByRole('button', { name: 'Agents' }).click();
  const row = page.getByRole('group', { name: 'npm test' });
  await row.getByRole('button', { name: 'Approve' }).click();
  await expect.poll(() => project.call('trust')).toMatchObject({ approved: ['npm test'] });
  await row.getByRole('button', { name: 'Revoke' }).click();
  await expect.poll(() => project.call('trust')).toMatchObject({ approved: [], waiting: ['npm test'] });
  expect(await seriousFindings(page)).toEqual([]);
});
