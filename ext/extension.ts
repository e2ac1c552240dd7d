import * as vscode from 'vscode';
import { guardGit } from './git/run';
import { BoardViews } from './hosts/vscode/board-views';
import { CurrentBoard } from './hosts/vscode/current-board';
import { registerGitContent } from './hosts/vscode/git-diff';
import { registerGitCommands } from './hosts/vscode/git-palette';
import { Palette, registerBoardCommands } from './hosts/vscode/palette';
import { showCurrentTask } from './hosts/vscode/status-bar';

export function activate(context: vscode.ExtensionContext): void {
  guardGit(() => (vscode.workspace.isTrusted ? undefined : 'Git is not run until you trust this workspace.'));
  const log = vscode.window.createOutputChannel('Agent Board', { log: true });
  const current = new CurrentBoard(context.asAbsolutePath('dist'), log);
  const palette = new Palette(context, current, new BoardViews(context, current));
  registerBoardCommands(palette);
  registerGitCommands(palette);
  context.subscriptions.push(
    log,
    current,
    registerGitContent(),
    showCurrentTask(current),
    vscode.commands.registerCommand('agentBoard.call', (message: unknown) => current.board.run(message)),
  );
  setTimeout(() => current.openIfPresent());
}
