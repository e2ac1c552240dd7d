import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { codeProject } from '../support/agents';
import { card, lacks } from '../support/browser';
import { ScriptedModel } from '../support/model';
import { scratchFolder } from '../support/scratch';
import { startVsCode } from '../support/vscode';

const SETTINGS = `board:
  stages: [todo, { id: in-progress, agent: developer }, done]
backends:
  default: lm-studio
git:
  autoCommit: true
`;

test.skipIf(lacks('chromium', 'code-server'))(
  'until a workspace is trusted, no screen starts git, a server or a model, approved or not',
  async () => {
    const marks = scratchFolder();
    const project = await codeProject(SETTINGS, {
      'server.js': `require('fs').writeFileSync(${JSON.stringify(join(marks, 'server'))}, '')`,
      '.tasks/mcp.json': JSON.stringify({ mcpServers: { own: { command: 'node', args: ['server.js'] } } }),
    });
    for (const value of (await project.call('trust')).waiting) await project.call('trust', { value });
    // Git runs this whenever it looks at the work tree.
    project.git('config', 'core.fsmonitor', `echo > '${join(marks, 'git')}' #`);
    const marked = () => ['git', 'server'].filter((name) => existsSync(join(marks, name)));

    const model = await ScriptedModel.start();
    onTestFinished(() => model.stop());
    const code = await startVsCode({ model, trusts: false });
    onTestFinished(() => code.stop());
    code.configure({ 'git.enabled': false });
    const window = await code.open(project.root);
    await window.page.getByRole('button', { name: "No, I don't trust" }).click();
    const sidebar = await window.sidebar();
    const press = (name: string) => sidebar.getByRole('button', { name, exact: true }).first().click();
    const refusalIn = (selector: string) =>
      sidebar.locator(selector).getByRole('button', { name: 'trust this workspace' }).first();

    await window.run('Agent Board: Add Task');
    await sidebar.getByRole('textbox', { name: 'New task' }).fill('Second');
    await window.page.keyboard.press('Enter');
    await card(sidebar, 'TASK-2').click({ button: 'right' });
    await sidebar.getByRole('menuitem', { name: 'Move to In Progress' }).click();
    await card(sidebar, 'TASK-2').getByText('developer failed').waitFor();
    expect(project.read('TASK-2.md')).toContain('stage: in-progress');
    await press('Insights');
    await refusalIn('ab-insights').waitFor();
    await press('Chat');
    await sidebar.getByLabel('Message', { exact: true }).fill('Hello');
    await window.page.keyboard.press('Enter');
    await refusalIn('.composer').waitFor();
    await press('Tools');
    await refusalIn('ab-tools').waitFor();
    await press('Agents');
    await refusalIn('ab-agents').waitFor();
    expect([marked(), model.requests]).toEqual([[], []]);

    await refusalIn('ab-agents').click();
    await window.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust(,|$)/ })
      .click();
    await sidebar.getByText('Task branches start from main').waitFor();
    await window.page.keyboard.press('F1');
    await window.pick('>Agent Board: Commit Board', 'Commit Board');
    await expect.poll(marked).toContain('git');
  },
  180_000,
);
