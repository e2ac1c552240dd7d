import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, ftruncateSync, openSync, utimesSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { LIMITS } from '../../ext/model/limits';
import { nameFor } from '../../ext/store/location';
import { CLI, Project, taskText } from '../support/project';
import { cleanEnv, writeFiles } from '../support/scratch';
import { printHead, printRow } from './timing';

/** Runs the CLI with a capped heap and time, and gives its time in ms. What it prints must match. */
function capped(project: Project, args: string[], expected: RegExp, { heap = 256, seconds = 10 } = {}) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, [`--max-old-space-size=${heap}`, CLI, ...args], {
    cwd: project.root,
    env: cleanEnv,
    encoding: 'utf8',
    timeout: seconds * 1000,
    killSignal: 'SIGKILL',
    maxBuffer: 2 ** 30,
  });
  const isRight = status !== null && expected.test(stdout + stderr) && !/call stack|Invalid string length/.test(stderr);
  assert.ok(isRight, `"${args.join(' ').slice(0, 60)}" ended with ${status ?? 'the cap'}: ${stderr.slice(0, 300)}`);
  return performance.now() - start;
}

const filled = (unit: string, length: number) => unit.repeat(Math.floor(length / unit.length));
const AWKWARD = ['x', ' ', '\n', '- [ ] a\n', '# a\n', '```\n', '<!--\n', '[', '> ', '---\n', 'TASK-1 ', 'a,'];
const oneTask = (text: string) => new Project({ 'TASK-1.md': text });

/** The slowest of the commands that read, write and export one file. */
const useTask = (project: Project, expected = /./) =>
  Math.max(
    capped(project, ['list'], expected),
    ...[
      ['show', '1'],
      ['search', 'a'],
      ['edit', '1', '--label', 'l', '--criterion', 'c'],
      ['export', 'html'],
      ['export', 'csv'],
    ].map((args) => capped(project, args, /./)),
  );

function importing(name: string, text: string, expected = /./, caps = {}) {
  const project = new Project({});
  writeFiles(project.root, { [name]: text });
  return capped(project, ['import', name, '--dry-run'], expected, caps);
}

function withCommits(count: number) {
  const project = oneTask(taskText('title: A')).commitAll();
  project.git('branch', 'task/TASK-1-old');
  const commit = 'commit refs/heads/main\ncommitter A <a@example.com> 1800000000 +0000\ndata 1\nx\n';
  const input = `${commit}from refs/heads/main^0\n${commit.repeat(count)}`;
  execFileSync('git', ['fast-import', '--quiet'], { cwd: project.root, env: cleanEnv, input });
  return project;
}

const manyFiles = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`TASK-${index + 2}.md`, '']));

const CASES = {
  'A task file just under its limit': () =>
    Math.max(
      ...AWKWARD.map((unit) =>
        useTask(oneTask(taskText('title: A', `## Acceptance criteria\n${filled(unit, LIMITS.fileBytes - 200)}`))),
      ),
    ),
  'A task file and an import of 4 GB': () => {
    const project = oneTask('');
    for (const file of [join(project.folder, 'TASK-1.md'), join(project.root, 'a.csv')]) {
      const handle = openSync(file, 'w');
      ftruncateSync(handle, 2 ** 32);
      closeSync(handle);
    }
    return Math.max(useTask(project, /too-large/), capped(project, ['import', 'a.csv'], /over the limit/));
  },
  'Frontmatter just under its limit': () =>
    Math.max(
      ...[...AWKWARD, '@a ', '\na: @b', '&a ', '"'].map((unit) =>
        useTask(oneTask(taskText(`labels: ${filled(unit, LIMITS.frontmatterCharacters - 200)}`))),
      ),
    ),
  'Frontmatter too long, and too deep': () =>
    Math.max(
      useTask(oneTask(taskText(filled('a: b\n', 1e6))), /too-large/),
      useTask(oneTask(taskText(`a:\n  ${filled('[', 60_000)}${filled(']', 60_000)}`)), /invalid-yaml/),
    ),
  'Folders too deep': () => capped(new Project({ [`${filled('d/', 1000)}TASK-1.md`]: '' }), ['check'], /too-deep/),
  'A title too long': () => capped(new Project({}), ['add', filled('a ', 100_000)], /at most/),
  'A merge of identical lines': () =>
    Math.max(
      ...[3000, 500_000].map((lines) => {
        const project = new Project({});
        const same = 'a\n'.repeat(lines);
        writeFiles(
          project.root,
          Object.fromEntries(
            Object.entries({ base: same, ours: `x\n${same}`, theirs: `${same}y\n` }).map(([side, body]) => [
              side,
              taskText('title: A', body),
            ]),
          ),
        );
        const time = capped(project, ['merge-driver', 'base', 'ours', 'theirs'], /^/);
        assert.equal(project.read('../ours').includes('<<<<<<<'), lines > 3000);
        return time;
      }),
    ),
  'An import of 2 MB of awkward text': () =>
    Math.max(
      ...[...AWKWARD, '"', '{', ' - [ ] a\n'].flatMap((unit) => {
        const text = filled(unit, 1_900_000);
        const cell = `"${text.replaceAll('"', '')}"`;
        return [
          importing('a.md', `- [ ] A\n${text}`, /./, { heap: 1024, seconds: 20 }),
          importing('a.json', JSON.stringify([{ number: 1, title: text.slice(0, 9e5), body: text.slice(0, 9e5) }])),
          ...['Description', 'Labels', 'Depends on', 'Due'].map((column) =>
            importing('a.csv', `Summary,Issue key,${column}\nA,K-1,${cell}`),
          ),
        ];
      }),
    ),
  'Too many files changed on a branch': () => {
    const project = oneTask(taskText('title: A')).commitAll();
    project.git('switch', '-c', 'task/TASK-1-a');
    project.write(manyFiles(LIMITS.tasksChangedOnBranch + 1));
    project.commitAll().git('switch', 'main');
    return Math.max(
      capped(project, ['branches'], /TASK-1/),
      capped(project, ['diff', 'main', 'task/TASK-1-a'], /1001/),
    );
  },
  'Too many commits': () =>
    capped(withCommits(LIMITS.commitsScanned + 10), ['list', '--ready'], /TASK-1/, { seconds: 30 }),
  'Too many files': () =>
    capped(new Project(manyFiles(LIMITS.taskFiles + 2)), ['check'], /and 1 more are not read/, {
      heap: 1024,
      seconds: 60,
    }),
  'A lock that is never given up': () => {
    const project = oneTask('').commitAll();
    const owner = join(
      project.root,
      '.git/agent-board',
      nameFor('.tasks'),
      `lock/${process.pid}@x@${encodeURIComponent(hostname())}`,
    );
    writeFiles('/', { [owner]: '' });
    // As if its heartbeat went on.
    utimesSync(owner, new Date(), new Date(Date.now() + 100_000));
    return capped(project, ['add', 'B'], /held the board's lock/, { seconds: 70 });
  },
};

export async function benchLimits() {
  printHead('At each limit, under a cap on heap and time', 'Case', 'Slowest command, ms');
  for (const [name, run] of Object.entries(CASES)) printRow(name, run().toFixed(0));
}
