import type { InputOf } from '../../ext/commands/table';
import { plural } from '../../ext/model/words';
import { askHost, call, surface } from '../host';
import { attempt, showToast } from '../state/actions';
import type { Card } from '../state/cards';
import { setView, view } from '../state/view';

type Named = Pick<Card, 'id' | 'path'>;

/** Git may wait for a hook or the network, so the page says what it is doing, and does one thing at a time. */
async function whileBusy<T>(doing: string, request: () => Promise<T>): Promise<T | undefined> {
  if (view.busy) return undefined;
  setView({ busy: doing, toast: undefined });
  const result = await attempt(request());
  setView({ busy: undefined });
  return result;
}

/** A warning that came with the result matters more than the good news. */
const report = (text: string, action?: { label: string; run(): void }): void =>
  void (view.toast?.isError || showToast({ text, action }));

export const openWorktree = (card: Named): Promise<void> => attempt(askHost({ type: 'openWorktree', id: card.path }));

export async function startTask(card: Named, worktree: boolean): Promise<void> {
  const started = await whileBusy(`Starting ${card.id}…`, () => call('start', { id: card.path, worktree }));
  if (!started) return;
  const canOpen = started.worktree !== null && surface !== 'browser';
  report(
    `${started.resumed ? 'Resumed' : 'Started'} ${card.id} on ${started.branch}`,
    canOpen ? { label: 'Open', run: () => openWorktree(card) } : undefined,
  );
}

export async function pushTask(card: Card): Promise<void> {
  const url = await whileBusy(`Pushing ${card.id}…`, () =>
    askHost<string | null>({ type: 'openPullRequest', id: card.path }),
  );
  if (url === undefined) return;
  report(
    `Pushed the branch of ${card.id}`,
    url && surface === 'browser'
      ? { label: 'Open the pull request', run: () => window.open(url, '_blank', 'noopener') }
      : undefined,
  );
}

export async function finishTask(card: Card): Promise<void> {
  const done = await whileBusy(`Finishing ${card.id}…`, () => call('finish', { id: card.path }));
  if (done)
    report(
      `${card.id} is in ${done.stage} on its branch`,
      done.remote
        ? { label: done.url ? 'Push and open a pull request' : 'Push', run: () => pushTask(card) }
        : undefined,
    );
}

export async function mergeTask(card: Card): Promise<void> {
  const merged = await whileBusy(`Merging ${card.id}…`, () => call('merge', { id: card.path }));
  if (merged)
    report(`${merged.id} is merged into ${merged.base}`, { label: 'Remove its branch', run: () => cleanUp(card) });
}

export async function cleanUp(card?: Card): Promise<void> {
  const cleaned = await whileBusy('Cleaning up…', () => call('cleanup', { id: card?.path }));
  if (cleaned)
    report(
      [...cleaned.removed.map(({ branch }) => `Removed ${branch}.`), ...cleaned.kept.map(({ reason }) => reason)].join(
        '\n',
      ) || 'No task has a local branch.',
    );
}

export async function commitBoard(): Promise<void> {
  const done = await whileBusy('Committing…', () => call('commit', {}));
  if (done) report(done.commit ? `Committed: ${done.message.split('\n')[0]}` : 'The board has no changes to commit.');
}

export async function resolveConflicts(picks: InputOf<'resolve'> = {}): Promise<void> {
  const done = await whileBusy('Resolving…', () => call('resolve', picks));
  if (!done) return;
  const renames = done.renumbered.map(({ from, to, title }) => `"${title}" was ${from} and is now ${to}. `).join('');
  const next =
    done.operation === 'merge' || !done.operation
      ? 'Commit to go on.'
      : `Go on with "git ${done.operation} --continue".`;
  report(
    renames +
      (done.conflicts.length > 0
        ? `Pick a side in ${plural(done.conflicts.length, 'file')}.`
        : `The board is resolved and staged. ${next}`),
  );
}

export async function setUp(what: 'mergeDriver' | 'github'): Promise<void> {
  const done = await whileBusy('Setting up…', () => call('init', { [what]: true }));
  if (done)
    report(
      done.mergeDriver
        ? 'Git now merges the tasks in this clone by field.'
        : `Wrote ${done.workflow.join(' and ')}. Commit them on your base branch.`,
    );
}

export async function openDiff(card: Card, target: { path?: string; commit?: string }): Promise<void> {
  const patch = await attempt(askHost<string | undefined>({ type: 'openDiff', id: card.id, ...target }));
  if (typeof patch === 'string')
    setView({ dialog: { kind: 'patch', title: target.path ?? target.commit?.slice(0, 7) ?? card.id, patch } });
}
