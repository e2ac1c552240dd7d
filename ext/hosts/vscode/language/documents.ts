import { relative } from 'node:path';
import * as vscode from 'vscode';
import type { Board } from '../../../model/board';
import { type Mention, mentionAt } from '../../../model/editing/mentions';
import { fileNameOf } from '../../../model/ids';
import { MCP_FILE, mayBeTask, RECORD_FOLDERS } from '../../../model/layout';
import { SETTINGS_FILE } from '../../../model/settings';
import type { Task } from '../../../model/task';
import type { BoardFile, FileKind } from '../../../store/file-problems';
import { isInside, realPath, toPosix } from '../../../store/location';
import type { MarkdownStateManager } from '../../../store/markdown-state-manager';
import type { OpenBoard } from '../../session/open-board';
import { boardOf, type CurrentBoard, workspaceFolders } from '../current-board';

export const BOARD_FILES: vscode.DocumentSelector = { scheme: 'file', pattern: '**/*.{md,MD,yaml,json}' };
export const ALL_FILES: vscode.DocumentSelector = ['file', 'untitled', 'vscode-scm', 'git'].map((scheme) => ({
  scheme,
}));

export interface Seen {
  store: MarkdownStateManager;
  board: Board;
  /** Present for a document that is a file of the board. */
  file?: BoardFile;
}

function kindOf(store: MarkdownStateManager, path: string): FileKind | undefined {
  if (path === SETTINGS_FILE || path === MCP_FILE) return path;
  const name = fileNameOf(path);
  const folder = path.slice(0, -name.length);
  if (!mayBeTask(name)) return undefined;
  return store.folders.includes(folder) ? 'tasks' : RECORD_FOLDERS.find((kind) => folder === `${kind}/`);
}

/** Editors' documents in the light of the window's board. A window without one pays nothing. */
export class Documents implements vscode.Disposable {
  private open: OpenBoard | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  /** Any file of the board changed on disk, or another board is shown. */
  readonly onChange = this.changed.event;
  private readonly listeners: vscode.Disposable;

  constructor(current: CurrentBoard) {
    const fire = (): void => this.changed.fire();
    this.listeners = vscode.Disposable.from(
      this.changed,
      current.onOpen((open) => {
        this.open = open;
        open.store.onChange(fire);
        open.store.onRecordsChange(fire);
      }),
      current.onSwitch(() => {
        this.open = undefined;
        current.openIfPresent();
        fire();
      }),
      // The command line may have made a board since the window opened.
      vscode.workspace.onDidOpenTextDocument(() => this.open || current.openIfPresent()),
    );
  }

  fileOf(document: vscode.TextDocument): BoardFile | undefined {
    const store = this.open?.store;
    if (!store || document.uri.scheme !== 'file') return undefined;
    const path = toPosix(relative(store.location.folder, realPath(document.uri.fsPath)));
    const kind = kindOf(store, path);
    return kind && { kind, path, text: document.getText() };
  }

  /** The folder that holds a document, if it has a board of its own. The same id means another task there. */
  otherProjectOf({ uri }: vscode.TextDocument): { root: string; board: string } | undefined {
    const project = workspaceFolders().length > 1 && vscode.workspace.getWorkspaceFolder(uri.with({ scheme: 'file' }));
    const board = project && boardOf(project);
    return board && board !== this.open?.store.location.folder
      ? { root: realPath(project.uri.fsPath), board }
      : undefined;
  }

  async see(document?: vscode.TextDocument): Promise<Seen | undefined> {
    const store = this.open?.store;
    if (!store?.exists || (document && this.otherProjectOf(document))) return undefined;
    const board = await store.read();
    return { store, board, file: document && this.fileOf(document) };
  }

  /** The task that the words at a position name. */
  async taskAt(
    document: vscode.TextDocument,
    position: vscode.Position,
  ): Promise<(Seen & { task: Task; mention: Mention }) | undefined> {
    const seen = await this.see(document);
    if (!seen) return undefined;
    const { board, file } = seen;
    const mention = mentionAt(document.getText(), document.offsetAt(position), file?.kind === 'tasks');
    const task = mention && ((file && mention.field === 'id' && board.at(file.path)) || board.find(mention.id));
    return task && { ...seen, task, mention };
  }

  dispose(): void {
    this.listeners.dispose();
  }
}

/** By way of the workspace's own folders, so that a folder opened through a link gets no second tab for a file. */
export function uriOf({ location }: MarkdownStateManager, path: string): vscode.Uri {
  const file = location.absolute(path);
  for (const { uri } of workspaceFolders()) {
    const root = realPath(uri.fsPath);
    if (isInside(root, file)) return vscode.Uri.joinPath(uri, toPosix(relative(root, file)));
  }
  return vscode.Uri.file(file);
}
