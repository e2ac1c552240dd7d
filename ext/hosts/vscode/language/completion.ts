import * as vscode from 'vscode';
import { complete, completeMention, type Suggestion } from '../../../model/editing/complete';
import { MCP_FILE } from '../../../model/layout';
import { recordNames } from '../../../store/record-names';
import { readTemplates } from '../../../store/templates';
import { rangeIn } from '../editors';
import { ALL_FILES, BOARD_FILES, type Documents, type Seen } from './documents';

const KINDS = {
  key: vscode.CompletionItemKind.Property,
  value: vscode.CompletionItemKind.EnumMember,
  task: vscode.CompletionItemKind.Issue,
};

function listOf(document: vscode.TextDocument, suggestions: Suggestion[]): vscode.CompletionList {
  const items = suggestions.map((suggestion, index): vscode.CompletionItem => {
    const { kind, label, detail, text } = suggestion;
    return {
      label: kind === 'task' ? { label, detail: `  ${detail}` } : { label, description: detail },
      kind: KINDS[kind],
      range: rangeIn(document, suggestion),
      insertText: text,
      filterText: kind === 'task' ? `${label} ${detail}` : label,
      sortText: String(index).padStart(5, '0'),
      command: text.endsWith(': ') ? { title: '', command: 'editor.action.triggerSuggest' } : undefined,
    };
  });
  // Only the likeliest tasks are listed, so each key stroke asks again.
  return new vscode.CompletionList(items, suggestions[0]?.kind === 'task');
}

/** The command inserts the snippet, because an id is used up only once the choice is made. */
function newTaskItems({ store }: Seen, document: vscode.TextDocument): vscode.CompletionItem[] {
  return [{ name: undefined, about: 'A blank task' }, ...readTemplates(store.location)].map(
    ({ name, about }, index) => ({
      label: { label: name ?? 'task', description: about },
      kind: vscode.CompletionItemKind.Snippet,
      insertText: '',
      sortText: String(index).padStart(5, '0'),
      command: { title: '', command: 'agentBoard.insertTask', arguments: [document.uri, name] },
    }),
  );
}

async function inBoardFile(
  documents: Documents,
  document: vscode.TextDocument,
  offset: number,
): Promise<vscode.CompletionList | undefined> {
  const seen = await documents.see(document);
  // VS Code completes mcp.json from its JSON Schema.
  if (!seen?.file || seen.file.kind === MCP_FILE) return undefined;
  const { board, store, file } = seen;
  if (file.kind === 'tasks' && /^\w{0,20}$/.test(file.text.trim()))
    return new vscode.CompletionList(newTaskItems(seen, document));
  return listOf(document, complete(board, file.kind, file.text, offset, recordNames(store)));
}

/** In Markdown VS Code suggests nothing as a word is typed, which is right for the prose but not for the fields. */
async function suggestAtNewWord(
  documents: Documents,
  { document, contentChanges, reason }: vscode.TextDocumentChangeEvent,
): Promise<void> {
  const [change] = contentChanges;
  if (!change || reason || !/^\w$/.test(change.text) || document.languageId !== 'markdown') return;
  const { line, character } = change.range.start;
  const isWanted =
    !/[\w-]/.test(document.lineAt(line).text[character - 1] ?? '') &&
    document === vscode.window.activeTextEditor?.document &&
    vscode.workspace.getConfiguration('editor', document).get('suggestOnTriggerCharacters');
  if (isWanted && (await inBoardFile(documents, document, change.rangeOffset + 1))?.items.length)
    await vscode.commands.executeCommand('editor.action.triggerSuggest', { auto: true });
}

export function registerCompletion(documents: Documents): vscode.Disposable {
  const inBoardFiles: vscode.CompletionItemProvider = {
    provideCompletionItems: (document, position) => inBoardFile(documents, document, document.offsetAt(position)),
  };
  const elsewhere: vscode.CompletionItemProvider = {
    async provideCompletionItems(document, position) {
      const seen = await documents.see(document);
      if (!seen || seen.file) return undefined;
      return listOf(document, completeMention(seen.board, document.getText(), document.offsetAt(position)));
    },
  };
  return vscode.Disposable.from(
    vscode.languages.registerCompletionItemProvider(BOARD_FILES, inBoardFiles, ' ', '[', '-'),
    vscode.workspace.onDidChangeTextDocument((event) => suggestAtNewWord(documents, event)),
    vscode.languages.registerCompletionItemProvider(ALL_FILES, elsewhere, '-'),
  );
}
