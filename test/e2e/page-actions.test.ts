import { expect, onTestFinished, test } from 'vitest';
import { ADDRESS, card, idsIn, lacks, launchBrowser, printed, seriousFindings } from '../support/browser';
import { ScriptedModel } from '../support/model';
import type { Project } from '../support/project';
import { committedProject } from '../support/team';

async function open(project: Project, { userAgent = undefined, env = {} } = {}) {
  const server = project.spawn(['serve', '--no-open'], env);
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
  const page = await open(project, { userAgent: 'Mozilla/5.0 (Macintosh)' });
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

test.skipIf(lacks('chromium'))("the board's history is on the board, and a review can be copied", async () => {
  const project = await committedProject();
  project.git('switch', '-c', 'plan');
  await project.call('edit', { id: '2', points: 5 });
  const page = await open(project.commitAll());
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByLabel('Git and repositories').click();
  await page.getByText('Recent changes').click();
  await page.getByRole('dialog').getByText('TASK-2 Export points none → 5').waitFor();
  await page.keyboard.press('Escape');
  await page.getByLabel('Git and repositories').click();
  await page.getByText('Review plan changes').click();
  await page.getByLabel('Copy as a pull request comment').click();
  expect(await page.evaluate('navigator.clipboard.readText()')).toBe(
    (await project.call('diff', { markdown: true })).markdown,
  );
});

test.skipIf(lacks('chromium'))("a long task's run asks in sight, and is pinned for review when it ends", async () => {
  const model = await ScriptedModel.start();
  onTestFinished(() => model.stop());
  const project = await committedProject('backends:\n  default: lm-studio\n');
  await project.call('edit', { id: '1', criterion: Array.from({ length: 40 }, (_, at) => `Criterion ${at}`) });
  const page = await open(project, { env: model.env });
  await card(page, 'TASK-1').click();
  await page.getByText('Criterion 39').waitFor();
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  const approve = page.getByRole('button', { name: 'Approve' });
  expect((await approve.boundingBox()).y).toSatisfy((y) => y > 0 && y < page.viewportSize().height);
  await approve.click();
  const pinned = page.locator('.notices').getByText('TASK-1: developer has finished');
  await pinned.waitFor();
  await page.getByRole('button', { name: 'Merge', exact: true }).click();
  await pinned.waitFor({ state: 'detached' });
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

test.skipIf(lacks('chromium'))('a card that matches by its text alone stays put while the word is typed', async () => {
  const project = await committedProject();
  await project.call('edit', { id: '3', description: 'Uses quicksort.' });
  await project.call('edit', { id: '2', description: 'A quiet job.' });
  const page = await open(project);
  await page.getByLabel('Filter and search').fill('qui');
  await expect.poll(() => idsIn(page, 'todo')).toEqual(['TASK-2', 'TASK-3']);
  await page.evaluate(`window.blinks = 0;
    new MutationObserver(() => (blinks += !document.querySelector('[data-task-id="TASK-3"]')))
      .observe(document.body, { subtree: true, childList: true, attributes: true })`);
  await page.keyboard.type('cksort', { delay: 30 });
  await expect.poll(() => idsIn(page, 'todo')).toEqual(['TASK-3']);
  expect(await page.evaluate('blinks')).toBe(0);
  await page.keyboard.type('zzzz');
  await expect.poll(() => idsIn(page, 'todo')).toEqual([]);
});
