import * as vscode from 'vscode';
import { Personal } from '../../../ai/coach/personal';
import { plural } from '../../../model/words';
import type { OpenBoard } from '../../session/open-board';
import type { CurrentBoard } from '../current-board';
import { coachSetting } from './options';

const SETTLE_MS = 1000;

/** Whether the coach is ready, and today's requests. It contacts no backend and indexes nothing to find out. */
export class CoachStatus implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem('agentBoard.coach', vscode.StatusBarAlignment.Right, 50);
  private readonly listeners: vscode.Disposable[];
  private board: OpenBoard | undefined;
  private state: { isBusy?: boolean; failure?: string } = {};
  private files: vscode.FileSystemWatcher | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(current: CurrentBoard) {
    this.item.name = 'Agent Board coach';
    this.item.command = 'agentBoard.ask';
    const update = (): void => void this.update();
    const used = (): void => {
      this.files ??= this.watchForComponents();
      update();
    };
    Personal.listeners.add(used);
    this.listeners = [
      { dispose: () => Personal.listeners.delete(used) },
      vscode.workspace.onDidGrantWorkspaceTrust(update),
      // Another window or the command line may have asked, or the day may have turned.
      vscode.window.onDidChangeWindowState(({ focused }) => focused && update()),
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('agentBoard.coach') && update()),
      current.onOpen((board) => {
        this.board = board;
        update();
      }),
    ];
    update();
  }

  set(state: CoachStatus['state']): void {
    this.state = state;
    void this.update();
  }

  /** A component from an answer is recorded when the user saves it, not only at their next request. */
  private watchForComponents(): vscode.FileSystemWatcher {
    const settle = async (): Promise<void> => {
      const { recordArrivals } = await import('../../../ai/coach/remember');
      if (this.board) await recordArrivals(this.board.store, coachSetting('user'));
    };
    const later = (): void => {
      clearTimeout(this.timer);
      // What fails here is tried again at the next request.
      this.timer = setTimeout(() => settle().catch(() => {}), SETTLE_MS);
    };
    const watcher = vscode.workspace.createFileSystemWatcher('**', false, false, true);
    watcher.onDidCreate(later);
    watcher.onDidChange(later);
    return watcher;
  }

  private async readiness(): Promise<[icon: string, state: string, detail: string, requests?: number]> {
    if (!vscode.workspace.isTrusted) return ['shield', 'off', 'Trust this workspace to use it.'];
    const unused = 'Click to ask for code. Nothing is indexed or sent until you do.';
    if (!this.board) return ['comment-discussion', 'off', unused];
    const { confirmedBackends } = await import('../../../commands/agents/choose-model');
    const personal = await Personal.of(this.board.store.location, coachSetting('user'));
    const { requests } = personal.read();
    if (this.state.isBusy) return ['loading~spin', 'working', 'It is answering.', requests];
    if (this.state.failure) return ['warning', 'not ready', this.state.failure, requests];
    return requests > 0 || confirmedBackends(this.board.context).length > 0
      ? ['comment-discussion', 'ready', 'Click to ask for code.', requests]
      : ['comment-discussion', 'off', unused, requests];
  }

  private async update(): Promise<void> {
    const [icon, state, detail, requests] = await this.readiness();
    const count = requests === undefined ? '' : ` ${plural(requests, 'request')} today.`;
    this.item.text = `$(${icon}) Coach ${state}${requests === undefined ? '' : ` · ${requests} today`}`;
    this.item.tooltip = `Agent Board's coach is ${state}.${count}\n${detail}`;
    if (vscode.workspace.workspaceFolders) this.item.show();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.files?.dispose();
    vscode.Disposable.from(this.item, ...this.listeners).dispose();
  }
}
