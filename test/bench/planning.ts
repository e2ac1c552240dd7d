import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { dispatch } from '../../ext/commands/dispatch';
import { today } from '../../ext/model/dates';
import { addDays } from '../../ext/model/planning/days';
import { MarkdownStateManager } from '../../ext/store/markdown-state-manager';
import { ADDRESS, launchBrowser, printed } from '../support/browser';
import { CLI, Project, taskText } from '../support/project';
import { cleanEnv } from '../support/scratch';
import { makeBoard } from './make-board';
import { printHead, printRow, sample, timeProcess } from './timing';

const COMMITS = 5000;
const NODES = 500;

/** The board is committed whole, and then each commit moves one task, spread evenly over the days up to now. */
function addHistory(project: Project, size: number, days: number) {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const timeOf = (mark: number) => Math.floor(Date.now() / 1000 - ((COMMITS - mark) * days * 86_400) / COMMITS);
  project.git('commit', '--amend', '--no-edit', `--date=@${timeOf(0)} +0000`);
  const stream = Array.from({ length: COMMITS }, (_, index) => {
    const path = `TASK-${1 + (((index >> 1) * 7919) % size)}.md`;
    const text = project
      .read(path)
      .replace(/stage: .*/, `stage: ${index % 2 ? 'done' : 'in-progress'}`)
      .replace('sprint:', index > COMMITS - 200 ? 'sprint: now' : 'sprint:');
    const from = index === 0 ? 'from refs/heads/main^0\n' : '';
    return `commit refs/heads/main\ncommitter Ana <ana@example.com> ${timeOf(index)} +0000\n${data('Work')}${from}M 100644 inline .tasks/${path}\n${data(text)}`;
  });
  execFileSync('git', ['fast-import', '--quiet'], { cwd: project.root, env: cleanEnv, input: stream.join('') });
  project.git('reset', '--hard');
  project.git('gc', '--quiet');
  project.write({ 'sprints/now.md': taskText(`status: active\nstart: ${addDays(today(), -10)}`) });
}

const report = (step: string, ms: number, most?: number) =>
  printRow(step, ms.toFixed(0), most ? `${most}${ms > most ? ', missed' : ''}` : '');

async function timeGraph(project: Project) {
  const tasks = Array.from({ length: NODES }, (_, index) => ({
    title: `Step ${index}`,
    storyPoints: 1 + (index % 5),
    dependsOn: [...new Set([1 + ((index * 7) % 31), 1 + ((index * 13) % 97)])]
      .filter((back) => back <= index)
      .map((back) => index + 1 - back),
  }));
  await project.call('acceptPlan', { proposal: { title: 'Large', tasks } });
  const server = project.spawn(['serve', '--no-open']);
  const [url, browser] = await Promise.all([printed(server, ADDRESS), launchBrowser()]);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url);
  await page.locator('[data-task-id]').first().waitFor();
  const show = (screen: string) =>
    page.evaluate(`new Promise((resolve) => {
      const start = performance.now();
      [...document.querySelectorAll('.screens button')].find((tab) => tab.textContent.includes('${screen}')).click();
      const wait = () => ('${screen}' === 'Board' || document.querySelector('.node') ? setTimeout(() => resolve(performance.now() - start)) : requestAnimationFrame(wait));
      requestAnimationFrame(wait);
    })`) as Promise<number>;
  const time = await sample(5, () => show('Board').then(() => show('Plans')));
  await browser.close();
  server.kill();
  return time;
}

export async function benchPlanning(size: number, seed: number) {
  const project = new Project(undefined, makeBoard(size, 'ours', seed));
  addHistory(project, size, 365);
  printHead(
    `Planning: ${size.toLocaleString('en')} tasks, ${COMMITS.toLocaleString('en')} commits over a year, median ms`,
    'Step',
    'Agent Board',
    'At most',
  );

  const store = new MarkdownStateManager(project.folder);
  await store.read();
  store.isWatched = true;
  const forget = () => rmSync(join(store.location.cacheFolder, 'history'), { force: true });
  const inOpenBoard = async (before: (run: number) => unknown, run: number) => {
    await before(run);
    const start = performance.now();
    await dispatch({ type: 'insights' }, { store, programFolder: '' });
    return performance.now() - start;
  };
  const commit = async (run: number) => {
    project.replace(`TASK-${run + 2}.md`, /points: .*/, 'points: 13');
    project.commitAll();
    await store.refresh();
  };
  report('insights in an open board, the first time', await sample(3, (run) => inOpenBoard(forget, run)), 2000);
  report('the same again', await sample(7, (run) => inOpenBoard(() => {}, run)), 200);
  report('the same after a new commit', await sample(7, (run) => inOpenBoard(commit, run)), 200);
  for (const command of ['insights', 'report', 'next'])
    report(
      `${command} as a command, with caches`,
      await sample(5, () => timeProcess(project.root, [process.execPath, CLI, command, '--json'])),
    );
  report(`a graph of ${NODES} tasks, from the click to its paint`, await timeGraph(project));
}
