import * as vscode from 'vscode';
import { version } from '../../../package.json';
import type { Palette } from './palette';
import { plainText } from './plain-text';

/** Offers the window's board to VS Code's own agents, and to others by command. */
export function registerMcpServer(palette: Palette): void {
  const { current, context } = palette;
  const changed = new vscode.EventEmitter<void>();
  let folder: string | undefined;
  const offer = (board: string | undefined): void => {
    if (board === folder) return;
    folder = board;
    changed.fire();
    void vscode.commands.executeCommand('setContext', 'agentBoard.hasBoard', folder !== undefined);
  };

  palette.register('setUpAgents', async () => {
    const { agents } = await palette.call('init', { agents: true });
    // Only a message with a button is shown in full.
    void vscode.window.showInformationMessage(plainText(agents?.note ?? ''), ...(agents?.isPortable ? [] : ['OK']));
  });
  context.subscriptions.push(
    changed,
    current.onSwitch(() => offer(undefined)),
    current.onOpen(({ store }) => store.onChange(() => offer(store.exists ? store.location.folder : undefined))),
    vscode.lm.registerMcpServerDefinitionProvider('agent-board.mcp', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions() {
        if (!folder || !vscode.workspace.isTrusted) return [];
        // VS Code's own runtime, so that the user needs no Node.
        const args = [context.asAbsolutePath('dist/cli.js'), 'mcp', '--dir', folder];
        const env = { ELECTRON_RUN_AS_NODE: '1' };
        return [new vscode.McpStdioServerDefinition('Agent Board', process.execPath, args, env, version)];
      },
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
  );
}
