import type { ChildProcess } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Frame, type FrameLocator, type Page } from 'playwright-core';
import { findTool, root } from '../../scripts/tools.mjs';

/** Under CI nothing is skipped: a missing program fails the test. */
export const lacks = (...tools: string[]) => !process.env.CI && tools.some((name) => !findTool(name));

export const launchBrowser = () =>
  chromium.launch({ executablePath: findTool('chromium'), args: ['--disable-quic', '--disable-component-update'] });

/** The first match of `pattern` in what a process prints. */
export function printed(child: ChildProcess, pattern: RegExp) {
  return new Promise<string>((resolve, reject) => {
    let output = '';
    const hear = (chunk: Buffer) => {
      output += chunk;
      const match = pattern.exec(output);
      if (match) resolve(match[1] ?? match[0]);
    };
    child.stdout.on('data', hear);
    child.stderr.on('data', hear);
    child.on('exit', () => reject(new Error(`The process ended:\n${output}`)));
  });
}

export const ADDRESS = /(http:\/\/127\.0\.0\.1:\d+\/\S*)\s/;

type Surface = Page | Frame | FrameLocator;

export const card = (surface: Surface, id: string) => surface.locator(`[data-task-id="${id}"]`);

export const stage = (surface: Surface, id: string) => surface.locator(`[data-stage="${id}"]`);

export const idsIn = (surface: Surface, id: string) =>
  stage(surface, id)
    .locator('[data-task-id]')
    .evaluateAll((cards) => cards.map((element) => element.dataset.taskId));

export async function seriousFindings(frame: Page | Frame) {
  await frame.evaluate(readFileSync(join(root, 'node_modules/axe-core/axe.min.js'), 'utf8'));
  const { violations } = await frame.evaluate('axe.run(document, { iframes: false })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 120)} ${node.failureSummary}`));
}
