import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { BoardError, messageOf } from '../../model/errors';
import { boardInProject, findBoardFolder, isFolder, realPath } from '../../store/location';
import { MarkdownStateManager } from '../../store/markdown-state-manager';
import type { Activity } from '../session/activity';
import { OpenBoard } from '../session/open-board';
import { aiSettings } from './ai-settings';
import { coachOptions } from './coach/options';
import { copilotBackend } from './copilot-backend';
import { unsavedEditors } from './editors';
import { tellProblem } from './tell';

/** A workspace's settings arrive with a clone, so only the user's own may name a folder outside it. */
function boardFolderOf({ uri }: vscode.WorkspaceFolder): string {
  const setting = vscode.workspace.getConfiguration('agentBoard', uri).inspect<string>('folder');
  const shared = setting?.workspaceFolderValue ?? setting?.workspaceValue;
  if (shared) return boardInProject(uri.fsPath, shared);
  const own = shared === undefined ? setting?.globalValue : undefined;
  return findBoardFolder(uri.fsPath, own ? resolve(uri.fsPath, own) : undefined);
}

/** A window may also hold folders of a virtual file system, whose paths mean nothing on disk. */
export const workspaceFolders = (): vscode.WorkspaceFolder[] =>
  vscode.workspace.workspaceFolders?.filter(({ uri }) => uri.scheme === 'file') ?? [];

/** The board of a folder in the window, if it has one that may be opened. */
export function boardOf(project: vscode.WorkspaceFolder): string | undefined {
  try {
    const folder = boardFolderOf(project);
    return isFolder(folder) ? realPath(folder) : undefined;
  } catch {
    return undefined;
  }
}

/** The board that this window shows. It is opened at first use, so that activation never waits for it. */
export class CurrentBoard implements vscode.Disposable {
  private opened: OpenBoard | undefined;
  /** Repositories that the user has switched between, the last being shown. */
  private visited: string[] = [];
  /** By board folder. Switching to another board stops no run. */
  private readonly activities = new Map<string, Activity>();
  private readonly switched = new vscode.EventEmitter<void>();
  private readonly wasOpened = new vscode.EventEmitter<OpenBoard>();
  readonly onSwitch = this.switched.event;
  readonly onOpen = this.wasOpened.event;
  private readonly listeners = vscode.Disposable.from(
    this.switched,
    this.wasOpened,
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.reopen()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.opened?.git.check({ always: true })),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('agentBoard') && this.reopen()),
  );

  constructor(
    private readonly programFolder: string,
    private readonly log: vscode.LogOutputChannel,
    private readonly secrets: vscode.SecretStorage,
  ) {}

  private wantedFolder(): string {
    const chosen = this.visited.at(-1);
    const open = workspaceFolders().find(({ uri }) => realPath(uri.fsPath) === chosen);
    if (chosen) return open ? boardFolderOf(open) : boardInProject(chosen);
    const project = workspaceFolders().find(boardOf) ?? workspaceFolders()[0];
    if (!project) throw new BoardError('no-board', 'Open a folder to see its board, or to start one.');
    return boardFolderOf(project);
  }

  get board(): OpenBoard {
    if (this.opened) return this.opened;
    const visited = this.visited;
    const store = new MarkdownStateManager(this.wantedFolder(), unsavedEditors);
    const context = {
      store,
      programFolder: this.programFolder,
      get hostFolders(): string[] {
        const configured = vscode.workspace.getConfiguration('agentBoard').get<string[]>('repositories') ?? [];
        return [...workspaceFolders().map(({ uri }) => uri.fsPath), ...configured, ...visited];
      },
      coachOptions: () => coachOptions(store.location.projectRoot),
      ai: { settings: () => aiSettings(this.secrets), backends: [copilotBackend] },
      warn: (message: string): void => void tellProblem('Warning', message),
    };
    this.opened = new OpenBoard(
      context,
      (error) => this.log.error(messageOf(error)),
      this.activities.get(store.location.folder),
    );
    this.activities.set(store.location.folder, this.opened.activity);
    this.wasOpened.fire(this.opened);
    return this.opened;
  }

  /** Opens the board if the workspace has one, so that the status bar works before any page is shown. */
  openIfPresent(): void {
    try {
      if (isFolder(this.wantedFolder())) void this.board.git.check();
    } catch (error) {
      this.log.info(messageOf(error));
    }
  }

  shows(activity: Activity): boolean {
    return this.opened?.activity === activity;
  }

  switchTo(root: string): void {
    this.visited = [...this.visited.filter((other) => other !== root), root];
    this.reopen();
  }

  private reopen(): void {
    try {
      if (realPath(this.wantedFolder()) === this.opened?.store.location.folder) return;
    } catch {
      // The pages say why there is no board.
    }
    this.opened?.close();
    this.opened = undefined;
    this.switched.fire();
  }

  dispose(): void {
    this.opened?.close();
    for (const activity of this.activities.values()) activity.close();
    this.listeners.dispose();
  }
}
