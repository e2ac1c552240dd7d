import { spawn } from 'node:child_process';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ADDRESS, lacks, launchBrowser, printed, seriousFindings } from '../support/browser';
import { chatProject } from '../support/chat';
import { ScriptedModel } from '../support/model';
import { CLI, type Project } from '../support/project';
import { cleanEnv } from '../support/scratch';

describe.skipIf(lacks('chromium'))('the chat in a browser', () => {
  let [model, project, page, stop]: [ScriptedModel?, Project?, Page?, (() => Promise<void>)?] = [];
  const errors: Error[] = [];
  const button = (name: string) => page.locator('ab-chat').getByRole('button', { name, exact: true }).last();
  const box = () => page.getByLabel('Message', { exact: true });
  const say = async (text: string) => {
    await box().fill(text);
    await button('Send (Enter)').click();
  };

  beforeAll(async () => {
    model = await ScriptedModel.start();
    project = chatProject();
    const server = spawn(process.execPath, [CLI, 'serve', '--no-open'], {
      cwd: project.root,
      env: { ...cleanEnv, ...model.env },
    });
    const [address, browser] = await Promise.all([printed(server, ADDRESS), launchBrowser()]);
    stop = () => browser.close().then(() => void server.kill());
    page = await browser.newPage();
    page.on('pageerror', (error) => errors.push(error));
    await page.goto(address);
    await page.getByRole('button', { name: 'Chat' }).click();
  });
  afterAll(async () => {
    await stop();
    model.stop();
    expect(errors).toEqual([]);
  });

  test('a message that is refused stays in the box, and can keep its mention as text', async () => {
    await say('What is #no/such.ts for?');
    await button('Keep as text').click();
    expect([await box().inputValue(), model.requests.length]).toEqual(['What is #no/such.ts for?', 0]);
    await button('Send (Enter)').click();
    await button('Retry').waitFor();
  });

  test('a reload in the middle of an answer keeps the answer, the agent, the pin and the draft', async () => {
    model.script({ text: 'Half of it', ending: 'hang' });
    await page.getByLabel('Agent', { exact: true }).selectOption('reviewer');
    await box().fill('See #TASK-7 now');
    await button('Pin TASK-7 Limit logins').click();
    await button('Send (Enter)').click();
    await page.getByText('Half of it').waitFor();
    await box().fill('Unsent');
    await expect.poll(() => page.evaluate('sessionStorage.state')).toContain('Unsent');
    await page.reload();
    await button('Try again').waitFor();
    await page.getByText('Half of it').waitFor();
    await button('Remove TASK-7 Limit logins').waitFor();
    expect([await box().inputValue(), await page.getByLabel('Agent', { exact: true }).inputValue()]).toEqual([
      'Unsent',
      'reviewer',
    ]);
  });

  test('memories are kept and forgotten from the chat and the panel', async () => {
    await say('/remember Deploy on Mondays');
    await expect.poll(() => project.call('memories')).toHaveLength(2);
    await say('/forget prices');
    await page.locator('ab-memory li').waitFor();
    expect(await seriousFindings(page)).toEqual([]);
    await button('Forget').click();
    await expect.poll(() => project.call('memories')).toMatchObject([{ text: 'Deploy on Mondays' }]);
  });

  test('a thread is renamed, attached to a task and deleted from its list', async () => {
    await button('Threads').click();
    await button('Rename').click();
    await page.getByLabel('Title').fill('Ideas');
    await page.keyboard.press('Enter');
    await button('Ideas').waitFor();
    await button('Attach to a task').click();
    await page.getByLabel('Task', { exact: true }).fill('7');
    await page.keyboard.press('Enter');
    await expect.poll(() => project.read('TASK-7.md')).toContain('chat: Ideas');
    expect(await seriousFindings(page)).toEqual([]);
    await button('Delete').click();
    await button('Delete for good').click();
    await page.getByText('No threads yet').waitFor();
    await button('Back to the chat').click();
  });

  test('an answer becomes a proposal of tasks', async () => {
    model.script('Send a reset mail.', '{"title": "Reset", "tasks": [{"title": "Send the mail"}]}');
    await say('How do we reset passwords?');
    await button('Turn into tasks').click();
    await page
      .getByRole('button', { name: /^Accept/ })
      .first()
      .click();
    await expect.poll(() => project.ids()).toContain('TASK-8');
    expect(model.requests[1].last).toContain('Send a reset mail.');
  });
});
