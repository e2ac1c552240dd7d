import type { Frame } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { BRANCH, codeProject } from '../support/agents';
import { card, lacks, seriousFindings } from '../support/browser';
import { ScriptedModel, toolCall } from '../support/model';
import type { Project } from '../support/project';
import { startVsCode, THEMES } from '../support/vscode';
import { chatContract } from './chat-contract';
import { backendContract, LONG_FILE } from './contract';

describe.skipIf(lacks('chromium', 'code-server'))('agents in VS Code, through copilot-lm', () => {
  let code: Awaited<ReturnType<typeof startVsCode>>;
  let window: Awaited<ReturnType<typeof code.open>>;
  let [model, project, tab]: [ScriptedModel?, Project?, Frame?] = [];
  const press = (name: string) => tab.getByRole('button', { name, exact: true }).first().click();

  async function runFromCard(id: string) {
    await tab.getByLabel('Filter and search').fill(id);
    await card(tab, id).hover();
    await card(tab, id).locator('.card-run').click();
  }

  async function answer(reason?: string) {
    const text = await tab.locator('.approval pre').innerText();
    if (reason) await tab.getByLabel('Reason to reject').fill(reason);
    await press(reason ? 'Reject' : 'Approve');
    return text;
  }

  beforeAll(async () => {
    model = await ScriptedModel.start();
    [code, project] = await Promise.all([startVsCode({ model, asCopilot: true }), codeProject('', LONG_FILE)]);
    window = await code.open(project.root);
    tab = await window.tab();
  });
  afterEach(({ task }) => task.result?.state === 'fail' && window.shot('failure'));
  afterAll(async () => {
    model?.stop();
    await code?.stop();
  });

  test('a task runs from its card, a write is approved, and code and log are on its branch', async () => {
    const sidebar = await window.sidebar();
    model.script(
      toolCall('readFile', { path: 'src/cart.js' }, 'I will read the cart first.'),
      toolCall('editFile', {
        path: 'src/cart.js',
        oldText: '=> 0',
        newText: '=> items.reduce((sum, { price }) => sum + price, 0)',
      }),
      toolCall('tickCriteria', { numbers: [1] }),
      'Summed the prices with `reduce`.\n\n<img src=x onerror=alert(1)> ![a](http://127.0.0.1:9/a.png)',
    );
    await runFromCard('TASK-1');
    await tab.getByText('Use GitHub Copilot in this repository?').first().waitFor();
    expect(model.requests).toEqual([]);
    await press('Approve');
    await window.allowModelAccess(tab.locator('.approval .patch'));
    await card(sidebar, 'TASK-1').getByText('Needs your approval').waitFor();
    for (const [name, theme] of Object.entries(THEMES)) {
      await window.setTheme(theme, tab);
      await window.shot(`approval-${name}`);
      expect([...(await seriousFindings(tab)), ...(await seriousFindings(sidebar))]).toEqual([]);
    }
    await window.setTheme(THEMES.dark, tab);
    await press('Allow all writes in this run');
    await card(sidebar, 'TASK-1').getByText('developer has finished').waitFor();

    expect(project.git('show', `${BRANCH}:src/cart.js`)).toContain('items.reduce');
    const [, log] = /\]\((sessions\/TASK-1\/.*)\)/.exec(project.git('show', `${BRANCH}:.tasks/TASK-1.md`));
    expect(project.git('show', `${BRANCH}:.tasks/${log}`)).toContain('backend: copilot-lm');
    expect([project.git('status', '--short'), await tab.locator('ab-run img').count()]).toEqual(['', 0]);

    await press('Review the diff');
    await window.page.locator('.multiDiffEditor').getByText('cart.js').first().waitFor();
    await card(sidebar, 'TASK-1').click();
    await window.shot('review');
    await window.run('View: Close All Editors in Group');
    model.script(toolCall('writeFile', { path: 'src/cart.test.js', content: '// test\n' }), 'Added a test.');
    await sidebar.getByLabel('Feedback').fill('Add a test');
    await sidebar.getByLabel('Feedback').press('Control+Enter');
    await sidebar.locator('.approval .patch').waitFor();
    await window.shot('narrow');
    await press('Approve');
    await press('Merge');
    await expect.poll(() => project.read('TASK-1.md')).toContain('stage: done');
    expect(model.requests[0].last).toMatch(/Summed the prices[\s\S]*\+export const total[\s\S]*Add a test$/);
    expect(project.read('../src/cart.test.js')).toBe('// test\n');
    await sidebar.getByLabel('Back to the board').click();
  });

  backendContract(() => ({
    project,
    model,
    keepsStreamOpen: true,
    start: runFromCard,
    shown: () => tab.locator('ab-run').innerText(),
    stop: () => press('Stop'),
    answer,
  }));

  test('agents are copied, edited and deleted, and a hand edit shows at once', async () => {
    const sidebar = await window.sidebar();
    for (const surface of [sidebar, tab]) await surface.getByRole('button', { name: 'Agents', exact: true }).click();
    await tab.getByLabel('Close (Esc)').click();
    await tab.getByText('1 model. Approved for this repository.').waitFor();
    await window.shot('agents');
    expect(await seriousFindings(tab)).toEqual([]);
    await tab.getByLabel('Copy Reviewer').click();
    await tab.getByLabel('Name', { exact: true }).fill('Security');
    await tab.getByText('Run commands').click();
    await sidebar.getByLabel('Edit Planner').click();
    await window.shot('agent-editor');
    await press('Save');
    await expect
      .poll(() => project.read('agents/security.md'))
      .toMatch(/^---\nname: Security\n[\s\S]*tools: \[read, showTask, searchTasks\]\n---\n\nYou review/);
    project.replace('agents/security.md', 'name: Security', 'name: Guard');
    await tab.getByLabel('Delete Guard').click();
    await press('Delete');
    await expect.poll(() => project.has('agents/security.md')).toBe(false);
  });

  test('a run goes on, and still asks, after the window has switched to another board and back', async () => {
    const [{ id }, other] = [await project.call('add', { title: 'Outlive a switch' }), await codeProject()];
    await other.call('add', { title: 'On the other board' });
    model.script(toolCall('writeFile', { path: 'kept.txt', content: 'x' }), 'Went on.');
    await press('Board');
    await runFromCard(id);
    await tab.locator('.approval .patch').waitFor();
    code.configure({ 'agentBoard.folder': other.folder });
    await tab.getByLabel('Filter and search').fill('');
    await tab.getByText('On the other board').waitFor();
    code.configure({ 'agentBoard.folder': undefined });
    await tab.getByRole('button', { name: 'Review', exact: true }).click();
    await answer();
    await expect.poll(async () => (await project.call('runs')).find((run) => run.id === id).text).toBe('Went on.');
  });

  chatContract(() => ({
    project,
    model,
    answer,
    async newThread() {
      if (!(await tab.getByRole('log').isVisible())) await press('Chat');
      await press('New thread');
    },
    async say(message) {
      await tab.getByLabel('Message', { exact: true }).fill(message);
      await press('Send (Enter)');
    },
    answered: () => tab.getByRole('button', { name: 'Send (Enter)' }).waitFor(),
    shown: () => tab.getByRole('log').innerText(),
    stopAnswer: () => press('Stop'),
    summarise: () => press('Summarise older turns'),
  }));
});

test.skipIf(lacks('chromium', 'code-server'))(
  'in an untrusted workspace the board works and nothing runs',
  async () => {
    const [model, project] = await Promise.all([ScriptedModel.start(), codeProject()]);
    await project.call('trust', { value: 'lm-studio' });
    const code = await startVsCode({ model, trusts: false });
    try {
      code.configure({ 'security.workspace.trust.startupPrompt': 'never' });
      const window = await code.open(project.root);
      const sidebar = await window.sidebar();
      await card(sidebar, 'TASK-1').click();
      await sidebar.getByLabel('Priority').selectOption('high');
      await expect.poll(() => project.read('TASK-1.md')).toContain('priority: high');
      await sidebar.getByRole('button', { name: 'Run', exact: true }).click();
      await sidebar.getByRole('alert').getByText('not run until you trust this workspace').waitFor();
      expect([model.requests, project.git('branch')]).toEqual([[], '* main']);
    } finally {
      model.stop();
      await code.stop();
    }
  },
);
