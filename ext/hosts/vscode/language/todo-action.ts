import { dirname, relative } from 'node:path';
import * as vscode from 'vscode';
import { Conventions } from '../../../model/conventions';
import { linkToLine, type Todo, todoIn } from '../../../model/editing/todo';
import { realPath, toPosix } from '../../../store/location';
import type { Palette } from '../palette';
import { plainText } from '../plain-text';
import type { Documents } from './documents';

const TITLE = 'Turn this comment into a task';

async function todoToTask(palette: Palette, document: vscode.TextDocument, line: number, todo: Todo): Promise<void> {
  const typed = document.lineAt(line).text;
  const title = todo.title || (await vscode.window.showInputBox({ prompt: 'What is to be done, in one line' }));
  if (!title) return;
  const { store } = palette.current.board;
  const folder = dirname(store.location.absolute(new Conventions(await store.read()).newTask(1, title).path));
  const way = toPosix(relative(folder, realPath(document.uri.fsPath)));
  const description = `From ${linkToLine(vscode.workspace.asRelativePath(document.uri), way, line + 1)}.`;
  const task = await palette.call('add', { title, description, assignee: todo.assignee ? [todo.assignee] : undefined });

  const { start, text } = todo.withId(task.id);
  const edit = new vscode.WorkspaceEdit();
  // The user may have typed on while the task was written.
  if (line < document.lineCount && document.lineAt(line).text === typed)
    edit.insert(document.uri, new vscode.Position(line, start), text);
  await vscode.workspace.applyEdit(edit);
  const message = plainText(`Added ${task.id}: ${task.title}`);
  void vscode.window
    .showInformationMessage(message, 'Show on board')
    .then((wanted) => wanted && vscode.commands.executeCommand('agentBoard.show', task.path));
}

export function registerTodoAction(palette: Palette, documents: Documents): vscode.Disposable {
  palette.register('todoToTask', async (uri: vscode.Uri, line: number) => {
    const document = await vscode.workspace.openTextDocument(uri);
    const todo = todoIn(document.lineAt(line).text);
    if (todo) await todoToTask(palette, document, line, todo);
  });

  return vscode.languages.registerCodeActionsProvider(
    { scheme: 'file' },
    {
      async provideCodeActions(document, { start: { line } }): Promise<vscode.CodeAction[]> {
        const todo = todoIn(document.lineAt(line).text);
        const seen = todo && (await documents.see(document));
        if (!seen || seen.file || todo.ids.some((id) => seen.board.find(id))) return [];
        const action = new vscode.CodeAction(TITLE, vscode.CodeActionKind.QuickFix);
        action.command = { title: TITLE, command: 'agentBoard.todoToTask', arguments: [document.uri, line] };
        return [action];
      },
    },
    { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
  );
}
