import * as vscode from 'vscode';
import type { Intent } from '../session/protocol';
import { BoardPage } from './board-page';
import type { CurrentBoard } from './current-board';

const SIDEBAR = 'agent-board.sidebar';
const TAB = 'agent-board.tab';
/** A hidden page keeps its scroll position and what is typed in it. */
const KEEP_ALIVE = { retainContextWhenHidden: true };

/** The sidebar and the editor tab. */
export class BoardViews {
  private sidebar: BoardPage | undefined;
  private sidebarView: vscode.WebviewView | undefined;
  private tab: { panel: vscode.WebviewPanel; page: BoardPage } | undefined;
  private forSidebar: Intent | undefined;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly current: CurrentBoard,
  ) {
    context.subscriptions.push(
      vscode.window.registerWebviewViewProvider(
        SIDEBAR,
        { resolveWebviewView: (view) => this.fillSidebar(view) },
        { webviewOptions: KEEP_ALIVE },
      ),
      vscode.window.registerWebviewPanelSerializer(TAB, {
        deserializeWebviewPanel: async (panel) => this.fillTab(panel),
      }),
    );
  }

  private fillSidebar(view: vscode.WebviewView): void {
    const page = new BoardPage(view.webview, 'sidebar', this.current, this.context.extensionUri);
    [this.sidebar, this.sidebarView] = [page, view];
    if (this.forSidebar) page.follow(this.forSidebar);
    this.forSidebar = undefined;
    view.onDidDispose(() => {
      page.dispose();
      [this.sidebar, this.sidebarView] = [undefined, undefined];
    });
  }

  private fillTab(panel: vscode.WebviewPanel): void {
    const page = new BoardPage(panel.webview, 'tab', this.current, this.context.extensionUri);
    panel.iconPath = vscode.Uri.joinPath(this.context.extensionUri, 'media', 'board.svg');
    this.tab = { panel, page };
    panel.onDidDispose(() => {
      page.dispose();
      if (this.tab?.panel === panel) this.tab = undefined;
    });
  }

  get isInSight(): boolean {
    return Boolean(this.sidebarView?.visible || this.tab?.panel.visible);
  }

  setBadge(value: number): void {
    if (this.sidebarView && (this.sidebarView.badge?.value ?? 0) !== value)
      this.sidebarView.badge = { value, tooltip: 'Waiting for your approval' };
  }

  async openTab(): Promise<void> {
    // After a reload, a tab in the background is handed to us only once it is shown.
    const restored = vscode.window.tabGroups.activeTabGroup.tabs.findIndex(
      ({ input }) => input instanceof vscode.TabInputWebview && input.viewType.endsWith(TAB),
    );
    if (this.tab) this.tab.panel.reveal();
    else if (restored >= 0) await vscode.commands.executeCommand('workbench.action.openEditorAtIndex', restored);
    else this.fillTab(vscode.window.createWebviewPanel(TAB, 'Agent Board', vscode.ViewColumn.Active, KEEP_ALIVE));
  }

  /** In the tab if the user is there, else in the sidebar. */
  async follow(intent: Intent): Promise<void> {
    if (this.tab?.panel.active) {
      this.tab.panel.reveal();
      this.tab.page.follow(intent);
      return;
    }
    this.forSidebar = this.sidebar ? undefined : intent;
    const { sidebar } = this;
    await vscode.commands.executeCommand(`${SIDEBAR}.focus`);
    sidebar?.follow(intent);
  }
}
