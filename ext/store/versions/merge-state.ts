import { literal, type RawChange, splitOutput } from '../../git/raw';
import { readGitFile } from '../../git/repository';
import type { SideVersions } from '../../model/merge/lineage';
import type { Side } from '../../model/merge/segments';
import type { Blobs, BoardRepository } from './board-repository';

/** The two histories that are being joined. `ours` is git's: in a rebase, that is the upstream. */
export interface Joining extends Record<Side, string> {
  base: string | undefined;
  /** A commit is being copied, as in a rebase, rather than merged. */
  isReplay: boolean;
  /** Set for a rebase that has ended. */
  isOver?: true;
  /** For people. */
  names: Record<Side, string>;
}

/** The two sides of a rebase, if that is the last thing that happened to this branch. */
async function justRebased(git: BoardRepository['git']): Promise<Pick<Joining, Side | 'base'> | undefined> {
  const branch = await git.currentBranch();
  const log =
    branch &&
    (await git.ask('log', '--walk-reflogs', '--max-count=2', '--format=%H %gs', `refs/heads/${branch}`, '--'));
  const [, ours, theirs] = /^.*\(finish\): \S+ onto (\w+)\n(\w+)/.exec(log ?? '') ?? [];
  return ours && theirs ? { ours, theirs, base: await git.ask('merge-base', ours, theirs) } : undefined;
}

export async function joiningOf({ git }: BoardRepository): Promise<Joining | undefined> {
  const { operation } = git;
  const nameOf = async (commit: string): Promise<string> =>
    (
      await git.ask(
        'name-rev',
        '--name-only',
        '--always',
        '--exclude=*/HEAD',
        '--refs=refs/heads/*',
        '--refs=refs/remotes/*',
        commit,
      )
    )?.replace(/^remotes\//, '') ?? commit;
  if (operation === 'rebase' || operation === 'cherry-pick') {
    const theirs = await git.ask('rev-parse', '--verify', operation === 'rebase' ? 'REBASE_HEAD' : 'CHERRY_PICK_HEAD');
    if (!theirs) return undefined;
    const onto = readGitFile(git.repository.gitDir, 'rebase-merge', 'onto');
    const names = {
      ours: await nameOf(onto ?? 'HEAD'),
      theirs: operation === 'rebase' ? 'your commit' : 'the picked commit',
    };
    return { ours: 'HEAD', theirs, base: await git.ask('rev-parse', '--verify', `${theirs}^`), isReplay: true, names };
  }
  const rebased = operation ? undefined : await justRebased(git);
  if (rebased)
    return {
      ...rebased,
      isReplay: true,
      isOver: true,
      names: { ours: await nameOf(rebased.ours), theirs: 'your commits' },
    };
  // Two tasks with one id under different file names merge without a stop, so the merge may be committed already.
  const [ours, other] = operation === 'merge' ? ['HEAD', 'MERGE_HEAD'] : ['HEAD^1', 'HEAD^2'];
  const theirs = operation === 'revert' ? undefined : await git.ask('rev-parse', '--verify', other);
  if (!theirs) return undefined;
  const names = { ours: (await git.currentBranch()) ?? 'HEAD', theirs: await nameOf(theirs) };
  return { ours, theirs, base: await git.ask('merge-base', ours, theirs), isReplay: false, names };
}

/** What each side did to the board. */
export interface SideChanges {
  /** By path in the board. */
  changes: Record<Side, Map<string, RawChange>>;
  versions: Record<Side, SideVersions>;
  blobs: Blobs;
}

export async function sideChanges(board: BoardRepository, joining: Joining): Promise<SideChanges> {
  const { git } = board;
  const base =
    joining.base ?? (await git.run(['hash-object', '-t', 'tree', '--stdin'], { input: Buffer.alloc(0) })).trim();
  const [ours, theirs] = await Promise.all([
    git.changes([base, joining.ours], board.folder),
    git.changes([base, joining.theirs], board.folder),
  ]);
  return sidesFrom(board, ours, theirs);
}

export async function sidesFrom(board: BoardRepository, ours: RawChange[], theirs: RawChange[]): Promise<SideChanges> {
  const blobs = await board.git.blobs([...ours, ...theirs].flatMap(({ before, after }) => [before, after]));
  const byPath = (changes: RawChange[]): Map<string, RawChange> =>
    new Map(changes.map((change) => [board.pathOf(change.path), change]));
  return {
    changes: { ours: byPath(ours), theirs: byPath(theirs) },
    versions: { ours: board.versions(ours, blobs), theirs: board.versions(theirs, blobs) },
    blobs,
  };
}

/** Git numbers them from 1. */
export const STAGES = ['base', 'ours', 'theirs'] as const;

/** A conflicted file's blobs in git's index. */
export type Stages = Partial<Record<(typeof STAGES)[number], string>>;

/** By path in the board. */
export async function unmergedFiles(board: BoardRepository): Promise<Map<string, Stages>> {
  const files = new Map<string, Stages>();
  for (const line of splitOutput(
    await board.git.run(['ls-files', '--unmerged', '-z', '--', literal(board.folder)]),
    '\0',
  )) {
    const [, blob, stage, gitPath = ''] = /^\d+ (\w+) (\d)\t(.*)$/s.exec(line) ?? [];
    const path = board.pathOf(gitPath);
    files.set(path, { ...files.get(path), [STAGES[Number(stage) - 1] as string]: blob });
  }
  return files;
}

/** Replaces what the index has for these paths. A path with no stages leaves it. */
export async function setStages(board: BoardRepository, files: Map<string, Stages>): Promise<void> {
  const update = (options: string[], lines: string[]): Promise<string> =>
    board.git.run(['update-index', '--verbose', '-z', ...options], { input: lines.join('') });
  await update(
    ['--force-remove', '--stdin'],
    [...files.keys()].map((path) => `${board.gitPath(path)}\0`),
  );
  await update(
    ['--index-info'],
    [...files].flatMap(([path, stages]) =>
      STAGES.flatMap((stage, at) =>
        stages[stage] ? `100644 ${stages[stage]} ${at + 1}\t${board.gitPath(path)}\0` : [],
      ),
    ),
  );
}
