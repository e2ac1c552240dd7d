import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lacks } from '../support/browser';
import { Project, taskText } from '../support/project';
import { startVsCode } from '../support/vscode';

const FILES = {
  'board.yaml': 'board:\n  stages: [todo, in-progress, done]\n',
  'TASK-1.md': taskText(
    'id: TASK-1\ntitle: Store sessions\nstage: todo\npriority: high\nlabels: [auth]',
    'In Redis.\n',
  ),
  'TASK-2.md': `\ufeff${taskText('id: TASK-2\ntitle: Add login\ndependsOn: [1]', 'After TASK-1.\n').replaceAll('\n', '\r\n')}`,
  'TASK-3.md': taskText('id: TASK-3\ntitle: Add logout\n\n'),
  'copy.md': '',
  'mcp.json': '{ "mcpServers": { "docs": { "url": "https://docs.test",\n} } }',
  'sessions/TASK-1/log.md': 'A log',
  '../src/login.ts': '// See TASK-1 first.\n// TODO: limit the attempts\nexport {};\n',
};

describe.skipIf(lacks('chromium', 'code-server'))('editing by hand in VS Code', () => {
  let code: Awaited<ReturnType<typeof startVsCode>>;
  let project: Project;
  let window: Awaited<ReturnType<typeof code.open>>;
  beforeAll(async () => {
    project = new Project(FILES).commitAll();
    code = await startVsCode();
    window = await code.open(project.root);
  });
  afterAll(() => code?.stop());

  const find = (selector: string, hasText?: string | RegExp) => window.page.locator(selector, { hasText }).first();
  const type = (text: string) => window.page.keyboard.type(text, { delay: 20 });
  async function press(...keys: string[]) {
    for (const key of keys) await window.page.keyboard.press(key);
  }
  async function choose(widget: string, label: string) {
    await find(`${widget} .monaco-list-row.focused`, label).waitFor();
    await press('Enter');
  }
  const saved = async (path: string) => {
    await press('Control+s');
    return project.read(path);
  };

  test('a misspelt stage is underlined as it is typed, and a quick fix mends it', async () => {
    await window.openFile('TASK-3.md', '4');
    await find('.codelens-decoration', 'Show on board').waitFor();
    await type('stage: in-porgress');
    const [squiggle, line] = [find('.squiggly-warning'), find('.view-line > span', 'in-porgress')];
    await expect
      .poll(async () => Math.round(((await squiggle.boundingBox()).width / (await line.boundingBox()).width) * 18))
      .toBe('in-porgress'.length);
    await press('Escape', 'Control+.');
    await choose('.action-widget', 'Change to in-progress');
    await squiggle.waitFor({ state: 'detached' });
    await expect.poll(() => saved('TASK-3.md')).toContain('stage: in-progress\n');
  });

  test('keys and tasks complete without being asked for', async () => {
    await press('End', 'ArrowDown');
    await type('dep');
    await choose('.suggest-widget', 'dependsOn');
    await type('sess');
    await choose('.suggest-widget', 'Store sessions');
    await expect.poll(() => saved('TASK-3.md')).toContain('\ndependsOn: TASK-1\n');
  });

  test('a lens moves the task', async () => {
    await find('.codelens-decoration a', 'Move').click();
    await window.pick('Done');
    await expect.poll(() => project.read('TASK-3.md')).toContain('stage: done\n');
  });

  test('an id in a source comment has a card, references and a definition', async () => {
    await window.openFile('login.ts', '1:10');
    await press('Control+k', 'Control+i');
    await find('.monaco-hover', /TASK-1 Store sessions.*To Do · high · #auth.*In Redis/s).waitFor();
    await press('Escape', 'Shift+F12');
    await find('.peekview-title', /References \(5\)/).waitFor();
    await press('Escape', 'F12');
    await find('.tab.active', 'TASK-1.md').waitFor();
  });

  test('a rename rewrites the board, and one undo takes it back', async () => {
    await window.openFile('TASK-1.md', '2:8');
    await press('F2');
    await find('.rename-box input').fill('TASK-10');
    await press('Enter');
    await expect
      .poll(() => project.read('TASK-2.md'))
      .toBe(FILES['TASK-2.md'].replace(/\[1\]/, '[TASK-1]').replaceAll('TASK-1', 'TASK-10'));
    await expect
      .poll(() => project.has('TASK-10.md') && project.read('TASK-10.md'))
      .toBe(FILES['TASK-1.md'].replace('TASK-1', 'TASK-10'));
    expect(['TASK-1.md', 'sessions/TASK-10/log.md'].map((path) => project.has(path))).toEqual([false, true]);

    await press('Control+z');
    await find('.tab', 'TASK-1.md').waitFor();
    await expect.poll(() => window.page.locator('.tab.dirty').count()).toBe(3);
    await window.run('File: Save All Files');
    await expect.poll(() => project.git('status', '--short')).toBe(' M .tasks/TASK-3.md');
  });

  test('a TODO comment becomes a task that links back', async () => {
    await window.openFile('login.ts', '2:8');
    await press('Control+.');
    await choose('.action-widget', 'Turn this comment into a task');
    await find('.view-line', /TODO\(TASK-4\)/).waitFor();
    expect(await project.call('show', { id: '4' })).toMatchObject({
      title: 'Limit the attempts',
      description: 'From [src/login.ts:2](../src/login.ts#L2).',
    });

    await find('.notification-toast .monaco-button', 'Show on board').click();
    await find('.tab', 'TASK-3.md').click();
    await find('iframe.webview').waitFor();
    await (await window.sidebar()).getByRole('button', { name: 'src/login.ts:2' }).click();
    await find('.tab.active', 'login.ts').waitFor();
    await find('.statusbar-item', 'Ln 2,').waitFor();
    await window.run('View: Show Explorer');
  });

  test('an empty file offers templates as snippets', async () => {
    await window.openFile('copy.md');
    await type('bu');
    await choose('.suggest-widget', 'bug');
    await find('.view-line', /What.is.to.be.done/).waitFor();
    await type('It crashes');
    await press('Tab');
    await type('On save.');
    await expect
      .poll(() => saved('copy.md'))
      .toMatch(/^---\nid: TASK-5\ntitle: It crashes\n.*labels: \[bug\].*---\n\nOn save.\n\n## Steps/s);
  });

  test('a second task with one id gets a new one', async () => {
    project.write({ 'TASK-2-b.md': FILES['TASK-2.md'] });
    await find('.explorer-item', 'TASK-2-b.md').dblclick();
    await find('.squiggly-error').waitFor();
    await find('.view-line', 'id:').click();
    await press('Control+.');
    await choose('.action-widget', 'Give this task a new id');
    await expect
      .poll(() => project.has('TASK-6-b.md') && project.read('TASK-6-b.md'))
      .toBe(FILES['TASK-2.md'].replace('TASK-2', 'TASK-6'));
  });

  test("symbol search finds a task, and the commit message takes the branch's", async () => {
    await find('.command-center-center').click();
    await window.pick('#store sess', 'TASK-1 Store sessions');
    await find('.tab.active', 'TASK-1.md').waitFor();
    await find('.codelens-decoration a', 'Start').click();
    await find('.statusbar-item', 'TASK-1 Store sessions').waitFor();
    await window.run('Put Task Id in Commit Message');
    await find('.scm-editor .monaco-editor.focused .view-line', /^TASK-1:/).waitFor();
    await type('Store');
    await find('.scm-editor .view-line', /^TASK-1:.Store$/).waitFor();
  });

  test('mcp.json completes from its schema', async () => {
    await window.openFile('mcp.json', '2:1');
    await type('"time');
    await find('.suggest-widget .monaco-list-row', 'timeout').waitFor();
    await press('Escape');
  });

  test("VS Code's own MCP support starts the server and finds its tools", async () => {
    code.configure({ 'chat.disableAIFeatures': false });
    window = await code.open(new Project({}).root);
    await window.sidebar();
    for (const action of ['Start Server', 'Show Output']) {
      await find('.part.statusbar').click({ position: { x: 600, y: 5 } });
      await press('F1');
      await window.pick('>MCP: List Servers', 'MCP: List Servers');
      await window.pick('Agent Board');
      await window.pick(action);
      await find('.part.panel .view-line').waitFor();
    }
    await find('.view-line', /Discovered.12.tools/).waitFor();
  });
});
