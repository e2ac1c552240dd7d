import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lacks } from '../support/browser';
import { ScriptedModel } from '../support/model';
import { taskText } from '../support/project';
import { writeFiles } from '../support/scratch';
import { startVsCode } from '../support/vscode';
import { DATE_PICKER, GOOD, POOR, REQUEST, shop } from './shop';

describe.skipIf(lacks('chromium', 'code-server'))('@board in VS Code', () => {
  const project = shop({ '.tasks/TASK-1.md': taskText('title: Round the invoice total\npriority: high', 'In cents.') });
  let model: ScriptedModel;
  let code: Awaited<ReturnType<typeof startVsCode>>;
  let window: Awaited<ReturnType<typeof code.open>>;
  let page: Page;

  const reply = () => page.locator('.interactive-response.chat-most-recent-response');
  const sidebar = () => page.frameLocator('iframe.webview[src*="purpose=webviewView"]').frameLocator('#active-frame');
  const status = () => page.locator('.statusbar-item', { hasText: 'Coach' }).innerText();

  /** With chat turned on, the title bar has no search box to click. */
  async function quickOpen(typed: string) {
    await page.keyboard.press('F1');
    await window.pick(typed, typed.replace('>', ''));
  }

  async function say(text: string) {
    await page.locator('.interactive-input-part .monaco-editor').first().click();
    await page.keyboard.press('Control+A');
    await page.keyboard.insertText(text);
    await page.keyboard.press('Enter');
  }

  beforeAll(async () => {
    model = await ScriptedModel.start();
    model.models = ['opus', 'sonnet', 'haiku'].map((id) => ({ id, context: 32_768 }));
    code = await startVsCode({ model, asCopilot: true });
    window = await code.open(project.root);
    page = window.page;
    page.setDefaultTimeout(20_000);
    // The Chat view renders only what is in sight.
    await page.setViewportSize({ width: 1440, height: 1400 });
  });
  afterAll(async () => {
    await code?.stop();
    model?.stop();
  });

  test('a poor answer is retried, a good one delivered, and the second request answered from memory', async () => {
    await expect.poll(status).toContain('Coach off · 0 today');
    model.script(POOR, GOOD);
    await page.keyboard.press('Control+Shift+Alt+B');
    await page.getByPlaceholder('Add a date picker').fill(REQUEST);
    await page.getByText('Prompt 5/10').waitFor();
    await page.keyboard.press('Enter');
    await page.locator('.quick-input-list .monaco-list-row', { hasText: 'rooms.ts' }).click();
    await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await page.getByRole('button', { name: 'Approve' }).click();
    await reply().getByText('Answer 100/100, the best of 2 tries.').waitFor();

    const [first, second] = model.requests;
    expect(model.requests.map((request) => request.model)).toEqual(['sonnet', 'sonnet']);
    expect(first.last).toContain('export function BookingForm');
    expect(first.last).not.toContain('rooms.ts');
    expect(first.last.endsWith(`\n\n${REQUEST}`)).toBe(true);
    expect(second.last).toContain('It leaves a TODO or a stub.');
    await reply().getByText('Used 3 references').click();
    await reply().locator('.chat-used-context').getByText('BookingForm.tsx').waitFor();

    writeFiles(project.root, { 'src/DatePicker.tsx': DATE_PICKER });
    await expect.poll(() => project.has('memory') && readdirSync(join(project.folder, 'memory')).length).toBe(1);
    model.script(GOOD);
    await say(`@board ${REQUEST}`);
    await reply().getByText('so no model was asked').waitFor();
    expect(await reply().innerText()).toContain('src/DatePicker.tsx');
    expect(model.requests).toEqual([]);
    await reply().getByRole('button', { name: 'Generate anyway' }).click();
    await reply().getByText('Answer 100/100.').waitFor();
    await expect.poll(status).toContain('Coach ready · 3 today');
  });

  test('a question carries the open file and the failed command, and goes to the fast model', async () => {
    await quickOpen('>Terminal: Create New Terminal');
    await page.locator('.terminal-command-decoration').first().waitFor();
    // VS Code may give no output for a command that ends at once.
    await page.keyboard.type('read -t 1; cat no-such-file\n');
    await page.locator('.terminal-command-decoration.error').first().waitFor();
    await page.keyboard.type('exit 0\n');
    await page.locator('.terminal-command-decoration').first().waitFor({ state: 'hidden' });
    await quickOpen('mail.ts');
    model.script('Because the file is missing.');
    await say('@board why does sending fail?');
    await reply().getByText('Because the file is missing.').waitFor();
    expect(model.requests).toHaveLength(1);
    expect(model.requests[0].model).toBe('haiku');
    expect(model.requests[0].last).toMatch(/The open file, src\/mail.ts.*; cat no-such-file\n.*No such file/s);
  });

  test('/next, /task and /plan work on the board', async () => {
    await say('@board /next');
    await reply().getByRole('button', { name: 'Open TASK-1' }).waitFor();
    await say('@board /task 1');
    await reply().getByText('In cents.').waitFor();
    await say('@board /task Print receipts');
    await reply().getByRole('button', { name: 'Add it as a new task' }).click();
    await expect.poll(() => project.has('TASK-2.md') && project.read('TASK-2.md')).toContain('title: Print receipts');
    await sidebar().getByText('Acceptance criteria').waitFor();

    const tasks = [{ id: 'new-1', title: 'Cancel by link', storyPoints: 3, acceptanceCriteria: ['It works'] }];
    model.script(JSON.stringify({ title: 'Cancelling', tasks }));
    await say('@board /plan let guests cancel');
    await reply().getByRole('button', { name: 'Review 1 task' }).click();
    await sidebar()
      .getByText(/^Accept\b/)
      .first()
      .waitFor();
    expect(project.has('TASK-3.md')).toBe(false);

    model.script({ status: 401, error: 'No access.' });
    await say('@board /task TASK-1 how should I start?');
    await reply().getByText('No access.').waitFor();
    expect(model.requests[0].last).toMatch(/In cents.*invoiceTotal/s);
    await expect.poll(status).toContain('Coach not ready');
  });

  test('the shortcut takes no other binding away', async () => {
    await quickOpen('>Preferences: Open Keyboard Shortcuts');
    await page.locator('.keybindings-editor .command-label').first().waitFor();
    await page.keyboard.insertText('"ctrl+shift+alt+b"');
    const commands = () => page.locator('.keybindings-editor .command-label').allInnerTexts();
    await expect.poll(commands).toEqual(['Ask Agent Board']);
  });

  test("with the Chat view off, Ask Agent Board opens the board's own chat with the coach on", async () => {
    code.configure({ 'chat.disableAIFeatures': true });
    window = await code.open(project.root);
    page = window.page;
    await page.locator('.statusbar-item', { hasText: 'Coach' }).click();
    await page.getByPlaceholder('Add a date picker').fill('fix the invoice total');
    await page.keyboard.press('Enter');
    await sidebar().getByText('invoice.ts:1-1').first().waitFor();
  });
});
