import { relative } from 'node:path';
import * as vscode from 'vscode';
import { findSources } from '../../store/import-source';
import { type BoardLocation, isFolder, isInside, realPath, toPosix } from '../../store/location';
import { workspaceFolders } from './current-board';

/** Of several folders in the window, the one whose board this would be. */
const projectOf = ({ projectRoot }: BoardLocation): vscode.WorkspaceFolder | undefined =>
  workspaceFolders().find(({ uri }) => isInside(projectRoot, realPath(uri.fsPath)));

export function existingTasks(location: BoardLocation): string[] {
  const project = projectOf(location);
  if (!project) return [];
  const root = realPath(project.uri.fsPath);
  return findSources(root, location)
    .filter(isFolder)
    .map((path) => toPosix(relative(root, path)));
}

export async function useExistingTasks(location: BoardLocation, folder?: string): Promise<void> {
  if (folder === undefined) await vscode.commands.executeCommand('agentBoard.import');
  else if (existingTasks(location).includes(folder))
    await vscode.workspace
      .getConfiguration('agentBoard', projectOf(location))
      .update('folder', folder, vscode.ConfigurationTarget.WorkspaceFolder);
}
