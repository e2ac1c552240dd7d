import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { utimesSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { LIMITS } from '../../ext/model/limits';
import { nameFor } from '../../ext/store/location';
import { Project, taskText } from '../support/project';
import { cleanEnv, writeFiles } from '../support/scratch';
import { capped, filled, makeHuge, numbered } from './limits-caps';

const AWKWARD = ['x', ' ', '\n', '- [ ] a\n', '# a\n', '```\n', '<!--\n', '[', '> ', '---\n', 'TASK-1 ', 'a,'];
const oneTask = (text: string) => new Project({ 'TASK-1.md': text });

/** The commands that read, write and export one file. */
async function useTask(project: Project, expected = /./) {
  await capped(project, ['list'], expected);
  for (const command of ['show 1', 'search a', 'edit 1 --label l --criterion c', 'export html', 'export csv'])
    await capped(project, command.split(' '), /./);
}

function importing(name: string, text: string, expected = /./, caps = {}) {
  const project = new Project({});
  writeFiles(project.root, { [name]: text });
  return capped(project, ['import', name, '--dry-run'], expected, caps);
}

export function withCommits(count: number) {
  const project = oneTask(taskText('title: A')).commitAll();
  project.git('branch', 'task/TASK-1-old');
  const commit = 'commit refs/heads/main\ncommitter A <a@example.com> 1800000000 +0000\ndata 1\nx\n';
  const input = `${commit}from refs/heads/main^0\n${commit.repeat(count)}`;
  execFileSync('git', ['fast-import', '--quiet'], { cwd: project.root, env: cleanEnv, input });
  return project;
}

const manyFiles = (count: number) => Object.fromEntries(numbered(count, (index) => [`TASK-${index + 2}.md`, '']));

export const BOARD_CASES = {
  async 'A task file just under its limit'() {
    for (const unit of AWKWARD)
      await useTask(oneTask(taskText('title: A', `## Acceptance criteria\n${filled(unit, LIMITS.fileBytes - 200)}`)));
  },
  async 'A task file and an import of 4 GB'() {
    const project = oneTask('');
    [join(project.folder, 'TASK-1.md'), join(project.root, 'a.csv')].forEach(makeHuge);
    await useTask(project, /too-large/);
    await capped(project, ['import', 'a.csv'], /over the limit/);
  },
  async 'Frontmatter just under its limit'() {
    for (const unit of [...AWKWARD, '@a ', '\na: @b', '&a ', '"'])
      await useTask(oneTask(taskText(`labels: ${filled(unit, LIMITS.frontmatterCharacters - 200)}`)));
  },
  async 'Frontmatter too long, and too deep'() {
    await useTask(oneTask(taskText(filled('a: b\n', 1e6))), /too-large/);
    await useTask(oneTask(taskText(`a:\n  ${filled('[', 60_000)}${filled(']', 60_000)}`)), /invalid-yaml/);
  },
  'Folders too deep': () => capped(new Project({ [`${filled('d/', 1000)}TASK-1.md`]: '' }), ['check'], /too-deep/),
  'A title too long': () => capped(new Project({}), ['add', filled('a ', 100_000)], /at most/),
  async 'A merge of identical lines'() {
    for (const lines of [3000, 500_000]) {
      const project = new Project({});
      const same = 'a\n'.repeat(lines);
      for (const [side, body] of Object.entries({ base: same, ours: `x\n${same}`, theirs: `${same}y\n` }))
        writeFiles(project.root, { [side]: taskText('title: A', body) });
      await capped(project, ['merge-driver', 'base', 'ours', 'theirs'], /^/);
      assert.equal(project.read('../ours').includes('<<<<<<<'), lines > 3000);
    }
  },
  async 'An import of 2 MB of awkward text'() {
    for (const unit of [...AWKWARD, '"', '{', ' - [ ] a\n']) {
      const text = filled(unit, 1_900_000);
      await importing('a.md', `- [ ] A\n${text}`, /./, { heap: 1024, seconds: 20 });
      await importing('a.json', JSON.stringify([{ number: 1, title: text.slice(0, 9e5), body: text.slice(0, 9e5) }]));
      for (const column of ['Description', 'Labels', 'Depends on', 'Due'])
        await importing('a.csv', `Summary,Issue key,${column}\nA,K-1,"${text.replaceAll('"', '')}"`);
    }
  },
  async 'An import just under 256 MB, and an item of 100 MB'() {
    const issues = (count: number, size: number) =>
      JSON.stringify(
        numbered(count, (number) => ({ number: number + 1, title: 'A', body: filled('Some words. ', size) })),
      );
    await importing('a.json', issues(25_000, 10_000), /25,?000/, { heap: 2048, seconds: 60 });
    await importing('a.json', issues(1, 1e8), /2 MB/, { heap: 1024 });
  },
  async 'Too many files changed on a branch'() {
    const project = oneTask(taskText('title: A')).commitAll();
    project.git('switch', '-c', 'task/TASK-1-a');
    project.write(manyFiles(LIMITS.tasksChangedOnBranch + 1));
    project.commitAll().git('switch', 'main');
    await capped(project, ['branches'], /TASK-1/);
    await capped(project, ['diff', 'main', 'task/TASK-1-a'], /1001/);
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
