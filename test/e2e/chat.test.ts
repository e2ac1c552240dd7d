import type { Frame } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lacks, seriousFindings } from '../support/browser';
import { chatProject, referenceServer } from '../support/chat';
import { ScriptedModel, toolCall } from '../support/model';
import type { Project } from '../support/project';
import { startVsCode, THEMES } from '../support/vscode';

describe.skipIf(lacks('chromium', 'code-server'))('the chat in VS Code', () => {
  let model: ScriptedModel;
  let code: Awaited<ReturnType<typeof startVsCode>>;
  let window: Awaited<ReturnType<typeof code.open>>;
  let project: Project;
  let chat: Frame;

  const button = (name: string) => chat.getByRole('button', { name, exact: true }).last();
  const box = () => chat.getByLabel('Message', { exact: true });
  const log = () => chat.getByRole('log');
  const answered = async (text: string) => {
    await log().getByText(text).last().waitFor();
    await button('Send (Enter)').waitFor();
  };
  const say = async (text: string) => {
    await box().fill(text);
    await button('Send (Enter)').click();
  };

  beforeAll(async () => {
    model = await ScriptedModel.start();
    project = chatProject({
      'mcp.json': JSON.stringify({ mcpServers: { all: { command: 'node', args: [referenceServer('everything')] } } }),
    });
    code = await startVsCode({ model });
    window = await code.open(project.root);
    chat = await window.sidebar();
    await button('Chat').click();
  });
  afterAll(async () => {
    await code?.stop();
    model.stop();
  });

  test('a mention completes and becomes a chip, a removed chip stays out, and "Show request" is what is sent', async () => {
    await box().fill('See #nowhere/x.ts ');
    await chat.getByText('matches no file').waitFor();
    await box().fill('Are prices right in #slgn');
    await chat.getByRole('option', { name: 'login.ts' }).waitFor();
    await box().press('Enter');
    await button('Remove src/login.ts').waitFor();
    await button('Remove Prices are stored in cents.').click();
    await button('Show request').click();
    await chat.locator('dialog pre').first().waitFor();
    const shown = await chat.locator('dialog pre').allTextContents();
    await button('Close (Esc)').click();

    model.script('Use this:\n\n```ts src/login.ts\nexport function login(user) {\n  return user.ok === true;\n}\n```');
    await box().press('Enter');
    await answered('Use this:');
    const [{ system, last }] = model.requests;
    expect(shown.slice(0, 2)).toEqual([system, last]);
    expect([last.includes('user.ok'), system.includes('cents')]).toEqual([true, false]);
  });

  test('code is coloured, and applied through a diff', async () => {
    await chat.locator('.hljs-keyword').first().waitFor();
    await button('Apply through a diff').click();
    await chat.locator('.patch .added', { hasText: '=== true' }).waitFor();
    expect(project.read('../src/login.ts')).not.toContain('true');
    await button('Apply').click();
    await expect.poll(() => project.read('../src/login.ts')).toContain('user.ok === true');
  });

  test('one tool call is approved and one rejected, in line', async () => {
    model.script(
      toolCall('writeFile', { path: 'a.txt', content: 'A' }),
      toolCall('writeFile', { path: 'b.txt', content: 'B' }),
      'Only one.',
    );
    await say('Write two files');
    await log().getByRole('button', { name: 'Approve' }).click();
    await log().getByLabel('Approval: Create b.txt').getByLabel('Reason to reject').fill('One will do');
    await button('Reject').click();
    await answered('Only one.');
    expect([project.has('../a.txt'), project.has('../b.txt')]).toEqual([true, false]);
    expect(model.requests[2].last).toContain('One will do');
  });

  test('a revert keeps the later messages, and a summary takes the place of older turns', async () => {
    await log().getByLabel('Answer', { exact: true }).first().getByLabel('Revert to here').click();
    await log().getByText('Only one.').waitFor({ state: 'detached' });
    await button('Bring them back').click();
    await answered('Only one.');

    model.script('We fixed the login.', 'Next.');
    await button('Summarise older turns').click();
    await answered('We fixed the login.');
    await say('Go on');
    await answered('Next.');
    expect(model.requests[1].system).toContain('We fixed the login.');
    expect(model.requests[1].messages[0].content).toBe('Write two files');
    expect(await log().textContent()).toContain('Are prices right');
  });

  test('a stopped answer stays, and a retry and an edit are versions of the question', async () => {
    model.script({ text: 'Half of it', ending: 'hang' }, 'All of it', 'Edited answer');
    await say('Tell me');
    await log().getByText('Half of it').waitFor();
    await button('Stop').click();
    await button('Try again').click();
    await answered('All of it');
    await log().getByText('Tell me').hover();
    await button('Edit and resend').click();
    await say('Tell me more');
    await answered('Edited answer');
    expect(JSON.stringify(model.requests[2].messages)).not.toContain('of it');
    await button('Earlier version').click();
    await answered('All of it');
  });

  test('a mode switch starts a new thread, where an MCP server is approved and called', async () => {
    await button('Agile').click();
    await log().getByText('Work from the board').waitFor();
    await button('Tools').click();
    await button('Approve and start').click();
    await chat.getByText('Running', { exact: true }).waitFor();
    await button('Back to the chat').click();
    model.script(toolCall('all__echo', { message: 'hello' }), 'It echoed.');
    await say('Echo');
    await log().getByRole('button', { name: 'Approve' }).click();
    await answered('It echoed.');
    expect(model.requests[1]).toMatchObject({ last: 'Echo: hello', tools: expect.arrayContaining(['addTask']) });
    expect(await project.call('threads')).toMatchObject([{ mode: 'agile', messages: 3 }, { mode: 'vibe' }]);
  });

  test("an editor command attaches the selection, and the model's text stays text in every theme", async () => {
    await window.page.locator('.command-center-center').click();
    await window.pick('login.ts');
    await window.page.locator('.view-line', { hasText: 'user.ok' }).click({ clickCount: 3 });
    await window.run('Agent Board: Explain');
    await button('Remove src/login.ts:2').waitFor();
    const image = `${model.origin}/x.png`;
    model.script(
      `<img src="${image}" onerror="window.ran=1"><script>window.ran=1</script>\n\n![a](${image}) [b](command:agentBoard.open) [c](javascript:ran=1)\n\n\`\`\`js\nconst a = "b" + f(1); // c\n\`\`\`\n\nEnd.`,
    );
    await box().press('Enter');
    await answered('End.');
    expect(model.requests[0].last).toMatch(/lines 2-2:\n```ts\n {2}return user.ok === true;\n```\n\nExplain/);
    expect(await log().locator('img, script, a:not([href^="http"])').count()).toBe(0);
    expect(await chat.evaluate('window.ran')).toBeUndefined();
    await button('Insert at the cursor').click();
    await window.page.locator('.view-line', { hasText: 'f(1)' }).waitFor();
    for (const theme of Object.values(THEMES)) {
      await window.setTheme(theme, chat);
      expect(await seriousFindings(chat)).toEqual([]);
    }
  });

  test('Fix takes the unsaved text and its errors, and code becomes a task', async () => {
    await window.page.locator('.view-line', { hasText: 'f(1)' }).click({ clickCount: 3 });
    await window.page.locator('.squiggly-error').first().waitFor();
    await window.run('Agent Board: Fix');
    await expect.poll(() => box().inputValue()).toContain("Cannot find name 'f'");
    await window.run('Agent Board: Create Task from Code');
    await window.page.getByText('What is to be done here?').waitFor();
    await window.page.keyboard.type('Define f\n');
    await expect
      .poll(() => project.has('TASK-8.md') && project.read('TASK-8.md'))
      .toMatch(/title: Define f.*src\/login.ts:2.*f\(1\)/s);
  });
});
