import { checkedBranch } from '../../git/git-service';
import { BoardError } from '../../model/errors';
import { COMMENT_MARKER } from '../../model/plan/markdown';
import { withoutControls } from '../../model/plan/wording';
import { slug } from '../../model/words';
import { reverse } from '../../store/transaction';
import { BoardRepository } from '../../store/versions/board-repository';
import { type Context, defineCommand } from '../command';
import { commitBoard } from '../git/commit';
import { diff } from '../git/diff';
import { type Publishing, publishBranch } from '../git/finish';
import { type Accepted, checkedProposal, proposalField, writeProposal } from './accept';

export interface AcceptedOnBranch extends Accepted {
  branch: string;
  base: string;
  commit: string;
}

const BRANCH_PREFIX = 'plan/';

/** Like `start`, it opens a new branch from the base in this checkout. After a failure all is as it was. */
async function acceptOnBranch(value: unknown, context: Context): Promise<AcceptedOnBranch> {
  const { store } = context;
  const board = new BoardRepository(store);
  const { git } = board;
  const { title, planId, parent, tasks } = checkedProposal(value, await store.read());
  git.requireNoOperation();
  const [refs, was] = await Promise.all([git.refs(), git.currentBranch()]);
  const base = refs.base(store.settings.read().git.base);
  if (!was) throw new BoardError('git', 'HEAD is detached. Switch to a branch first.');
  const subject = parent ? `Split ${parent}` : (title ?? planId ?? (tasks[0]?.title as string));
  const wanted = BRANCH_PREFIX + (slug(subject) || 'tasks');
  let branch = wanted;
  for (let copy = 2; refs.branches.some(({ name }) => name === branch); copy++) branch = `${wanted}-${copy}`;

  await git.run(['switch', '--no-overwrite-ignore', '--no-track', '--create', checkedBranch(branch), base.ref]);
  let written: Awaited<ReturnType<typeof writeProposal>> | undefined;
  try {
    written = await writeProposal(value, { ...context, history: undefined });
    const { changes, ...accepted } = written;
    const lines = [
      parent ? subject : `Plan: ${subject}`,
      '',
      ...accepted.tasks.map((task) => `${task.id} ${task.title}`),
    ];
    const { commit } = await commitBoard(board, {
      paths: changes.map(({ path }) => path),
      message: lines.map(withoutControls).join('\n'),
    });
    if (!commit) throw new BoardError('git', 'Git ignores the board folder, so the plan cannot be committed.');
    return { ...accepted, branch, base: base.name, commit };
  } catch (error) {
    const undone = written?.changes.toReversed().map(reverse) ?? [];
    if (written) await store.change((transaction) => transaction.changes.push(...undone));
    await git.run(['switch', was]);
    await git.run(['branch', '--delete', '--force', branch]);
    throw error;
  }
}

export const acceptPlanOnBranch = defineCommand({
  summary: 'Commit a proposal on a new branch from the base, for review as a pull request',
  effect: 'execute',
  input: { proposal: proposalField },
  run: ({ proposal }, context): Promise<AcceptedOnBranch> =>
    context.store.inGitTurn(() => acceptOnBranch(proposal, context)),
});

export const publishPlan = defineCommand({
  summary: 'Push the branch that a proposal was accepted on, and give the address of its pull request',
  effect: 'execute',
  input: {},
  cli: { examples: ['plan publish'] },
  async run(_, context): Promise<Omit<Publishing, 'id'>> {
    const { git } = new BoardRepository(context.store);
    const [branch, refs] = await Promise.all([git.currentBranch(), git.refs()]);
    if (!branch?.startsWith(BRANCH_PREFIX))
      throw new BoardError('git', `This is not a plan's branch. Switch to one that starts with "${BRANCH_PREFIX}".`);
    const base = refs.base(context.store.settings.read().git.base).name;
    const title = (await git.ask('log', '--max-count=1', '--format=%s')) ?? branch;
    const { markdown = '' } = await diff.run({ head: 'HEAD', markdown: true }, context);
    return publishBranch(git, { base, branch, title, body: markdown.replace(COMMENT_MARKER, '').trim() }, true);
  },
});
