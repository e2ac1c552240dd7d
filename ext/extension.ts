import * as vscode from 'vscode';
import { guardGit } from './git/run';
import { BoardViews } from './hosts/vscode/board-views';
import { CurrentBoard } from './hosts/vscode/current-board';
import { registerGitContent } from './hosts/vscode/git-diff';
import { registerGitCommands } from './hosts/vscode/git-palette';
import { Palette, registerBoardCommands } from './hosts/vscode/palette';
import { registerAgents } from './hosts/vscode/register-agents';
import { registerChat } from './hosts/vscode/register-chat';
import { registerCoach } from './hosts/vscode/register-coach';
import { registerExchange } from './hosts/vscode/register-exchange';
import { registerLanguage } from './hosts/vscode/register-language';
import { registerMcpServer } from './hosts/vscode/register-mcp';
import { registerPlanning } from './hosts/vscode/register-planning';
import { showCurrentTask } from './hosts/vscode/status-bar';

export function activate(context: vscode.ExtensionContext): void {
  guardGit(() =>
    vscode.workspace.isTrusted ? undefined : 'Git and agents are not run until you trust this workspace.',
  );
  const log = vscode.window.createOutputChannel('Agent Board', { log: true });
  const current = new CurrentBoard(context.asAbsolutePath('dist'), log, context.secrets);
  const palette = new Palette(context, current, new BoardViews(context, current));
  registerBoardCommands(palette);
  registerGitCommands(palette);
  registerAgents(palette);
  registerChat(palette);
  registerCoach(palette);
  registerExchange(palette);
  registerLanguage(palette);
  registerMcpServer(palette);
  registerPlanning(palette);
  context.subscriptions.push(
    log,
    current,
    registerGitContent(),
    showCurrentTask(current),
    vscode.commands.registerCommand('agentBoard.call', (message: unknown) => current.board.run(message)),
  );
  setTimeout(() => current.openIfPresent());
}
