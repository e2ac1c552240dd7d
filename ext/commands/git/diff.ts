import * as z from 'zod/mini';
import { checkedRevision } from '../../git/git-service';
import { splitOutput } from '../../git/raw';
import { labelOf } from '../../git/refs';
import { BoardError } from '../../model/errors';
import { comparePlans, type PlanChanges } from '../../model/plan/diff';
import { planComment } from '../../model/plan/markdown';
import { boardWarnings, needsBoard, removalWarnings, taskWarnings } from '../../model/plan/warnings';
import type { TaskFile } from '../../model/task';
import { BoardRepository } from '../../store/versions/board-repository';
import { afterChanges, linksAt } from '../../store/versions/committed-links';
import { recordBlobNames, recordChanges } from '../../store/versions/record-changes';
import { defineCommand, optional } from '../command';

export interface PlanDiff extends PlanChanges {
  warnings: string[];
  base: string;
  markdown?: string;
}

interface Base {
  name: string;
  tip: string;
  /** Where the head left it. */
  fork: string | undefined;
}

/** The default base is its copy on the remote when that is further along with `head`, as a pull request would see it. */
async function defaultBase(board: BoardRepository, head: string): Promise<Base> {
  const refs = await board.git.refs();
  const { base: configured } = board.store.settings.read().git;
  const base = refs.base(configured);
  const fork = await board.git.ask('merge-base', head, ...refs.findBase(configured).map(({ commit }) => commit));
  return { name: labelOf(base), tip: base.commit, fork };
}

async function namedBase(board: BoardRepository, name: string, head: string): Promise<Base> {
  const lines = splitOutput(await board.git.run(['rev-parse', `${name}...${head}`, '--']));
  return { name, tip: lines[1] as string, fork: lines.find((line) => line[0] === '^')?.slice(1) };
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
    const { name, tip, fork } = await (typedBase
      ? namedBase(board, checkedRevision(typedBase), head ?? 'HEAD')
      : defaultBase(board, head ?? 'HEAD'));
    if (!fork)
      throw new BoardError(
        'git',
        `${name} and ${head ?? 'HEAD'} have no commit in common. In a shallow clone, run "git fetch --unshallow".`,
      );

    const [changed, onBase, settings] = await Promise.all([
      head ? board.git.changes([fork, head], board.folder) : board.changesSince([fork]),
      head && tip !== fork ? board.git.changes([`${head}...${name}`], board.folder) : [],
      head ? board.settingsAt(head) : store.settings.read(),
    ]);
    const blobs = await board.git.blobs([...board.taskBlobNames(changed), ...recordBlobNames(board, changed)]);
    const [before, after] = board.versions(changed, blobs);
    const plan = comparePlans(settings, before, after);

    const written = after.map(({ file }) => file);
    const allFiles = async (): Promise<TaskFile[]> => afterChanges(board, await linksAt(board, fork), changed, written);
    const warnings = [
      ...(needsBoard(settings, plan.changes) ? boardWarnings(settings, await allFiles(), plan.changes) : []),
      ...taskWarnings(settings, plan.changes, after),
      ...removalWarnings(
        changed,
        onBase.filter(({ path }) => board.isTask(path)),
      ),
    ];
    const records = recordChanges(board, changed, blobs);
    const result = { ...plan, changes: [...records, ...plan.changes], warnings, base: name };
    return input.markdown ? { ...result, markdown: planComment(result) } : result;
  },
});
