import { readFileSync } from 'node:fs';
import type { Frame, Page } from 'playwright-core';
import { ADDRESS, card, idsIn, launchBrowser, printed } from '../support/browser';
import { Project } from '../support/project';
import { startVsCode } from '../support/vscode';
import { makeBoard } from './make-board';
import { median, printHead, printRow, sample } from './timing';

/** From each key press to the end of the frame that shows it. */
const RECORD_PAINTS = `
  window.paints = [];
  addEventListener('keydown', (event) => {
    if (event.key !== 'Shift') requestAnimationFrame(() => setTimeout(() => paints.push(performance.now() - event.timeStamp)));
  }, true);`;

async function measureBoard(title: string, project: Project, page: Page, frame: Frame) {
  await frame.locator('[data-task-id]').first().waitFor();
  await frame.evaluate(RECORD_PAINTS);
  const paintsOf = async (keys: string[]) => {
    for (const key of keys) {
      await page.waitForTimeout(500);
      await page.keyboard.press(key);
    }
    await page.waitForTimeout(500);
    return frame.evaluate('paints.splice(0)');
  };
  const spread = (times: number[]) => `${median(times).toFixed(0)} ms (worst ${Math.max(...times).toFixed(0)})`;

  printHead(title, 'Measure', 'Result', 'Target');
  printRow('DOM elements', await frame.evaluate('document.querySelectorAll("*").length'), 'under 5,000');

  const saves = [];
  for (const id of (await idsIn(frame, 'todo')).slice(0, 7)) {
    await page.waitForTimeout(500);
    const seen = frame.evaluate(
      `new Promise((resolve) => new MutationObserver(() => document.body.textContent.includes('Saved ${id}.') && resolve(Date.now())).observe(document.body, { subtree: true, childList: true, characterData: true }))`,
    );
    await card(frame, id).waitFor();
    const start = Date.now();
    project.replace(`${id}.md`, /title: .*/, `title: Saved ${id}.`);
    saves.push((await seen) - start);
  }
  printRow('Saved file on the board', spread(saves), 'under 200 ms');

  await frame.getByRole('listbox').first().focus();
  await paintsOf(['ArrowDown']);
  printRow(
    'Move painted',
    spread(
      await paintsOf(['Shift+ArrowRight', 'Shift+ArrowDown', 'Shift+ArrowLeft'].flatMap((key) => [key, key, key])),
    ),
    'two frames, 33 ms',
  );
  await paintsOf(['/']);
  printRow('Filter keystroke painted', spread(await paintsOf([...'invoice @ana'])), 'two frames, 33 ms');
}

export async function benchPage(size: number, seed: number) {
  const project = new Project(undefined, makeBoard(size, 'ours', seed));
  const server = project.spawn(['serve', '--no-open']);
  const [address, browser] = await Promise.all([printed(server, ADDRESS), launchBrowser()]);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(address);
  await measureBoard(`${size.toLocaleString('en')} tasks in a browser`, project, page, page.mainFrame());
  await page.waitForTimeout(3000);
  if (process.platform === 'linux') {
    const peak = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))[1];
    printRow(
      "Host's peak memory, from no cache, search included",
      `${(Number(peak) / 1024).toFixed(0)} MB`,
      'under 250 MB',
    );
  }
  server.kill();
  await browser.close();
}

/** It looks for itself, since a locator's pauses grow to half a second. */
async function timeOpening(page: Page) {
  const start = performance.now();
  await page.locator('.activitybar a.action-label[aria-label^="Agent Board"]').click();
  const hasCard = (frame: Frame) =>
    frame.evaluate('Boolean(document.querySelector("[data-task-id]"))').catch(() => false);
  while (!(await hasCard(page.frames().at(-1)))) await page.waitForTimeout(25);
  return performance.now() - start;
}

export async function benchVsCode(size: number, seed: number) {
  const project = new Project(undefined, makeBoard(size, 'ours', seed));
  project.cli(['search', 'warm']);
  const code = await startVsCode();
  try {
    let window: Awaited<ReturnType<typeof code.open>>;
    const opening = await sample(3, async () => {
      await window?.run('View: Show Explorer');
      window = await code.open(project.root);
      await window.page.waitForTimeout(4000);
      return timeOpening(window.page);
    });
    await window.page.waitForTimeout(1000);
    await measureBoard(
      `${size.toLocaleString('en')} tasks in the VS Code sidebar`,
      project,
      window.page,
      await window.sidebar(),
    );
    printRow('From a click on the icon to the board', `${opening.toFixed(0)} ms`, '');
  } finally {
    await code.stop();
  }
}
