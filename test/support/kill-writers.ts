import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as fc from 'fast-check';
import { BoardLocation } from '../../ext/store/location';
import { Project, taskText } from './project';
import { writeFiles } from './scratch';

const BODY = `\n${'A line of text.\n'.repeat(4000)}The end.\n`;
const OLD = ['TASK-1', 'TASK-2', 'TASK-3'];
const ROWS = 30;

const WRITERS = [
  (round: number) => ['edit', ...OLD, '--points', `${round}`],
  (round: number) => ['move', ...OLD, round % 2 ? 'done' : 'todo'],
  () => ['archive', ...OLD],
  () => ['restore', ...OLD],
  () => ['add', 'New', '--description', BODY],
  () => ['import', 'chain.csv'],
];

function newBoard() {
  const project = new Project(Object.fromEntries(OLD.map((id) => [`${id}.md`, taskText(`title: ${id}`, BODY)])));
  const rows = Array.from(
    { length: ROWS },
    (_, index) => `${index + 1},Row ${index + 1},The end.,${index + 1 < ROWS ? index + 2 : ''}`,
  );
  writeFiles(project.root, { 'chain.csv': `ID,Title,Description,Depends on\n${rows.join('\n')}` });
  return project;
}

/** Every task is whole, is there once, and lacks none that it depends on. Gives their paths. */
async function checked(project: Project, before: string[]) {
  const tasks = await project.call('list', { all: true });
  const ids = tasks.map(({ id }) => id);
  assert.deepEqual(
    before.filter((id) => !ids.includes(id)),
    [],
    'A task was lost',
  );
  assert.equal(new Set(ids).size, ids.length, 'An id is used twice');
  for (const { id, path, problems } of tasks) {
    assert.deepEqual(problems, []);
    assert.ok(project.read(path).includes(OLD.includes(id) ? BODY : 'The end.'), `${path} is torn`);
  }
  return tasks;
}

/** Kills writers at random moments after they take the lock, until `kills` have died so. Throws at the first harm. */
export async function killWriters(kills: number, seed: number) {
  const moments = await fc.sample(fc.noBias(fc.nat(1000)), { seed, numRuns: 997 });
  const tally = { killed: 0, finished: 0 };
  for (let round = 0; tally.killed < kills; ) {
    const project = newBoard();
    const lock = join(new BoardLocation(project.folder).sharedFolder, 'lock');
    let ids = OLD;
    for (const writer of WRITERS) {
      const child = project.spawn(writer(++round + Math.floor(round / WRITERS.length)));
      const exited = once(child, 'exit');
      while (child.exitCode === null && !existsSync(lock)) await setTimeout(1);
      await setTimeout((moments[round % moments.length] / 1000) * 40);
      child.kill('SIGKILL');
      const [status, signal] = await exited;
      assert.ok(signal || status === 0, 'A writer failed');
      tally[signal ? 'killed' : 'finished']++;
      ids = (await checked(project, ids)).map(({ id }) => id);
      // The dead writer's lock is in nobody's way.
      await project.call('edit', { id: OLD[0], points: 0 });
    }
    await project.call('import', { path: join(project.root, 'chain.csv') });
    const rows = (await checked(project, ids)).filter(({ title }) => title.startsWith('Row'));
    assert.deepEqual([rows.length, rows.flatMap(({ dependsOn }) => dependsOn).length], [ROWS, ROWS - 1]);
  }
  return tally;
}
