import * as vscode from 'vscode';
import { BoardError } from '../../model/errors';
import type { Task } from '../../model/task';
import { plural } from '../../model/words';
import { openFolder, openUrl } from './git-diff';
import type { Palette } from './palette';
import { plainText } from './plain-text';
import { currentTask } from './status-bar';

const tell = (text: string, ...buttons: string[]): Thenable<string | undefined> =>
  vscode.window.showInformationMessage(plainText(text), ...buttons);

/** The current branch's task comes first. */
async function pickWithBranch(palette: Palette, prompt: string): Promise<Task | undefined> {
  const { git } = palette.current.board;
  await git.check();
  const branches = git.state?.branches ?? {};
  const tasks = (await palette.call('list', {})).filter(({ path }) => branches[path]);
  if (tasks.length === 0) throw new BoardError('git', git.state?.problem ?? 'No task has a branch. Start one first.');
  return palette.pickTask(
    prompt,
    tasks.sort((a, b) => Number(branches[b.path]?.isCurrent) - Number(branches[a.path]?.isCurrent)),
  );
}

async function start(palette: Palette, worktree: boolean, path?: unknown): Promise<void> {
  const task =
    typeof path === 'string'
      ? await palette.call('show', { id: path })
      : await palette.pickTask('Start a task', await palette.call('list', { filter: 'is:open' }));
  if (!task) return;
  const started = await palette.call('start', { id: task.path, worktree });
  const wantsWindow = await tell(
    `${started.resumed ? 'Resumed' : 'Started'} ${task.id} on ${started.branch}.`,
    ...(started.worktree ? ['Open in a new window'] : []),
  );
  if (wantsWindow && started.worktree) await openFolder(started.worktree);
}

async function finish(palette: Palette): Promise<void> {
  const task = await pickWithBranch(palette, 'Finish a task');
  if (!task) return;
  const { stage, branch, remote, url } = await palette.call('finish', { id: task.path });
  const push = url ? 'Push and open a pull request' : `Push to ${remote}`;
  const choice = await tell(`${task.id} is in ${stage} on ${branch}.`, ...(remote ? [push] : []), 'Merge here');
  if (choice) await (choice === push ? publish : merge)(palette, task);
}

async function publish(palette: Palette, task: Task | undefined): Promise<void> {
  if (!task) return;
  const { branch, remote, url } = await palette.call('publish', { id: task.path });
  if (url) await openUrl(url);
  else void tell(`Pushed ${branch} to ${remote}.`);
}

async function merge(palette: Palette, task: Task | undefined): Promise<void> {
  if (!task) return;
  const { id, base } = await palette.call('merge', { id: task.path });
  if (await tell(`${id} is merged into ${base} and done.`, 'Remove its branch'))
    await palette.call('cleanup', { id: task.path });
}

async function resolve(palette: Palette): Promise<void> {
  const {
    resolved,
    renumbered,
    conflicts: [first],
  } = await palette.call('resolve', {});
  const renames = renumbered.map(({ from, to }) => ` ${from} is now ${to}.`).join('');
  const done = resolved.length > 0 ? `Resolved ${plural(resolved.length, 'file')}.` : '';
  void tell(
    `${done}${renames}${first ? ' Pick a side for what is left.' : ''}`.trim() || 'The board has no conflicts.',
  );
  if (first) await palette.views.follow({ kind: 'intent', action: 'show', path: first.path });
}

async function switchRepository(palette: Palette): Promise<void> {
  const { repositories, waiting } = await palette.call('repos', {});
  const choice = await vscode.window.showQuickPick<vscode.QuickPickItem & { root?: string; path?: string }>(
    [
      ...repositories.map(({ name, root, hasBoard, isCurrent }) => ({
        root,
        label: plainText(name),
        description: isCurrent ? 'shown now' : hasBoard ? '' : 'no board yet',
        detail: plainText(root),
      })),
      ...waiting.map((path) => ({
        path,
        label: plainText(`Approve ${path}`),
        detail: 'The board names this folder. Approving lets it look for repositories there and make branches in them.',
      })),
    ],
    { placeHolder: 'Show the board of a repository' },
  );
  if (choice?.root) palette.current.switchTo(choice.root);
  if (!choice?.path) return;
  await palette.call('trust', { value: choice.path });
  await switchRepository(palette);
}

export function registerGitCommands(palette: Palette): void {
  const { views } = palette;
  palette.register('start', (path: unknown) => start(palette, false, path));
  palette.register('startInWorktree', () => start(palette, true));
  palette.register('finish', () => finish(palette));
  palette.register('publish', async () => publish(palette, await pickWithBranch(palette, 'Push the branch of a task')));
  palette.register('merge', async () => merge(palette, await pickWithBranch(palette, 'Merge a task')));
  palette.register('resolve', () => resolve(palette));
  palette.register('switchRepository', () => switchRepository(palette));
  palette.register('cleanUp', async () => {
    const { removed, kept } = await palette.call('cleanup', {});
    void tell(
      [
        `Removed ${removed.length} merged ${removed.length === 1 ? 'branch' : 'branches'}.`,
        ...kept.map(({ reason }) => reason),
      ].join(' '),
    );
  });
  palette.register('commit', async () => {
    const { commit, message } = await palette.call('commit', {});
    void tell(commit ? `Committed: ${message.split('\n')[0]}` : 'The board has no changes to commit.');
  });
  palette.register('review', async () => {
    const items = (await palette.call('branchNames', {})).map((name) => ({ name, label: plainText(name) }));
    const choice = await vscode.window.showQuickPick(items, { placeHolder: 'Compare the board with a branch' });
    if (choice) await views.follow({ kind: 'intent', action: 'review', base: choice.name });
  });
  palette.register('history', async () => {
    const task = await palette.pickTask('Show the history of a task', await palette.call('list', { all: true }));
    if (task) await views.follow({ kind: 'intent', action: 'show', path: task.path, withHistory: true });
  });
  palette.register('recentChanges', () => views.follow({ kind: 'intent', action: 'history' }));
  palette.register('showCurrent', async () => {
    const task = await currentTask(palette.current.board);
    if (!task) throw new BoardError('git', 'The current branch belongs to no task.');
    await views.follow({ kind: 'intent', action: 'show', path: task.path });
  });
  palette.register('installMergeDriver', async () => {
    await palette.call('init', { mergeDriver: true });
    void tell('Git now merges the tasks in this clone by field.');
  });
  palette.register('addWorkflow', async () => {
    const { workflow } = await palette.call('init', { github: true });
    void tell(`Wrote ${workflow.join(' and ')}. Commit them on your base branch.`);
  });
}
