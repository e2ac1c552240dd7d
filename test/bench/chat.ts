import { execFileSync, spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { completeMention } from '../../ext/commands/chat/complete';
import { previewDraft } from '../../ext/commands/chat/preview';
import { MarkdownStateManager } from '../../ext/store/markdown-state-manager';
import { ADDRESS, launchBrowser, printed } from '../support/browser';
import { ScriptedModel } from '../support/model';
import { CLI, Project } from '../support/project';
import { cleanEnv } from '../support/scratch';
import { makeBoard } from './make-board';
import { median, printHead, printRow } from './timing';

const WORDS =
  'user login cache export invoice retry token search upload error page queue order cart price mail audit'.split(' ');
const word = (number: number, digit: number) => WORDS[Math.floor(number / WORDS.length ** digit) % WORDS.length];
const spread = (times: number[]) => `${median(times).toFixed(0)} ms (worst ${Math.max(...times).toFixed(0)})`;

async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Only git's index holds them, which is all that a listing reads. */
function addFiles(project: Project, count: number) {
  project.git('init');
  const blob = project.git('hash-object', '-w', '/dev/null');
  const lines = Array.from(
    { length: count },
    (_, n) => `100644 ${blob}\tpackages/${word(n, 3)}/src/${word(n, 2)}/${word(n, 1)}-${word(n, 0)}-${n % 97}.ts\n`,
  );
  execFileSync('git', ['update-index', '--index-info'], { cwd: project.root, env: cleanEnv, input: lines.join('') });
}

async function benchHost(project: Project, size: number) {
  const memory = (n: number) =>
    `---\nkind: decision\n---\nThe ${word(n, 0)} of an ${word(n, 1)} goes through ${word(n, 2)}${n}, because of its limits.\n`;
  project.write(Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`memory/m${n}.md`, memory(n)])));
  project.write({
    '../package.json': '{"dependencies": {"react": "19"}}',
    '../login.ts': 'export const a = 1;\n'.repeat(300),
  });
  await project.call('createSprint', {
    name: 'One',
    tasks: (await project.ids({ ready: true })).slice(0, 30),
    start: true,
  });
  addFiles(project, 100_000);
  await sleep(2100);
  const store = new MarkdownStateManager(project.folder);
  await store.read();
  store.isWatched = true;

  const assembling = [];
  for (let run = 0; run < 22; run++) {
    const input = {
      thread: 'new',
      mode: 'agile',
      backend: 'lm-studio',
      message: `Does #login.ts meet #TASK-${run + 1} for the ${word(run, 0)} invoice?`,
    };
    assembling.push(await timed(() => previewDraft({ store, programFolder: '' }, input)));
  }
  const [first, ...later] = assembling;
  printRow(`Context assembled, ${size.toLocaleString('en')} tasks and 1,000 memories`, spread(later), 'under 30 ms');
  printRow('The same, the first time', `${first.toFixed(0)} ms`, '');

  printRow(
    'The list of 100,000 files, made when the chat opens',
    `${(await timed(() => completeMention(store, '#', ''))).toFixed(0)} ms`,
    '',
  );
  const keystrokes = [];
  for (const query of ['invoice-retry-4', 'src/cart/mail', 'pkgordtok', 'TASK-512'])
    for (let length = 1; length <= query.length; length++) {
      await sleep(50);
      keystrokes.push(await timed(() => completeMention(store, '#', query.slice(0, length))));
    }
  printRow('`#` completion, a keystroke', spread(keystrokes), 'under 30 ms');
}

const ANSWER = `It **works** like this, in \`login.ts\`:\n\n- one step\n- another\n\n\`\`\`ts\n${'const total = items.map((item) => item.price * 2);\n'.repeat(8)}\`\`\`\n\n`;

async function benchThread(model: ScriptedModel) {
  const entries = Array.from({ length: 2000 }, (_, n) => ({
    entry: {
      id: n + 1,
      parent: n,
      role: n % 2 ? 'assistant' : 'user',
      content: `${n % 2 ? ANSWER : ''}Number ${n + 1}.`,
    },
  }));
  const project = new Project({
    'local/threads/long.jsonl': [{ settings: { title: 'Long' } }, ...entries]
      .map((line) => JSON.stringify(line))
      .join('\n'),
  });
  project.cli(['trust', 'lm-studio']);
  const server = spawn(process.execPath, [CLI, 'serve', '--no-open'], {
    cwd: project.root,
    env: { ...cleanEnv, ...model.env },
  });
  const [address, browser] = await Promise.all([printed(server, ADDRESS), launchBrowser()]);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  await page.goto(address);
  await press('Chat');
  const openings = [];
  for (let run = 0; run < 5; run++) {
    await press('New thread');
    await press('Threads');
    await page.locator('.rows .title').waitFor();
    await sleep(500);
    openings.push(
      await page.evaluate(`new Promise((resolve) => {
        const start = performance.now();
        document.querySelector('.rows .title').click();
        const look = () => document.querySelector('.said') ? setTimeout(() => resolve(performance.now() - start)) : requestAnimationFrame(look);
        requestAnimationFrame(look);
      })`),
    );
  }
  printRow('A thread of 2,000 messages opened and painted', spread(openings), 'under 200 ms');

  model.script({ text: `${ANSWER.repeat(12)}The end.`, delayMs: 5 });
  await page.getByLabel('Message', { exact: true }).fill('More');
  await press('Send (Enter)');
  await page.locator('.said[aria-busy="true"]').waitFor();
  const frames: number[] = await page.evaluate(`new Promise((resolve) => {
    const times = [];
    const note = (time) => times.push(time) && document.querySelector('.said[aria-busy="true"]') ? requestAnimationFrame(note) : resolve(times.slice(1).map((one, at) => one - times[at]));
    requestAnimationFrame(note);
  })`);
  printRow(
    'A frame while it streams about 200 words a second',
    `${spread(frames)}, ${frames.filter((time) => time > 34).length} of ${frames.length} over two frames`,
    '17 ms',
  );
  server.kill();
  await browser.close();
}

export async function benchChat(size: number, seed: number) {
  const model = await ScriptedModel.start();
  model.models = [{ id: 'scripted', context: 1_000_000 }];
  Object.assign(process.env, model.env);
  printHead('The chat, with a scripted model', 'Measure', 'Result', 'Target');
  await benchHost(new Project(undefined, makeBoard(size, 'ours', seed)), size);
  await benchThread(model);
  model.stop();
}
