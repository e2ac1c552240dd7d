import { relative } from 'node:path';
import * as vscode from 'vscode';
import type { Source } from '../../model/chat/pieces';
import { BoardError } from '../../model/errors';
import { isFolder, isInside, realPath, toPosix } from '../../store/location';
import type { ChatHost } from '../session/chat-requests';
import { unsavedEditors } from './editors';

/** With the focus in the board's tab no editor is active, but one may be beside it. */
export const editorInUse = (): vscode.TextEditor | undefined =>
  [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find(
    (editor) => editor?.viewColumn !== undefined,
  );

export function sourceOfFile(root: string, { fsPath }: vscode.Uri): Source {
  const file = realPath(fsPath);
  const name = isInside(root, file) ? toPosix(relative(root, file)) : fsPath;
  return isFolder(file) ? { kind: 'folder', name: `${name || '.'}/` } : { kind: 'file', name };
}

/** A selection counts as its whole lines. What is not on disk in the project is taken from the editor. */
export function sourceOfEditor(root: string, { document, selection }: vscode.TextEditor): Source {
  const source = sourceOfFile(root, document.uri);
  const isOnDisk = document.uri.scheme === 'file' && !document.isDirty && isInside(root, realPath(document.uri.fsPath));
  if (selection.isEmpty) return isOnDisk ? source : { ...source, text: document.getText() };
  const { start, end } = selection;
  const last = end.character === 0 ? end.line - 1 : end.line;
  const text = document.getText(document.lineAt(start.line).range.union(document.lineAt(last).range));
  return { kind: 'selection', name: source.name, lines: [start.line + 1, last + 1], text };
}

export const chatHost: ChatHost = {
  editors: unsavedEditors,

  async insertCode(code) {
    const editor = editorInUse();
    if (!editor) throw new BoardError('not-found', 'Open a file and put the cursor where the code should go.');
    if (!(await editor.edit((edit) => edit.replace(editor.selection, code))))
      throw new BoardError('io', 'That file cannot be edited.');
    await vscode.window.showTextDocument(editor.document, editor.viewColumn);
  },

  activeSource(root) {
    const editor = editorInUse();
    return editor && sourceOfEditor(root, editor);
  },
};
