import { join } from 'node:path';
import * as z from 'zod/mini';
import type { GitService } from '../../git/git-service';
import { type PullRequest, pullRequestUrl } from '../../git/hosting';
import type { Branch } from '../../git/refs';
import { outline } from '../../model/body';
import { descriptionRange } from '../../model/body-edit';
import { BoardError } from '../../model/errors';
import { readRecord } from '../../model/record';
import type { Stage } from '../../model/stages';
import { plural } from '../../model/words';
import type { BoardRepository } from '../../store/versions/board-repository';
import { type Context, defineCommand, optional, taskRef } from '../command';
import { commitBoard } from './commit';
import {
  addWorktree,
  doneStage,
  findTaskInGit,
  moveTask,
  requireBranch,
  requireNoRun,
  type TaskInGit,
} from './task-branch';

export interface Publishing {
  id: string;
  branch: string;
  /** Where the branch would go, or went. */
  remote: string | null;
  /** The host's page for a new pull request. */
  url: string | null;
  pushed: boolean;
}

async function remoteFor(git: GitService, branch: string): Promise<string | undefined> {
  const remotes = (await git.ask('remote'))?.split('\n').filter((name) => /^\w/.test(name)) ?? [];
  const config = (await git.ask('config', '--list')) ?? '';
  const configured = (key: string): string | undefined =>
    config
      .split('\n')
      .findLast((line) => line.startsWith(`${key}=`))
      ?.slice(key.length + 1);
  const wanted = [
    configured(`branch.${branch}.pushremote`),
    configured('remote.pushdefault'),
    configured(`branch.${branch}.remote`),
    'origin',
    remotes[0],
  ];
  return wanted.find((name) => name !== undefined && remotes.includes(name));
}

function pullRequestBody(text: string): string {
  const { bodyStart } = readRecord(text);
  const { start, end } = descriptionRange(text, bodyStart);
  const criteria = outline(text, bodyStart).criteria.map(({ text: label, done }) => `- [${done ? 'x' : ' '}] ${label}`);
  return [
    criteria.length > 0 && `## Acceptance criteria\n\n${criteria.join('\n')}`,
    end > start && `## Description\n\n${text.slice(start, end)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export async function publishBranch(
  git: GitService,
  request: PullRequest,
  push: boolean,
): Promise<Omit<Publishing, 'id'>> {
  const ref = `refs/heads/${request.branch}`;
  const remote = await remoteFor(git, request.branch);
  if (push && !remote)
    throw new BoardError(
      'git',
      'The repository has no remote. Add one with "git remote add origin URL", or merge the branch here.',
    );
  if (push && remote) await git.run(['push', '--set-upstream', remote, `${ref}:${ref}`]);

  // Either may be the real address, since `insteadOf` both expands short names and redirects to mirrors.
  const addresses = remote
    ? await Promise.all([git.ask('remote', 'get-url', remote), git.ask('config', `remote.${remote}.url`)])
    : [];
  const url = addresses.map((address) => address && pullRequestUrl(address, request)).find(Boolean);
  return { branch: request.branch, remote: remote ?? null, url: url ?? null, pushed: push };
}

async function publishing({ store }: Context, found: TaskInGit, push: boolean): Promise<Publishing> {
  const { git, task, base, boardRepository } = found;
  const { name } = requireBranch(found);
  const [onBranch] = (await boardRepository?.textsAt(task.path, [`refs/heads/${name}`])) ?? [];
  const request = {
    base: base.name,
    branch: name,
    title: `${task.id}: ${task.title}`,
    body: pullRequestBody(onBranch ?? store.readFile(task.path)?.text ?? ''),
  };
  return { id: task.id, ...(await publishBranch(git, request, push)) };
}

/** Runs `work` where the branch is checked out, in a passing worktree if it is nowhere, so that hooks and signing apply. */
async function onBranch(
  found: TaskInGit,
  board: BoardRepository,
  branch: Branch,
  work: (there: BoardRepository) => Promise<void>,
): Promise<void> {
  const open = await found.git.checkoutOf(branch.name);
  if (open) return work(board.in(open));
  const passing = await addWorktree(
    found,
    branch.name,
    join(board.store.location.sharedFolder, `worktree-${Date.now()}`),
  );
  try {
    await work(board.in(passing));
  } finally {
    await found.git.run(['worktree', 'remove', '--force', passing.root]);
  }
}

async function finishTask(context: Context, found: TaskInGit): Promise<Stage> {
  const { board, task, boardRepository } = found;
  const branch = requireBranch(found);
  requireNoRun(context, task);
  const stage = doneStage(board, 'review');
  if (!boardRepository) {
    await moveTask(context.store, task, stage);
    return stage;
  }
  await onBranch(found, boardRepository, branch, async (there) => {
    there.git.requireNoOperation();
    const { path } = await moveTask(there.store, task, stage);
    await commitBoard(there, { paths: [path] });
    const left = (await there.git.status()).length;
    if (left > 0)
      context.warn?.(
        `${plural(left, 'uncommitted file')} in ${there.git.root} ${left === 1 ? 'is' : 'are'} not on the branch yet.`,
      );
  });
  return stage;
}

export const finish = defineCommand({
  summary: 'Move a task to review and commit that on its branch. Nothing is pushed unasked',
  effect: 'execute',
  input: { id: taskRef(), push: optional(z.boolean(), 'Also push the branch') },
  cli: { positional: ['id'], examples: ['finish TASK-1'] },
  run: ({ id, push = false }, context): Promise<Publishing & { stage: string }> =>
    context.store.inGitTurn(async () => {
      const found = await findTaskInGit(context, id);
      const stage = await finishTask(context, found);
      return { ...(await publishing(context, found, push)), stage: stage.id };
    }),
});

export const publish = defineCommand({
  summary: "Push a task's branch, and give the address for its pull request",
  effect: 'execute',
  input: { id: taskRef() },
  cli: { positional: ['id'], examples: ['publish TASK-1'] },
  run: async ({ id }, context): Promise<Publishing> => publishing(context, await findTaskInGit(context, id), true),
});
