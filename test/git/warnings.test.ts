import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Board } from '../../ext/model/board';
import { boardAround } from '../../ext/model/plan/board-around';
import { readSettings } from '../../ext/model/settings';
import { readTask } from '../../ext/model/task-read';
import { Project, taskText } from '../support/project';

test("a diff's warnings follow the base as it moves on, goes back and is rewritten", async () => {
  const project = new Project({ 'TASK-1.md': taskText(''), 'TASK-2.md': taskText(''), 'TASK-3.md': taskText('') });
  project.commitAll();
  const removingTheFirst = async () => {
    rmSync(join(project.folder, 'TASK-1.md'));
    const { warnings } = await project.call('diff', { base: 'HEAD' });
    project.git('restore', '.');
    return warnings;
  };
  expect(await removingTheFirst()).toEqual([]);
  project.write({ 'TASK-2.md': taskText('dependsOn: [1]'), 'TASK-4.md': taskText('dependsOn: [task-001]') });
  project.commitAll();
  expect(await removingTheFirst()).toEqual([2, 4].map((id) => `TASK-${id} depends on TASK-1, which was removed.`));
  project.git('reset', '--hard', 'HEAD^');
  expect(await removingTheFirst()).toEqual([]);

  project.write({ 'TASK-3.md': taskText('dependsOn: [1]') });
  project.git('commit', '--all', '--amend', '--message=Again');
  project.git('update-ref', '-d', 'ORIG_HEAD');
  project.git('reflog', 'expire', '--expire=now', '--all');
  project.git('gc', '--prune=now');
  expect(await removingTheFirst()).toEqual(['TASK-3 depends on TASK-1, which was removed.']);
});

test('the board around some ids has their dependants, and says of each task what the whole board does', async () => {
  const id = fc.tuple(fc.constantFrom('BACK-', 'BACK-', 'TASK-', '', 'ui-'), fc.nat(12)).map((parts) => parts.join(''));
  const task = fc.record({ id, needs: fc.array(id, { maxLength: 2 }), stage: fc.constantFrom('todo', 'done') });
  await fc.assert(
    fc.property(fc.array(task, { maxLength: 25 }), fc.array(id, { maxLength: 2 }), (tasks, ids) => {
      const settings = readSettings('');
      const files = tasks.map(({ id, needs, stage }, at) =>
        readTask(`${at}.md`, taskText(`id: ${id}\nstage: ${stage}\ndependsOn: [${needs}]`)),
      );
      const [whole, part] = [new Board(settings, files), boardAround(settings, files, ids)];
      const named = ids.flatMap((one) => whole.named(one));
      for (const one of whole.tasks) {
        const isConcerned = named.includes(one) || whole.dependenciesOf(one).some((other) => named.includes(other));
        if (isConcerned)
          expect(part.at(one.path)).toMatchObject({ dependsOn: one.dependsOn, blockedBy: one.blockedBy });
      }
    }),
    { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 200) },
  );
});

test('a diff shows a change to a key of the user that is named like a part of the body', async () => {
  const project = new Project({ 'TASK-1.md': taskText('description: Old', 'Same.') }).commitAll();
  project.replace('TASK-1.md', 'Old', 'New');
  expect((await project.call('diff')).changes[0].fields).toEqual({ 'description key': { from: 'Old', to: 'New' } });
});
