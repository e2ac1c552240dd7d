import * as vscode from 'vscode';
import { BoardError } from '../../model/errors';
import { type Splice, spliceBetween } from '../../model/lines';
import type { Range } from '../../model/yaml/nodes';
import { realPath } from '../../store/location';
import type { UnsavedEditors } from '../../store/transaction';

export const rangeIn = (document: vscode.TextDocument, { start, end }: Range): vscode.Range =>
  new vscode.Range(document.positionAt(start), document.positionAt(end));

export function editIn(document: vscode.TextDocument, splices: Splice[]): vscode.WorkspaceEdit {
  const edit = new vscode.WorkspaceEdit();
  for (const splice of splices) edit.replace(document.uri, rangeIn(document, splice), splice.text);
  return edit;
}

const unsavedDocument = (file: string): vscode.TextDocument | undefined =>
  vscode.workspace.textDocuments.find(
    ({ isDirty, uri }) => isDirty && uri.scheme === 'file' && realPath(uri.fsPath) === realPath(file),
  );

/** Writing such a file on disk would make the editor's next save a conflict, so the change goes through the editor. */
export const unsavedEditors: UnsavedEditors = {
  textOf: (file) => unsavedDocument(file)?.getText(),

  async save(file, text) {
    const document = unsavedDocument(file) as vscode.TextDocument;
    // Only the part that differs, so that the user's cursor stays where it is.
    const edit = editIn(document, [spliceBetween(document.getText(), text)]);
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
