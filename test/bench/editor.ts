import { complete } from '../../ext/model/editing/complete';
import { locate } from '../../ext/model/editing/findings';
import { mentionAt } from '../../ext/model/editing/mentions';
import { taskCard } from '../../ext/model/editing/task-card';
import { pickTasks } from '../../ext/model/editing/task-picks';
import { problemsIn } from '../../ext/store/file-problems';
import { MarkdownStateManager } from '../../ext/store/markdown-state-manager';
import { recordNames } from '../../ext/store/record-names';
import { boardFilesNaming } from '../../ext/store/references';
import { connectMcp } from '../support/mcp';
import { Project } from '../support/project';
import { installBacklog } from './commands';
import { makeBoard } from './make-board';
import { printHead, printRow, sample } from './timing';

async function time(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function benchProviders(project: Project, size: number) {
  const store = new MarkdownStateManager(project.folder);
  let board = await store.read();
  const path = `TASK-${size}.md`;
  const saved = project.read(path);
  const completing = (line: string) => () => {
    const text = saved.replace(new RegExp(`${line.split(':')[0]}:.*`), line);
    return complete(board, 'tasks', text, text.indexOf(line) + line.length, recordNames(store));
  };
  const faulty = saved
    .replace(/stage:.*/, 'stage: revew')
    .replace(/dependsOn:.*/, `dependsOn: [${size - 1}, ${size + 9}]`);
  const STEPS = {
    'Completion: a stage': completing('stage: '),
    'Completion: a label': completing('labels: ['),
    'Completion: a task by a word of its title': completing('dependsOn: [invoice'),
    'Completion: a task, with no match': completing('dependsOn: [qqq'),
    Hover: () => {
      const task = board.find(mentionAt(saved, saved.indexOf('TASK-'), true).id);
      return taskCard(board, task, store.readFile(task.path).text);
    },
    Diagnostics: () =>
      locate(board, path, faulty, problemsIn(store, board, [{ kind: 'tasks', path, text: faulty }])[0]),
    'Symbol search': () => pickTasks(board, 'invoice retry', 200),
  };

  printHead(`Editing, ${size.toLocaleString('en')} tasks, median ms`, 'Step', 'Typing', 'First after a save', 'Target');
  for (const [step, work] of Object.entries(STEPS)) {
    const first = await sample(9, async (run) => {
      project.write({ [path]: `${saved}${run}\n` });
      board = await store.refresh([path]);
      return time(work);
    });
    printRow(
      step,
      (await sample(21, () => time(work))).toFixed(1),
      first.toFixed(1),
      `under 20${first < 20 ? '' : ', missed'}`,
    );
  }
  const search = await sample(3, () => time(() => boardFilesNaming(store, board, board.find('50'))));
  printRow('References on the board', search.toFixed(0), '', '');
}

/** Our call and Backlog.md's, for run number `n`. Both list and search for 20 tasks. */
const CALLS = {
  list: () => [
    ['find_tasks', { query: 'stage:review' }],
    ['task_list', { status: 'Review', limit: 20 }],
  ],
  search: () => [
    ['find_tasks', { query: 'invoice retry' }],
    ['task_search', { query: 'invoice retry', limit: 20 }],
  ],
  read: (n) => [
    ['get_task', { id: `TASK-${40 + n}` }],
    ['task_view', { id: `TASK-${40 + n}` }],
  ],
  move: (n) => [
    ['move_task', { id: 'TASK-50', stage: n % 2 ? 'done' : 'review' }],
    ['task_edit', { id: 'TASK-50', status: n % 2 ? 'Done' : 'Review' }],
  ],
  create: (n) => [
    ['create_tasks', { tasks: [{ title: `New task ${n}` }] }],
    ['task_create', { title: `New task ${n}` }],
  ],
};

/** One server at a time, so that neither's background work slows the other. */
async function measureServer(side: number, runs: number, ...start: Parameters<typeof connectMcp>) {
  const { client, text } = await connectMcp(...start);
  const { tools } = await client.listTools();
  const times = {};
  for (const [step, callsFor] of Object.entries(CALLS))
    times[step] = await sample(runs, (run) => time(() => text(...callsFor(run)[side])));
  await client.close();
  return { times, tools: `${tools.length}, ${JSON.stringify(tools).length.toLocaleString('en')} bytes` };
}

export async function benchEditor(size: number, seed: number) {
  const project = new Project(undefined, makeBoard(size, 'ours', seed));
  await benchProviders(project, size);
  const us = await measureServer(0, 11, project.root);
  const them = await measureServer(1, 3, makeBoard(size, 'backlog', seed), [...installBacklog(), 'mcp', 'start']);
  printHead(
    `MCP calls, ${size.toLocaleString('en')} tasks, median ms`,
    'Call',
    'Agent Board',
    'Backlog.md',
    'Ratio',
    'Target',
  );
  for (const step of Object.keys(CALLS)) {
    const ratio = them.times[step] / us.times[step];
    printRow(
      step,
      us.times[step].toFixed(1),
      them.times[step].toFixed(0),
      `${ratio.toFixed(1)}×`,
      `10×${ratio < 10 ? ', missed' : ''}`,
    );
  }
  printRow('tools', us.tools, them.tools, '', '12, 6 KB');
}
