import * as vscode from 'vscode';
import { mentionsIn } from '../../../model/editing/mentions';
import { BoardError } from '../../../model/errors';
import type { Palette } from '../palette';
import { currentTask } from '../status-bar';

/** The little that is needed of the API of VS Code's git extension. */
interface GitExtension {
  getAPI(version: 1): {
    repositories: Repository[];
    getRepository(uri: vscode.Uri): Repository | null;
  };
}

interface Repository {
  inputBox: { value: string };
}

/** `clicked` is the repository whose button it was, if the command did not come from the palette. */
async function fill(palette: Palette, clicked?: { rootUri?: vscode.Uri }): Promise<void> {
  const open = palette.current.board;
  const git = (await vscode.extensions.getExtension<GitExtension>('vscode.git')?.activate())?.getAPI(1);
  const root = clicked?.rootUri ?? vscode.Uri.file(open.store.location.projectRoot);
  const repository = git?.getRepository(root) ?? git?.repositories[0];
  if (!repository) throw new BoardError('git', 'Source Control has no git repository open.');
  await open.git.check();
  const task =
    (await currentTask(open)) ??
    (await palette.pickTask(
      'This branch belongs to no task. Pick one',
      await palette.call('list', { filter: 'is:open' }),
    ));
  if (!task) return;
  // First, because showing the view selects the message, and typing would then replace it.
  await vscode.commands.executeCommand('workbench.view.scm');
  const { inputBox } = repository;
  if (!mentionsIn(inputBox.value, false).some(({ id }) => id === task.id))
    inputBox.value = `${task.id}: ${inputBox.value}`;
}

export function registerCommitInput(palette: Palette): void {
  palette.register('fillCommitMessage', (clicked?: { rootUri?: vscode.Uri }) => fill(palette, clicked));
}
