import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { BoardError, messageOf } from '../../model/errors';
import { boardInProject, findBoardFolder, isFolder, realPath } from '../../store/location';
import { MarkdownStateManager } from '../../store/markdown-state-manager';
import { Watcher } from '../../store/watcher';
import { unsavedEditors } from './editors';

/** A workspace's settings arrive with a clone, so only the user's own may name a folder outside it. */
function boardFolderOf({ uri }: vscode.WorkspaceFolder): string {
  const setting = vscode.workspace.getConfiguration('agentBoard', uri).inspect<string>('folder');
  const shared = setting?.workspaceFolderValue ?? setting?.workspaceValue;
  if (shared) return boardInProject(uri.fsPath, shared);
  const own = shared === undefined ? setting?.globalValue : undefined;
  return findBoardFolder(uri.fsPath, own ? resolve(uri.fsPath, own) : undefined);
}

/** The board that this window shows. It is opened at first use, so that activation never waits for it. */
export class CurrentBoard implements vscode.Disposable {
  private opened: { store: MarkdownStateManager; watcher: Watcher } | undefined;
  private readonly switched = new vscode.EventEmitter<void>();
  readonly onSwitch = this.switched.event;
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.reopen()),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('agentBoard') && this.reopen()),
  );

  constructor(private readonly log: vscode.LogOutputChannel) {}

  private wantedFolder(): string {
    const folders = (vscode.workspace.workspaceFolders ?? []).map(boardFolderOf);
    const folder = folders.find(isFolder) ?? folders[0];
    if (!folder) throw new BoardError('no-board', 'Open a folder to see its board, or to start one.');
    return folder;
  }

  get store(): MarkdownStateManager {
    if (!this.opened) {
      const store = new MarkdownStateManager(this.wantedFolder(), unsavedEditors);
      this.opened = { store, watcher: new Watcher(store, (error) => this.log.error(messageOf(error))) };
    }
    return this.opened.store;
  }

  private close(): void {
    this.opened?.watcher.close();
    this.opened?.store.saveIndex();
    this.opened = undefined;
  }

  private reopen(): void {
    try {
      if (realPath(this.wantedFolder()) === this.opened?.store.location.folder) return;
    } catch {
      // The pages say why there is no board.
    }
    this.close();
    this.switched.fire();
  }

  dispose(): void {
    this.close();
    this.listeners.dispose();
    this.switched.dispose();
  }
}
