import { CommitGraph, type Divergence } from '../../git/commit-graph';
import { GitService } from '../../git/git-service';
import { literal, parseRaw, RAW } from '../../git/raw';
import type { Branch } from '../../git/refs';
import { isPartial, refsFingerprint } from '../../git/repository';
import { LIMITS } from '../../model/limits';
import { loadCache, saveCache } from '../cache';
import { type BoardLocation, nameFor } from '../location';
import type { BoardRepository } from './board-repository';

export interface DiffStat {
  files: number;
  insertions: number;
  deletions: number;
}

/** A task that a branch has added or moved since it left the base. */
export interface BranchTask {
  path: string;
  id: string;
  title: string;
  stage: string | undefined;
  isNew: boolean;
  blob: string | undefined;
  /** The base has this very version, as after a squash merge. */
  hasLanded?: boolean;
}

interface Work {
  stat: DiffStat;
  tasks: BranchTask[];
}

export type ScannedBranch = Branch & Divergence & Work;

export interface BranchScan {
  /** What the scan depends on. */
  fingerprint: string;
  /** All but the base. */
  branches: ScannedBranch[];
  current: string | undefined;
}

const NO_WORK: Work = { stat: { files: 0, insertions: 0, deletions: 0 }, tasks: [] };
const spanOf = ({ commit, mergeBase }: Branch & Divergence): string => `${commit} ${mergeBase}`;

/** Git stops at the first branch whose files a partial clone lacks. What it has said by then stands. */
async function compare(git: GitService, options: string[], input: string): Promise<string> {
  const args = ['diff-tree', '--stdin', '-r', '--always', ...options];
  return isPartial(git.repository)
    ? (await git.try(args, { input, offline: true })).stdout.toString()
    : git.run(args, { input });
}

async function readStats(git: GitService, input: string): Promise<Map<string, DiffStat>> {
  const output = await compare(git, ['--shortstat', '--no-ext-diff', '--no-textconv'], input);
  const count = (text: string, noun: string): number => Number(new RegExp(`(\\d+) ${noun}`).exec(text)?.[1] ?? 0);
  return new Map(
    [...output.matchAll(/^([0-9a-f]{40,})\n( .*)/gm)].map(([, commit = '', text = '']) => [
      commit,
      { files: count(text, 'file'), insertions: count(text, 'insertion'), deletions: count(text, 'deletion') },
    ]),
  );
}

async function readTasks(board: BoardRepository, input: string): Promise<Map<string, BranchTask[]>> {
  const { git } = board;
  const commits = parseRaw(await compare(git, [...RAW, '--no-renames', '--', literal(board.folder)], input));
  // A branch that rewrites a whole board says nothing about what is under way.
  const modest = commits.filter(({ changes }) => changes.length <= LIMITS.tasksChangedOnBranch);
  const names = board.taskBlobNames(modest.flatMap(({ changes }) => changes));
  const blobs = await git.blobs(isPartial(git.repository) ? [...(await git.present(names))] : names);
  const isHere = (blob: string | undefined): boolean => !blob || blobs.has(blob);
  return new Map(
    modest.map(({ header, changes: all }) => {
      const changes = all.filter(({ before, after }) => isHere(before) && isHere(after));
      const [before, after] = board.versions(changes, blobs);
      const old = new Map(before.map(({ file }) => [file.key, file]));
      const blobAt = new Map(changes.map(({ path, after: blob }) => [board.pathOf(path), blob]));
      const moved = after
        .map(({ file }) => file)
        .filter(({ key, stage, unreadable }) => !unreadable && (!old.has(key) || old.get(key)?.stage !== stage));
      return [
        header,
        moved.map(({ path, id, key, title, stage }) => ({
          path,
          id,
          title,
          stage,
          isNew: !old.has(key),
          blob: blobAt.get(path),
        })),
      ];
    }),
  );
}

async function markLanded(board: BoardRepository, bases: Branch[], tasks: BranchTask[]): Promise<void> {
  if (tasks.length === 0) return;
  const git = new GitService(board.git.repository, { offline: true });
  const trees = await Promise.allSettled(bases.slice(0, 2).map(({ commit }) => git.tree(commit, [board.folder])));
  const landed = new Set(trees.flatMap((tree) => (tree.status === 'fulfilled' ? [...tree.value.values()] : [])));
  for (const task of tasks) task.hasLanded = landed.has(task.blob ?? '?');
}

/**
 * Every branch against the base, in a fixed number of git processes, and none when no ref has changed.
 * `board` is absent for a repository that holds only code.
 */
export async function scanBranches(
  git: GitService,
  location: BoardLocation,
  configuredBase: string | null,
  board?: BoardRepository,
): Promise<BranchScan> {
  const cacheName = `branches-${nameFor(git.root)}`;
  const fingerprint = `${configuredBase} ${refsFingerprint(git.repository)}`;
  const cached = loadCache<BranchScan>(location, cacheName)?.data;
  if (cached?.fingerprint === fingerprint) return cached;

  const refs = await git.refs();
  const bases = refs.findBase(configuredBase);
  const others = bases.length > 0 ? refs.branches.filter((branch) => !bases.includes(branch)) : [];
  const listing =
    others.length > 0
      ? await git.run([
          'rev-list',
          '--parents',
          '--topo-order',
          `--max-count=${LIMITS.commitsScanned}`,
          '--branches',
          '--remotes',
        ])
      : '';
  const graph = new CommitGraph(
    listing,
    bases.map(({ commit }) => commit),
  );
  const diverged = others.map((branch) => ({ ...branch, ...graph.divergence(branch.commit) }));

  const known = new Map<string, Work>(
    // A partial clone may have got a branch's files since.
    (isPartial(git.repository) ? [] : cached?.branches)?.map((branch) => [
      spanOf(branch),
      { stat: branch.stat, tasks: branch.tasks },
    ]),
  );
  const unread = new Set(
    diverged
      .filter((branch) => branch.ahead > 0 && branch.mergeBase && !known.has(spanOf(branch)))
      .sort((a, b) => Number(!b.remote) - Number(!a.remote))
      .map(spanOf),
  );
  const input = `${[...unread].join('\n')}\n`;
  const [stats, tasks] =
    unread.size > 0 ? await Promise.all([readStats(git, input), board && readTasks(board, input)]) : [];
  const branches = diverged.map((branch) => ({
    ...branch,
    ...(known.get(spanOf(branch)) ?? {
      stat: stats?.get(branch.commit) ?? NO_WORK.stat,
      tasks: tasks?.get(branch.commit) ?? NO_WORK.tasks,
    }),
  }));
  if (board)
    await markLanded(
      board,
      bases,
      branches.flatMap((branch) => branch.tasks),
    );

  const scan = { fingerprint, branches, current: refs.current?.name };
  saveCache(location, cacheName, scan);
  return scan;
}
