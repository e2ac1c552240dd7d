import * as z from 'zod/mini';
import type { FileStatus, GitService } from '../../git/git-service';
import { fitsCommandLine, literal, splitOutput } from '../../git/raw';
import type { Branch } from '../../git/refs';
import type { Board } from '../../model/board';
import { BoardError, messageOf } from '../../model/errors';
import { plural } from '../../model/words';
import { RunStates } from '../../store/run-states';
import { type Context, defineCommand, optional } from '../command';
import { readBranchStatus } from './branches';
import { findTaskInGit, requireBranch, requireNoRun, type TaskInGit } from './task-branch';

export interface Cleaned {
  removed: { branch: string; worktree: string | null }[];
  kept: { branch: string; reason: string }[];
}

/** After a squash or a rebase the commits differ, but the base has had every version of a file that the branch ends with. */
export async function hasLanded(git: GitService, branch: Branch, base: Branch): Promise<boolean> {
  const fork = await git.ask('merge-base', base.commit, branch.commit);
  if (!fork || fork === branch.commit) return fork !== undefined;
  const changes = await git.changes([fork, branch.commit]);
  const paths = changes.map(({ path }) => literal(path));
  const history = await git.run([
    'log',
    '--raw',
    '-z',
    '--no-abbrev',
    '--no-renames',
    '--format=',
    `${fork}..${base.commit}`,
    '--',
    ...(fitsCommandLine(paths) ? paths : []),
  ]);
  const seen = new Set(
    [...history.matchAll(/ (\w+) [A-Z]\0([^\0]*)/g)].map(
      ([, blob = '', path]) => `${/^0+$/.test(blob) ? undefined : blob} ${path}`,
    ),
  );
  return changes.length > 0 && changes.every(({ after, path }) => seen.has(`${after} ${path}`));
}

/** Ignored files go with a worktree. Build output may; a `.env` or a person's own threads or board may not. */
async function preciousIgnored(worktree: GitService): Promise<string[]> {
  const ignored = splitOutput(
    await worktree.run(['ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z']),
    '\0',
  );
  return ignored.filter((path) =>
    path.endsWith('/')
      ? /(^|\/)\.tasks\/(local\/)?$/.test(path)
      : !/\.(log|pyc|o|tsbuildinfo|DS_Store|agent-board-tmp)$/.test(path),
  );
}

/** Removes a local branch and its worktree, unless that would lose uncommitted files. `changed` is those that count. */
export async function removeBranch(found: TaskInGit, changed?: FileStatus[]): Promise<Cleaned['removed'][number]> {
  const { git, base } = found;
  const branch = requireBranch(found);
  const refuse = (reason: string): BoardError => new BoardError('git', `${branch.name} ${reason}`);
  const open = await git.checkoutOf(branch.name);
  if (open) {
    if (open.root === git.root || open.repository.gitDir === open.repository.commonDir)
      throw refuse(`is open in ${open.root}. Switch to ${base.name} there first.`);
    const uncommitted = (changed ?? (await open.status())).map(({ path }) => path);
    if (uncommitted.length > 0)
      throw refuse(
        `has ${plural(uncommitted.length, 'uncommitted file')} in ${open.root}, such as ${uncommitted[0]}. Commit or discard them first.`,
      );
    const [ignored] = await preciousIgnored(open);
    if (ignored)
      throw refuse(
        `has ignored files in ${open.root} that git cannot bring back, such as ${ignored}. Move or delete them first.`,
      );
    await git.run(['worktree', 'remove', ...(changed ? ['--force'] : []), open.root]);
  } else await git.release(branch.name);
  await git.run(['branch', '--delete', '--force', branch.name]);
  return { branch: branch.name, worktree: open?.root ?? null };
}

async function cleanUp(context: Context, id: string, known?: Board): Promise<Cleaned['removed'][number]> {
  const found = await findTaskInGit(context, id, known);
  const { git, refs, base, task } = found;
  const branch = requireBranch(found);
  requireNoRun(context, task);
  if (branch.remote)
    throw new BoardError('git', `${branch.name} is only on ${branch.remote}, and nothing is removed there.`);
  const landed = await Promise.all(refs.named(base.name).map((copy) => hasLanded(git, branch, copy)));
  if (!landed.includes(true))
    throw new BoardError('git', `${branch.name} has commits that are not merged into ${base.name}. Merge it first.`);
  const removed = await removeBranch(found);
  new RunStates(context.store.location).forget(task.id);
  return removed;
}

export const cleanup = defineCommand({
  summary: 'Remove merged task branches and their worktrees. Unmerged or uncommitted work is kept',
  effect: 'execute',
  input: { id: optional(z.string(), 'One task (default: all that have a branch)') },
  cli: { positional: ['id'], examples: ['cleanup TASK-1', 'cleanup'] },
  run: ({ id }, context): Promise<Cleaned> =>
    context.store.inGitTurn(async () => {
      if (id !== undefined) return { removed: [await cleanUp(context, id)], kept: [] };
      const cleaned: Cleaned = { removed: [], kept: [] };
      const board = await context.store.read();
      const { branches } = await readBranchStatus(context, board);
      for (const [path, { name, isLocal, isMerged }] of Object.entries(branches)) {
        if (!isLocal) continue;
        try {
          if (isMerged) cleaned.removed.push(await cleanUp(context, path, board));
          else cleaned.kept.push({ branch: name, reason: `${name} is not merged.` });
        } catch (error) {
          cleaned.kept.push({ branch: name, reason: messageOf(error) });
        }
      }
      return cleaned;
    }),
});
