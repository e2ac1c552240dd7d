import { execFileSync, spawn } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { ADDRESS, launchBrowser, printed } from '../support/browser';
import { CLI } from '../support/project';
import { cleanEnv, scratchFolder } from '../support/scratch';
import { makeBoard } from './make-board';
import { printHead, printRow, sample, timeProcess } from './timing';

const TARGETS = {
  command: { 100: 4, 1000: 10, 10000: 30 },
  cold: { 1000: 4, 10000: 8 },
  firstCard: { 100: 2, 1000: 4, 10000: 10 },
};

/** Gives its native program, which is quicker than going through the Node script in its `bin`. */
export function installBacklog() {
  const folder = scratchFolder('backlog-md');
  execFileSync('npm', ['install', '--prefix', folder, '--no-save', '--ignore-scripts', 'backlog.md@1.52.0'], {
    stdio: 'ignore',
  });
  const build = readdirSync(join(folder, 'node_modules')).find((name) => name.startsWith('backlog.md-'));
  if (!build) throw new Error('Backlog.md has no build for this platform.');
  return [join(folder, 'node_modules', build, 'backlog')];
}

/** Our arguments and Backlog.md's, for run number `n`. */
const COMMANDS = {
  list: () => [['list'], ['task', 'list', '--plain']],
  show: (n) => [
    ['show', `${40 + n}`],
    ['task', 'view', `${40 + n}`, '--plain'],
  ],
  move: (n) => [
    ['move', '50', n % 2 ? 'done' : 'review'],
    ['task', 'edit', '50', '--status', n % 2 ? 'Done' : 'Review', '--plain'],
  ],
  add: (n) => [
    ['add', `New task ${n}`],
    ['task', 'create', `New task ${n}`, '--plain'],
  ],
  search: () => [
    ['search', 'invoice retry'],
    ['search', 'invoice retry', '--plain'],
  ],
};

const freePort = () =>
  new Promise<number>((resolve) => {
    const server = createServer().listen(0, '127.0.0.1', () => {
      const { port } = server.address();
      server.close(() => resolve(port));
    });
  });

/** The page notes the time itself, since asking it from outside would add whatever it does next. */
const firstPaintOf = (selector: string) => `new MutationObserver((_, observer) => {
  if (!document.querySelector('${selector}')) return;
  observer.disconnect();
  requestAnimationFrame(() => setTimeout(() => console.log('painted ' + Date.now())));
}).observe(document, { subtree: true, childList: true })`;

/** From starting the server's process to a card on screen, in a browser that is already open. */
export async function timeFirstCard(browser, cwd: string, command: string[], isOurs: boolean) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(firstPaintOf(isOurs ? '[data-task-id]' : '[draggable=true]'));
  const port = await freePort();
  const start = Date.now();
  const server = spawn(command[0], [...command.slice(1), '--no-open', '--port', `${port}`], {
    cwd,
    env: cleanEnv,
    detached: true,
  });
  try {
    const address = await printed(server, isOurs ? ADDRESS : new RegExp(`:${port}`));
    const painted = page.waitForEvent('console', {
      predicate: (line) => line.text().startsWith('painted '),
      timeout: 180_000,
    });
    await page.goto(isOurs ? address : `http://127.0.0.1:${port}/`, { waitUntil: 'commit' });
    return Number((await painted).text().split(' ')[1]) - start;
  } finally {
    process.kill(-server.pid, 'SIGKILL');
    await page.close();
  }
}

export async function benchCommands(sizes: number[], seed: number) {
  const backlog = installBacklog();
  const ours = [process.execPath, CLI];
  const browser = await launchBrowser();
  printHead('Whole processes, median ms', 'Tasks', 'Step', 'Agent Board', 'Backlog.md', 'Ratio', 'Target');
  for (const size of sizes) {
    const [ourBoard, theirBoard] = [makeBoard(size, 'ours', seed), makeBoard(size, 'backlog', seed)];
    const theirRuns = size > 1000 ? 3 : 7;
    const report = (step: string, us: number, them: number, target?: number) =>
      printRow(
        size.toLocaleString('en'),
        step,
        us.toFixed(0),
        them.toFixed(0),
        `${(them / us).toFixed(1)}×`,
        target ? `${target}×${them / us < target ? ', missed' : ''}` : '',
      );

    for (const [step, argsFor] of Object.entries(COMMANDS)) {
      const us = await sample(11, (run) => timeProcess(ourBoard, [...ours, ...argsFor(run)[0]]));
      const them = await sample(theirRuns, (run) => timeProcess(theirBoard, [...backlog, ...argsFor(run)[1]]));
      report(step, us, them, TARGETS.command[size]);
      if (step !== 'list') continue;
      const cold = await sample(5, () => {
        rmSync(join(cleanEnv.HOME, '.cache/agent-board'), { recursive: true, force: true });
        return timeProcess(ourBoard, [...ours, 'list']);
      });
      report('list, no cache', cold, them, TARGETS.cold[size]);
    }
    const us = await sample(5, () => timeFirstCard(browser, ourBoard, [...ours, 'serve'], true));
    const them = await sample(size > 1000 ? 1 : 3, () =>
      timeFirstCard(browser, theirBoard, [...backlog, 'browser'], false),
    );
    report('start to first card', us, them, TARGETS.firstCard[size]);
  }
  await browser.close();
}
