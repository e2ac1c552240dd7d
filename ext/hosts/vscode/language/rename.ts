import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { reserveId } from '../../../commands/by-hand';
import { Rename } from '../../../model/editing/rename';
import { BoardError } from '../../../model/errors';
import type { Task } from '../../../model/task';
import { readTask } from '../../../model/task-read';
import { boardFilesNaming } from '../../../store/references';
import { rangeIn } from '../editors';
import type { Palette } from '../palette';
import { BOARD_FILES, type Documents, type Seen, uriOf } from './documents';
import { rangesInText } from './text-ranges';

async function renameEdit({ store, board }: Seen, task: Task, typed: string): Promise<vscode.WorkspaceEdit> {
  const rename = new Rename(board, task, typed);
  const edit = new vscode.WorkspaceEdit();
  const own = { path: task.path, text: store.readFile(task.path)?.text ?? '' };
  for (const { path, text } of rename.movesReferences ? await boardFilesNaming(store, board, task) : [own]) {
    const splices = rename.splicesFor(path, text);
    for (const [index, range] of rangesInText(text, splices).entries())
      edit.replace(uriOf(store, path), range, splices[index]?.text as string);
  }
  const exists = (path: string): boolean => existsSync(store.location.absolute(path));
  for (const [from, to] of rename.moves.filter(([path]) => exists(path))) {
    if (exists(to) && to.toLowerCase() !== from.toLowerCase()) throw new BoardError('invalid', `${to} is in the way.`);
    edit.renameFile(uriOf(store, from), uriOf(store, to));
  }
  return edit;
}

export function registerRename(palette: Palette, documents: Documents): vscode.Disposable {
  palette.register('giveNewId', async (uri: vscode.Uri) => {
    const document = await vscode.workspace.openTextDocument(uri);
    const seen = await documents.see(document);
    if (!seen?.file) return;
    const [task] = seen.board.tasksAfter([readTask(seen.file.path, seen.file.text)], []) as [Task];
    const edit = await renameEdit(seen, task, await reserveId(seen.store));
    await vscode.workspace.applyEdit(edit, { isRefactoring: true });
  });

  return vscode.languages.registerRenameProvider(BOARD_FILES, {
    async prepareRename(document, position) {
      const found = await documents.taskAt(document, position);
      if (!found?.file) return undefined;
      // It names the files where a reference could mean either of two.
      if (found.mention.field !== 'id') found.board.resolve(found.mention.id);
      return { range: rangeIn(document, found.mention), placeholder: found.task.id };
    },
    async provideRenameEdits(document, position, typed) {
      const found = await documents.taskAt(document, position);
      return found?.file && renameEdit(found, found.task, typed);
    },
  });
}
