import * as vscode from 'vscode';
import { newTaskText } from '../../../commands/by-hand';
import { readTemplates, type Template } from '../../../store/templates';
import type { Palette } from '../palette';
import { plainText } from '../plain-text';
import { type Documents, uriOf } from './documents';

const TITLE = 'What is to be done';

async function pickTemplate({ current }: Palette, placeHolder: string): Promise<Template | undefined> {
  const items = readTemplates(current.board.store.location).map((template) => ({
    template,
    label: plainText(template.name),
    description: plainText(template.about ?? ''),
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.template;
}

/** The cursor stops at the title, and then at the top of the body. */
function snippetOf(text: string): vscode.SnippetString {
  const [title, body] = [text.indexOf(TITLE), text.indexOf('\n---\n') + '\n---\n'.length];
  return new vscode.SnippetString()
    .appendText(text.slice(0, title))
    .appendPlaceholder(TITLE)
    .appendText(`${text.slice(title + TITLE.length, body)}\n`)
    .appendPlaceholder('What and why.')
    .appendText(`\n${text.slice(body)}`);
}

export function registerNewTasks(palette: Palette, documents: Documents): void {
  const open = (path: string): Thenable<unknown> =>
    vscode.window.showTextDocument(uriOf(palette.current.board.store, path));

  palette.register('insertTask', async (uri: vscode.Uri, template?: string) => {
    const editor = await vscode.window.showTextDocument(uri);
    const { document } = editor;
    const seen = await documents.see(document);
    if (!seen?.file) return;
    const text = await newTaskText(palette.current.board.context, seen.file.path, {
      title: TITLE,
      template: template ?? undefined,
    });
    await editor.insertSnippet(snippetOf(text), new vscode.Range(0, 0, document.lineCount, 0));
  });

  palette.register('addFromTemplate', async () => {
    const template = await pickTemplate(palette, 'Add a task from a template');
    const title = template && (await vscode.window.showInputBox({ prompt: `${TITLE}, in one line` }));
    if (title) await open((await palette.call('add', { title, template: template.name })).path);
  });

  palette.register('editTemplate', async () => {
    const template = await pickTemplate(palette, 'Edit a template. Any Markdown file in templates/ is one');
    if (!template) return;
    const { path, text } = template;
    await palette.current.board.store.change(
      (transaction) => transaction.exists(path) || transaction.write(path, text),
    );
    await open(path);
  });
}
