import * as vscode from 'vscode';
import { isClosed } from '../../../model/editing/task-picks';
import { isInside, realPath } from '../../../store/location';
import type { Palette } from '../palette';
import { plainText } from '../plain-text';
import { BOARD_FILES, type Documents } from './documents';

async function move(palette: Palette, path: string): Promise<void> {
  const board = await palette.current.board.store.read();
  const task = board.resolve(path);
  const items = board.stages.map(({ id, name }) => ({
    id,
    label: plainText(name),
    description: id === task.stage ? 'now' : '',
  }));
  const stage = await vscode.window.showQuickPick(items, { placeHolder: `Move ${task.id} to` });
  if (stage) await palette.call('move', { id: path, stage: stage.id });
}

export function registerLenses(palette: Palette, documents: Documents): vscode.Disposable {
  palette.register('show', (path: string) => palette.views.follow({ kind: 'intent', action: 'show', path }));
  palette.register('switchTo', (root: string) => palette.current.switchTo(root));
  palette.register('move', (path: string) => move(palette, path));

  return vscode.languages.registerCodeLensProvider(BOARD_FILES, {
    onDidChangeCodeLenses: documents.onChange,
    async provideCodeLenses(document): Promise<vscode.CodeLens[]> {
      const { board, file } = (await documents.see(document)) ?? {};
      const lens = (title: string, command: string, argument: unknown = file?.path): vscode.CodeLens =>
        new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), {
          title,
          command: `agentBoard.${command}`,
          arguments: [argument],
        });
      const other = documents.otherProjectOf(document);
      if (other && isInside(other.board, realPath(document.uri.fsPath)))
        return [lens("Switch to this folder's board", 'switchTo', other.root)];
      if (!board || file?.kind !== 'tasks') return [];
      if (file.text.trim() === '') return [lens('Insert a new task', 'insertTask', document.uri)];
      const task = board.at(file.path);
      if (!task) return [];
      const canChange = !task.archived && !board.fileOf(task).unreadable;
      return [
        ...(canChange && !isClosed(board, task) ? [lens('Start', 'start'), lens('Run', 'run')] : []),
        ...(canChange ? [lens('Move', 'move')] : []),
        lens('Show on board', 'show'),
      ];
    },
  });
}
