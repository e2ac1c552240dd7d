import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { BoardLocation } from '../../ext/store/location';
import { launchBrowser } from '../support/browser';
import { CLI, Project } from '../support/project';
import { cleanEnv } from '../support/scratch';
import { timeFirstCard } from './commands';
import { makeBoard } from './make-board';
import { median, printHead, printRow, sample, timeProcess } from './timing';

const COMMITS = 5000;
const BRANCHES = 500;

/** Each commit on main re-estimates a task, one in a hundred of them TASK-7. Each branch starts a task. */
function addHistory(project: Project, size: number) {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commit = (ref: string, mark: number, from: string, number: number, text: string) =>
    `commit ${ref}\nmark :${mark}\ncommitter Ana <ana@example.com> ${1_800_000_000 + mark} +0000\n${data('Work')}from ${from}\nM 100644 inline .tasks/TASK-${number}.md\n${data(text)}`;
  const stream = [];
  for (let mark = 1; mark <= COMMITS; mark++) {
    const number = mark % 100 === 0 ? 7 : 1 + ((mark * 7919) % size);
    stream.push(
      commit(
        'refs/heads/main',
        mark,
        mark === 1 ? 'refs/heads/main^0' : `:${mark - 1}`,
        number,
        project.read(`TASK-${number}.md`).replace(/points: \d+/, `points: ${mark}`),
      ),
    );
  }
  for (let index = 1; index <= BRANCHES; index++) {
    const number = 1 + ((index * 13) % size);
    stream.push(
      commit(
        `refs/heads/task/TASK-${number}-work-${index}`,
        COMMITS + index,
        `:${COMMITS - index * 3}`,
        number,
        project.read(`TASK-${number}.md`).replace(/stage: .*/, 'stage: review'),
      ),
    );
  }
  execFileSync('git', ['fast-import', '--quiet'], { cwd: project.root, env: cleanEnv, input: stream.join('') });
  project.git('reset', '--hard');
  project.git('gc', '--quiet');
}

export async function benchGit(size: number, seed: number) {
  const [plain, project] = [0, 1].map(() => new Project(undefined, makeBoard(size, 'ours', seed)));
  addHistory(project, size);
  const ids = Array.from({ length: 50 }, (_, index) => `${size - index}`);
  for (const [branch, fields] of [
    ['moves', { stage: 'review', points: 4 }],
    ['links', { dependsOn: ['1'] }],
    ['archived', {}],
  ] as const) {
    project.git('switch', '-c', branch, 'main');
    await project.call(branch === 'archived' ? 'archive' : 'edit', { id: ids, ...fields });
    project.commitAll();
  }

  const time = (runs: number, ...command: string[]) => sample(runs, () => timeProcess(project.root, command));
  const ours = (runs: number, ...args: string[]) => time(runs, process.execPath, CLI, ...args);
  const node = await time(11, process.execPath, '-e', '');
  const report = (step: string, us: number, reference: number, most: number) =>
    printRow(
      step,
      us.toFixed(0),
      reference.toFixed(0),
      `${(us / reference).toFixed(1)}×`,
      `${most}×${us / reference > most + 0.05 ? ', missed' : ''}`,
    );

  printHead(
    `${size.toLocaleString('en')} tasks, ${COMMITS.toLocaleString('en')} commits, ${BRANCHES} branches, median ms`,
    'Step',
    'Agent Board',
    'Reference',
    'Ratio',
    'At most',
  );
  for (const [branch, what] of [
    ['moves', 'moved and re-estimated'],
    ['links', 'with a new dependency'],
    ['archived', 'archived'],
  ]) {
    project.git('switch', branch);
    project.cli(['list']);
    report(
      `diff main HEAD, 50 tasks ${what}`,
      await ours(11, 'diff', 'main', 'HEAD'),
      node + (await time(11, 'git', 'diff', 'main...HEAD')),
      3,
    );
    report(
      'the same against the work tree',
      await ours(11, 'diff', 'main'),
      node + (await time(11, 'git', 'diff', '--merge-base', 'main')),
      3,
    );
  }
  const firstDiff = await sample(3, () => {
    rmSync(join(new BoardLocation(project.folder).cacheFolder, 'links'));
    return timeProcess(project.root, [process.execPath, CLI, 'diff', 'main', 'HEAD']);
  });
  printRow("the first such diff in a clone, which reads the base's links", firstDiff.toFixed(0), '', '', '');
  report(
    'log TASK-7',
    await ours(3, 'log', '7'),
    node + (await time(3, 'git', 'log', '--follow', '.tasks/TASK-7.md')),
    2,
  );

  for (const board of [plain, project]) board.cli(['list']);
  const browser = await launchBrowser();
  // In turns, so that a browser that is still warming up slows both alike.
  const firstCards = [[], []];
  for (let run = 0; run < 12; run++) {
    for (const [index, { root }] of [project, plain].entries())
      firstCards[index].push(await timeFirstCard(browser, root, [process.execPath, CLI, 'serve'], true));
  }
  report('start to first card, against one branch', median(firstCards[0].slice(1)), median(firstCards[1].slice(1)), 1);
  await browser.close();

  rmSync(join(cleanEnv.HOME, '.cache'), { recursive: true, force: true });
  project.cli(['list']);
  printRow(
    'list --ready, reading all branches',
    timeProcess(project.root, [process.execPath, CLI, 'list', '--ready']).toFixed(0),
    '',
    '',
    '',
  );
  printRow('list --ready after that', (await ours(7, 'list', '--ready')).toFixed(0), '', '', '');
}
