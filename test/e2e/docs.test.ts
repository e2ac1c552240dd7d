import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { root } from '../../scripts/tools.mjs';
import { ADDRESS } from '../support/browser';
import { ScriptedModel } from '../support/model';
import { CLI, type Project } from '../support/project';
import { sampleProject } from '../support/sample';
import { cleanEnv, scratchFolder, writeFiles } from '../support/scratch';

const bin = scratchFolder('bin');
symlinkSync(CLI, join(bin, 'agent-board'));

/** The `agent-board` lines of a page's `sh` blocks, up to any pipe. */
function commandsIn(page: string) {
  const blocks = readFileSync(join(root, page), 'utf8').match(/^```sh\n.*?^```/gms) ?? [];
  return blocks
    .flatMap((block) => block.replaceAll('\\\n', '').match(/^agent-board .*/gm) ?? [])
    .map((line) => line.split(' | ')[0]);
}

const PAGES = ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith('.md') && commandsIn(page).length > 0,
);

/** One answer that does for a chat, a run and a plan. */
const ANSWER = JSON.stringify({
  title: 'Login',
  goal: 'People log in',
  tasks: [
    {
      title: 'Add a form',
      description: 'Why',
      priority: 'high',
      storyPoints: 2,
      acceptanceCriteria: ['Works'],
      dependsOn: [],
    },
  ],
});

let model: ScriptedModel;
beforeAll(async () => {
  model = await ScriptedModel.start();
  model.otherwise = ANSWER;
});
afterAll(() => model.stop());

async function run(project: Project, line: string) {
  const env = { ...cleanEnv, ...model.env, PATH: bin + delimiter + cleanEnv.PATH };
  const child = spawn('sh', ['-c', `exec ${line.replace(/--port \d+/, '--port 0')}`], {
    cwd: project.root,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let [stderr, isServing] = ['', false];
  child.stderr.on('data', (text) => (stderr += text));
  child.stdout.on('data', (text) => {
    isServing ||= line.startsWith('agent-board serve') && ADDRESS.test(text);
    if (isServing) child.kill();
  });
  const [status] = await once(child, 'close');
  return { line, status: isServing ? 0 : status, stderr };
}

test.each(PAGES)('the commands in %s run, in order, on a small board', { timeout: 180_000 }, async (page) => {
  const project = await sampleProject();
  writeFiles(project.root, {
    'TODO.md': '- [ ] One\n',
    'spec.md': 'People log in.\n',
    'src/login.ts': 'login();\n'.repeat(50),
  });
  project.commitAll().cli(['trust', 'lm-studio'], { env: model.env });
  const results = [];
  for (const line of commandsIn(page)) results.push(await run(project, line));
  // The reference's examples each suppose a board of their own, so there a refusal will do.
  const isRefusal = ({ status, stderr }) =>
    page === 'docs/cli.md' && status === 1 && !/TypeError|is not a function|Cannot read|ENOENT/.test(stderr);
  expect(results.filter((result) => result.status !== 0 && !isRefusal(result))).toEqual([]);
});
