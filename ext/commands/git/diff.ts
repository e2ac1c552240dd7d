import * as z from 'zod/mini';
import { checkedRevision } from '../../git/git-service';
import { labelOf } from '../../git/refs';
import { BoardError } from '../../model/errors';
import { comparePlans, type PlanChanges } from '../../model/plan/diff';
import { planComment } from '../../model/plan/markdown';
import { boardWarnings, tasksNeeded, taskWarnings } from '../../model/plan/warnings';
import { BoardRepository } from '../../store/versions/board-repository';
import { linkedTasks } from '../../store/versions/linked-tasks';
import { recordChanges } from '../../store/versions/record-changes';
import { defineCommand, optional } from '../command';

export interface PlanDiff extends PlanChanges {
  warnings: string[];
  base: string;
  markdown?: string;
}

/** The default base is its copy on the remote when that is further along with `head`, as a pull request would see it. */
async function defaultBase(board: BoardRepository, head: string): Promise<{ name: string; revisions: string[] }> {
  const refs = await board.git.refs();
  const { base: configured } = board.store.settings.read().git;
  const base = refs.base(configured);
  const fork = await board.git.ask('merge-base', head, ...refs.findBase(configured).map(({ commit }) => commit));
  if (!fork)
    throw new BoardError(
      'git',
      `${labelOf(base)} and ${head} have no commit in common. In a shallow clone, run "git fetch --unshallow".`,
    );
  return { name: labelOf(base), revisions: [fork] };
}

export const diff = defineCommand({
  summary: 'Compare plans, as a pull request would: from where HEAD left BASE',
  effect: 'read',
  input: {
    base: optional(z.string(), 'A branch or commit (default: the base branch)'),
    head: optional(z.string(), 'A branch or commit (default: the work tree)'),
    markdown: optional(z.boolean(), 'Write it as a pull request comment'),
  },
  cli: { positional: ['base', 'head'], examples: ['diff', 'diff main HEAD --markdown'] },
  async run(input, { store }): Promise<PlanDiff> {
    const board = new BoardRepository(store);
    const [typedBase, typedHead = input.head] = input.base?.split(/\.{2,3}/) ?? [];
    const head = typedHead ? checkedRevision(typedHead) : undefined;
    const base = typedBase
      ? { name: typedBase, revisions: ['--merge-base', checkedRevision(typedBase)] }
      : await defaultBase(board, head ?? 'HEAD');

    const changed = await (head
      ? board.git.changes([...base.revisions, head], board.folder)
      : board.changesSince(base.revisions));
    const blobs = await board.git.blobs([
      ...board.taskBlobNames(changed),
      ...(head ? board.settingsBlobNames(head) : []),
    ]);
    const settings = head ? board.settingsAt(head, blobs) : store.settings.read();
    const [before, after] = board.versions(changed, blobs);
    const plan = comparePlans(settings, before, after);

    const needed = tasksNeeded(settings, plan.changes);
    const linked =
      needed === 'linked'
        ? await linkedTasks(
            board,
            settings,
            after.map(({ file }) => file),
            head,
          )
        : undefined;
    const around =
      needed === 'none' ? undefined : (linked ?? (await (head ? board.boardAt(head, settings) : store.refresh())));
    const warnings = [
      ...(around ? boardWarnings(around, plan.changes) : []),
      ...taskWarnings(settings, plan.changes, after),
    ];
    const records = await recordChanges(board, changed);
    const result = { ...plan, changes: [...records, ...plan.changes], warnings, base: base.name };
    return input.markdown ? { ...result, markdown: planComment(result) } : result;
  },
});
