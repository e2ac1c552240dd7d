import { relative } from 'node:path';
import * as vscode from 'vscode';
import { findSources } from '../../store/import-source';
import { type BoardLocation, isFolder, realPath, toPosix } from '../../store/location';

/** For a project without a board: opens another tool's folder as it is, or imports. */
export async function useExistingTasks(location: BoardLocation): Promise<void> {
  const [project] = vscode.workspace.workspaceFolders ?? [];
  if (!project) return;
  const root = realPath(project.uri.fsPath);
  const inPlace = findSources(root, location)
    .filter(isFolder)
    .map((path) => toPosix(relative(root, path)))
    .map((folder) => ({ folder, label: `Open ${folder} as it is`, detail: 'The other tool can still use it' }));
  const importing = { folder: undefined, label: 'Import…', detail: 'Copies the tasks to a new board' };
  const choice =
    inPlace.length > 0
      ? await vscode.window.showQuickPick([...inPlace, importing], { placeHolder: 'This project has tasks already' })
      : importing;
  if (choice?.folder)
    await vscode.workspace
      .getConfiguration('agentBoard', project.uri)
      .update('folder', choice.folder, vscode.ConfigurationTarget.WorkspaceFolder);
  else if (choice) await vscode.commands.executeCommand('agentBoard.import');
}
