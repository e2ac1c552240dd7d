import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { GitService } from './git-service';

export interface FileVersion {
  path: string;
  bytes: Buffer;
}

type Rewrite = (file: FileVersion) => FileVersion;
/** How the files of one revision are rewritten. */
type RewriteFor = (revision: string) => Promise<Rewrite>;

/** The tree of `commit` with these files rewritten, or undefined if none changes. */
async function rewriteTree(
  git: GitService,
  commit: string,
  files: FileVersion[],
  rewrite: Rewrite,
): Promise<string | undefined> {
  const [removals, additions]: [string[], string[]] = [[], []];
  for (const file of files) {
    const { path, bytes } = rewrite(file);
    if (path === file.path && bytes.equals(file.bytes)) continue;
    const blob = (await git.run(['hash-object', '-w', '--stdin'], { input: bytes })).trim();
    removals.push(`0 ${'0'.repeat(blob.length)}\t${file.path}\0`);
    additions.push(`100644 ${blob}\t${path}\0`);
  }
  if (additions.length === 0) return undefined;
  const env = { GIT_INDEX_FILE: join(git.repository.gitDir, 'agent-board-index') };
  try {
    await git.run(['read-tree', commit], { env });
    await git.run(['update-index', '-z', '--index-info'], { env, input: [...removals, ...additions].join('') });
    return (await git.run(['write-tree'], { env })).trim();
  } finally {
    rmSync(env.GIT_INDEX_FILE, { force: true });
  }
}

/** A commit with the same author and message whose diff is the rewritten diff. Only its diff is ever used. */
async function rewriteCommit(git: GitService, commit: string, folder: string, rewriteFor: RewriteFor): Promise<string> {
  const changes = await git.changes([`${commit}^`, commit], folder);
  const blobs = await git.blobs(changes.flatMap(({ before, after }) => [before, after]));
  const treeFor = async (revision: string, side: 'before' | 'after'): Promise<string | undefined> =>
    rewriteTree(
      git,
      revision,
      changes.flatMap((change) => {
        const bytes = blobs.get(change[side]);
        return bytes ? { path: change.path, bytes } : [];
      }),
      await rewriteFor(revision),
    );
  const [before, after] = [await treeFor(`${commit}^`, 'before'), await treeFor(commit, 'after')];
  if (!before && !after) return commit;

  const [name = '', email = '', date = '', message = ''] = (
    await git.run(['log', '-1', '--format=format:%an%x00%ae%x00%aI%x00%B', commit])
  ).split('\0');
  const create = async (tree: string, parent: string): Promise<string> =>
    (
      await git.run(['commit-tree', '--no-gpg-sign', '-p', parent, tree], {
        input: message || '\n',
        env: { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date },
      })
    ).trim();
  // The stand-in parent hangs below the real one, so that git cannot take the pick for a fast-forward.
  return create(after ?? `${commit}^{tree}`, await create(before ?? `${commit}^^{tree}`, `${commit}^`));
}

/**
 * Rewrites the board files in the commits that a stopped rebase has still to replay. Without this, a later edit of a
 * renumbered task would land, with no conflict, on the task that kept the number.
 */
export async function rewriteRemainingPicks(git: GitService, folder: string, rewriteFor: RewriteFor): Promise<void> {
  const file = join(git.repository.gitDir, 'rebase-merge', 'git-rebase-todo');
  if (!existsSync(file)) return;
  const lines: string[] = [];
  for (const line of readFileSync(file, 'utf8').split('\n')) {
    const commit = /^(?:p|pick|r|reword|e|edit|s|squash|f|fixup)(?: -[cC])? ([0-9a-f]{4,})\b/.exec(line)?.[1];
    lines.push(commit ? line.replace(` ${commit}`, ` ${await rewriteCommit(git, commit, folder, rewriteFor)}`) : line);
  }
  writeFileSync(file, lines.join('\n'));
}
