import * as vscode from 'vscode';
import { dispatch } from './commands/dispatch';
import { BoardViews } from './hosts/vscode/board-views';
import { CurrentBoard } from './hosts/vscode/current-board';
import { Palette, registerBoardCommands } from './hosts/vscode/palette';

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Agent Board', { log: true });
  const current = new CurrentBoard(log);
  const palette = new Palette(context, current, new BoardViews(context, current));
  registerBoardCommands(palette);
  context.subscriptions.push(
    log,
    current,
    vscode.commands.registerCommand('agentBoard.call', (message: unknown) =>
      dispatch(message, { store: current.store }),
    ),
  );
}
