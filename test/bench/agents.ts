import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { Page } from 'playwright-core';
import { ADDRESS, card, idsIn, launchBrowser, printed } from '../support/browser';
import { ScriptedModel, toolCall } from '../support/model';
import { Project } from '../support/project';
import { writeFiles } from '../support/scratch';
import { makeBoard } from './make-board';
import { median, printHead, printRow } from './timing';

const ms = (times: number[]) => `${median(times).toFixed(0)} ms`;

/** The board, and 500 source files. */
function projectOf(size: number, seed: number) {
  const project = new Project(undefined, makeBoard(size, 'ours', seed));
  const code = (index: number) => `export const value${index} = ${index};\n`.repeat(300);
  writeFiles(
    project.root,
    Object.fromEntries(
      Array.from({ length: 500 }, (_, index) => [`src/part${index % 25}/file${index}.ts`, code(index)]),
    ),
  );
  project.commitAll().cli(['trust', 'lm-studio']);
  return project;
}

/** When each phase of a run was first reported to the page. */
function followPhases(page: Page) {
  const phases = new Map<string, number>();
  page.on('websocket', (socket) =>
    socket.on('framereceived', ({ payload }) => {
      if (!payload.includes('"kind":"activity"')) return;
      for (const { id, text, state } of JSON.parse(String(payload)).state.runs)
        for (const key of [`${id} ${text}`, `${id} ${state}`]) if (!phases.has(key)) phases.set(key, performance.now());
    }),
  );
  return phases;
}

async function inPage(size: number, seed: number, model: ScriptedModel) {
  const project = projectOf(size, seed);
  const server = project.spawn(['serve', '--no-open'], model.env);
  const [address, browser] = await Promise.all([printed(server, ADDRESS), launchBrowser()]);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const phases = followPhases(page);
  await page.goto(address);
  await page.locator('[data-task-id]').first().waitFor();
  const ids = await idsIn(page, 'todo');
  const start = async (id: string) => {
    await card(page, id).click();
    await page.waitForTimeout(1200);
    const at = performance.now();
    await page.keyboard.press('r');
    return at;
  };

  const [own, worktree, token] = [[], [], []];
  for (const id of ids.slice(0, 5)) {
    let sentAt = 0;
    const seen = page.evaluate(
      `new Promise((resolve) => new MutationObserver(() => document.querySelector('.streaming')?.textContent.includes('${id}') && requestAnimationFrame(() => resolve(Date.now()))).observe(document.body, { subtree: true, childList: true, characterData: true }))`,
    );
    model.script(async () => {
      await page.waitForTimeout(300);
      sentAt = Date.now();
      return { text: `${id} is done`, delayMs: 100 };
    });
    const pressedAt = await start(id);
    token.push((await seen) - sentAt);
    worktree.push(phases.get(`${id} Reading the project`) - phases.get(`${id} Opening its branch`));
    own.push(model.requests[0].at - pressedAt - worktree.at(-1));
    while (!phases.has(`${id} done`)) await page.waitForTimeout(50);
  }

  model.script().otherwise = { text: 'token '.repeat(20_000), delayMs: 4 };
  for (const id of ids.slice(5, 9)) await start(id);
  while (model.open < 4) await page.waitForTimeout(50);
  const frames: number[] = await page.evaluate(`new Promise((resolve) => {
    const times = [];
    const frame = (now) => (times.push(now) < 300 ? requestAnimationFrame(frame) : resolve(times.slice(1).map((time, index) => time - times[index])));
    requestAnimationFrame(frame);
  })`);
  printRow(
    size.toLocaleString('en'),
    ms(own),
    ms(worktree),
    ms(token),
    `${ms(frames)} (worst ${Math.max(...frames).toFixed(0)})`,
  );
  server.kill();
  await browser.close();
}

/** In this process, so that the heap can be read after a collection. */
async function longRun(seed: number, model: ScriptedModel) {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const project = projectOf(100, seed);
  Object.assign(process.env, model.env);
  const heap = [];
  let step = 0;
  model.script().otherwise = () => {
    model.requests = [];
    if (++step % 250 === 0) {
      collect();
      heap.push(process.memoryUsage().heapUsed / 1024 ** 2);
    }
    return step < 1000 ? toolCall('readFile', { path: `src/part${step % 25}/file${step % 500}.ts` }) : 'Done.';
  };
  const start = performance.now();
  await project.call('run', { id: '1', backend: 'lm-studio' });
  printHead('A run of 1,000 steps, each reading 8 KB', 'Heap at step 250', '500', '750', '1,000', 'Time a step');
  printRow(...heap.map((size) => `${size.toFixed(1)} MB`), ms([(performance.now() - start) / 1000]));
}

export async function benchAgents(size: number, seed: number) {
  const model = await ScriptedModel.start();
  printHead(
    'Runs in a browser, with an instant model',
    'Tasks',
    'Run to request (target 100 ms)',
    'Worktree and first commit',
    'First token on screen (50 ms)',
    'Frame with four runs at 200 tokens a second',
  );
  for (const count of new Set([100, size])) await inPage(count, seed, model);
  await longRun(seed, model);
  model.stop();
}
