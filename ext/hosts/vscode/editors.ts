import * as vscode from 'vscode';
import { BoardError } from '../../model/errors';
import { realPath } from '../../store/location';
import type { UnsavedEditors } from '../../store/transaction';

const unsavedDocument = (file: string): vscode.TextDocument | undefined =>
  vscode.workspace.textDocuments.find(
    ({ isDirty, uri }) => isDirty && uri.scheme === 'file' && realPath(uri.fsPath) === realPath(file),
  );

/** Writing such a file on disk would make the editor's next save a conflict, so the change goes through the editor. */
export const unsavedEditors: UnsavedEditors = {
  textOf: (file) => unsavedDocument(file)?.getText(),

  async save(file, text) {
    const document = unsavedDocument(file) as vscode.TextDocument;
    const old = document.getText();
    // Only the part that differs, so that the user's cursor stays where it is.
    let [start, tail] = [0, 0];
    while (start < old.length && old[start] === text[start]) start++;
    while (tail < Math.min(old.length, text.length) - start && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const edit = new vscode.WorkspaceEdit();
    edit.replace(
      document.uri,
      new vscode.Range(document.positionAt(start), document.positionAt(old.length - tail)),
      text.slice(start, text.length - tail),
    );
    if (!(await vscode.workspace.applyEdit(edit)) || !(await document.save())) {
      throw new BoardError(
        'stale',
        `${vscode.workspace.asRelativePath(file)} has unsaved changes in an editor and could not be saved. Save it there first.`,
      );
    }
  },
};

export async function openFile(file: string, line: number): Promise<void> {
  const isBesideBoard = vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputWebview;
  const options: vscode.TextDocumentShowOptions = {
    selection: new vscode.Range(line - 1, 0, line - 1, 0),
    viewColumn: isBesideBoard ? vscode.ViewColumn.Beside : undefined,
  };
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file), options);
}
