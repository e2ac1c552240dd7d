import * as vscode from 'vscode';
import { messageOf } from '../../model/errors';
import { BoardSession } from '../session/board-session';
import { renderPage } from '../session/page';
import type { HostMessage, Intent, PageMessage } from '../session/protocol';
import { chatHost } from './chat-host';
import type { CurrentBoard } from './current-board';
import { openFile } from './editors';
import { openDiff, openFolder, openUrl } from './git-diff';
import { followAdvice } from './tell';

/** The board in one webview: the sidebar or the editor tab. */
export class BoardPage implements vscode.Disposable {
  private session: BoardSession | undefined;
  private isReady = false;
  private intent: Intent | undefined;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly webview: vscode.Webview,
    surface: 'sidebar' | 'tab',
    private readonly current: CurrentBoard,
    extensionUri: vscode.Uri,
  ) {
    const assets = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
    const assetUrl = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
    this.listeners = vscode.Disposable.from(
      webview.onDidReceiveMessage((message: PageMessage) => this.receive(message)),
      current.onSwitch(() => {
        this.endSession();
        void this.receive({ kind: 'hello' });
      }),
    );
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assets] };
    webview.html = renderPage({ surface, assetUrl, assetSource: webview.cspSource }).html;
  }

  private send(message: HostMessage): void {
    void this.webview.postMessage(message);
  }

  private async receive(message: PageMessage): Promise<void> {
    try {
      this.session ??= new BoardSession(this.current.board, {
        send: (reply) => this.send(reply),
        switchTo: (root) => this.current.switchTo(root),
        openFile,
        openDiff,
        openUrl,
        openFolder,
        followAdvice,
        existingTasks: async (location) => (await import('./existing-tasks')).existingTasks(location),
        useExistingTasks: async (location, folder) =>
          (await import('./existing-tasks')).useExistingTasks(location, folder),
        ...chatHost,
      });
      await this.session.receive(message);
      this.isReady = true;
      if (this.intent) this.follow(this.intent);
    } catch (error) {
      this.send({ kind: 'unavailable', reason: messageOf(error) });
    }
  }

  /** Passes on a command from the palette, once the page has its board. */
  follow(intent: Intent): void {
    this.intent = this.isReady ? undefined : intent;
    if (this.isReady) this.send(intent);
  }

  private endSession(): void {
    this.session?.close();
    this.session = undefined;
  }

  dispose(): void {
    this.endSession();
    this.listeners.dispose();
  }
}
