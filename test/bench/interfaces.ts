import type { Frame } from 'playwright-core';
import { COMMAND_WORDS, loadCommand } from '../../ext/commands/table';
import { parametersOf } from '../../ext/hosts/cli/arguments';
import { ADDRESS, launchBrowser, printed } from '../support/browser';
import { connectMcp } from '../support/mcp';
import type { ScriptedModel } from '../support/model';
import type { Project } from '../support/project';
import { startVsCode } from '../support/vscode';

export interface Way {
  /** Undefined where the interface does not offer the message. */
  send(message, wantsResult: boolean): Promise<{ ms: number; result?: unknown } | undefined>;
  frame?: Frame;
  close(): unknown;
}

async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  const result = await work();
  return { ms: performance.now() - start, result };
}

async function argumentsFor({ type, ...fields }) {
  const command = await loadCommand(type);
  if (!command.cli) return ['call', JSON.stringify({ type, ...fields })];
  const name = Object.keys(COMMAND_WORDS).find((typed) => COMMAND_WORDS[typed] === type) ?? type;
  const flags = parametersOf(command).flatMap(({ field, flag }) =>
    [fields[field] ?? []].flat().map((value) => (value === true ? `--${flag}` : `--${flag}=${value}`)),
  );
  return [...name.split(' '), ...flags];
}

const commandLine = async (project: Project, model: ScriptedModel): Promise<Way> => ({
  async send(message, wantsResult) {
    if (message.type === 'undo' || message.type === 'redo') return undefined;
    const args = [...(await argumentsFor(message)), ...(wantsResult ? ['--json'] : [])];
    return timed(async () => {
      const { status, stdout, stderr } = await project.cliAsync(args, model.env);
      // A public board may have errors of its own.
      if (status !== 0 && message.type !== 'check') throw new Error(`${args.join(' ')}: ${stderr}`);
      return wantsResult ? JSON.parse(stdout) : undefined;
    });
  },
  close() {},
});

const MCP_CALLS = {
  add: (task) => ['create_tasks', { tasks: [task] }],
  list: ({ filter, ready }) => ['find_tasks', { query: ready ? 'is:ready' : filter }],
  search: ({ text }) => ['find_tasks', { query: text }],
  show: (fields) => ['get_task', fields],
  edit: (fields) => ['edit_task', fields],
  move: (fields) => ['move_task', fields],
  next: (fields) => ['next_task', fields],
  createPlan: ({ title }) => ['edit_plans', { kind: 'plan', action: 'create', name: title }],
  addTaskToPlan: ({ taskId, planId }) => ['edit_task', { id: taskId, plan: planId }],
  getPlan: ({ planId }) => ['get_plans', { kind: 'plan', id: planId }],
  createSprint: ({ name }) => ['edit_plans', { kind: 'sprint', action: 'create', name }],
  addTaskToSprint: ({ taskId, sprintId }) => ['edit_task', { id: taskId, sprint: sprintId }],
  startSprint: ({ sprintId }) => ['edit_plans', { kind: 'sprint', action: 'start', id: sprintId }],
  getSprint: ({ sprintId }) => ['get_plans', { kind: 'sprint', id: sprintId }],
  completeSprint: ({ sprintId }) => ['edit_plans', { kind: 'sprint', action: 'complete', id: sprintId }],
  remember: (fields) => ['remember', fields],
  memories: (fields) => ['search_memory', fields],
  diff: (fields) => ['plan_diff', fields],
};

async function mcp(project: Project): Promise<Way> {
  const { client, call } = await connectMcp(project.root);
  return {
    send: async ({ type, ...fields }) =>
      MCP_CALLS[type] && timed(async () => [await call(...MCP_CALLS[type](fields))].flat()[0]),
    close: () => client.close(),
  };
}

/** In the page: from posting a request to the end of the frame after its reply. */
const requestScript = (message: object, channel: string) => `new Promise((resolve, reject) => {
  const { post, target, view } = ${channel};
  const [id, start] = [-Math.random(), performance.now()];
  target.addEventListener('message', function hear({ data }) {
    if (typeof data === 'string' ? !data.startsWith('{"kind":"reply","id":' + id) : data.id !== id) return;
    target.removeEventListener('message', hear);
    view.requestAnimationFrame(() => setTimeout(() => {
      const ms = performance.now() - start;
      const { error, result } = typeof data === 'string' ? JSON.parse(data) : data;
      if (error) reject(new Error(error.message));
      else resolve({ ms, result: { id: result?.id } });
    }));
  });
  post({ kind: 'request', id, message: ${JSON.stringify(message)} });
})`;

const KEEP_SOCKET = `WebSocket = class extends WebSocket { constructor(url) { super(url); window.socket = this; } }`;
const BROWSER_CHANNEL = '{ post: (message) => socket.send(JSON.stringify(message)), target: socket, view: window }';
const WEBVIEW_CHANNEL = `((view) => ({ post: (message) => __vscode_post_message__('onmessage', { message }), target: view, view }))(
  document.querySelector('#active-frame').contentWindow)`;

async function browser(project: Project, model: ScriptedModel): Promise<Way> {
  const server = project.spawn(['serve', '--no-open'], model.env);
  const [address, chromium] = await Promise.all([printed(server, ADDRESS), launchBrowser()]);
  const page = await chromium.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(KEEP_SOCKET);
  await page.goto(address);
  return {
    send: (message) => page.evaluate(requestScript(message, BROWSER_CHANNEL)),
    frame: page.mainFrame(),
    close: () => Promise.all([server.kill(), chromium.close()]),
  };
}

async function vsCode(project: Project, model: ScriptedModel): Promise<Way> {
  const code = await startVsCode({ model });
  const frame = await (await code.open(project.root)).sidebar();
  return {
    send: (message) => frame.parentFrame().evaluate(requestScript(message, WEBVIEW_CHANNEL)),
    frame,
    close: code.stop,
  };
}

export const INTERFACES = { 'VS Code': vsCode, Browser: browser, CLI: commandLine, MCP: mcp };
