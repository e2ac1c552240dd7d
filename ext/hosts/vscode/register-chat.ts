import * as vscode from 'vscode';
import { fenced } from '../../model/agents/conversation';
import { isSecretPath } from '../../model/agents/secrets';
import { type Source, sourceLabel } from '../../model/chat/pieces';
import { CODE_REQUESTS } from '../../model/chat/prompts';
import { BoardError } from '../../model/errors';
import type { ChatIntent } from '../session/chat-requests';
import { editorInUse, sourceOfEditor, sourceOfFile } from './chat-host';
import type { Palette } from './palette';

const MOST_PROBLEMS = 10;
const MOST_QUOTED = 4000;

/** The explorer's menu gives the clicked file and all the chosen ones. The editor's gives its file, and the palette nothing. */
type Clicked = [clicked?: unknown, chosen?: unknown];

function sourcesFor(palette: Palette, [clicked, chosen]: Clicked): Source[] {
  const root = palette.current.board.store.location.projectRoot;
  if (Array.isArray(chosen) && chosen.length > 0) return chosen.map((uri: vscode.Uri) => sourceOfFile(root, uri));
  const editor = editorInUse();
  if (clicked instanceof vscode.Uri && clicked.toString() !== editor?.document.uri.toString())
    return [sourceOfFile(root, clicked)];
  if (!editor) throw new BoardError('not-found', 'Open a file, or select some code, first.');
  return [sourceOfEditor(root, editor)];
}

/** What the editor underlines in the code that is to be fixed. It is fenced, so that no word of it is a mention. */
function problemsIn(palette: Palette, [source]: Source[]): string {
  const editor = editorInUse();
  if (!editor || source?.name !== sourcesFor(palette, [])[0]?.name) return '';
  const [from, to] = source?.lines ?? [1, editor.document.lineCount];
  const lines = vscode.languages
    .getDiagnostics(editor.document.uri)
    .filter(
      ({ severity, range }) =>
        severity <= vscode.DiagnosticSeverity.Warning && range.end.line + 1 >= from && range.start.line < to,
    )
    .slice(0, MOST_PROBLEMS)
    .map(({ range, message }) => `Line ${range.start.line + 1}: ${message}`);
  return lines.length > 0 ? `\n\nThe editor reports:\n${fenced(lines.join('\n'))}` : '';
}

async function createTask(palette: Palette, sources: Source[]): Promise<void> {
  const value = /\b(?:TODO|FIXME)\b[:\s]*(.*?)\s*(?:\*\/|-->)?$/m.exec(
    sources[0]?.lines ? (sources[0].text ?? '') : '',
  )?.[1];
  const title = await vscode.window.showInputBox({ title: 'New task', prompt: 'What is to be done here?', value });
  if (!title?.trim()) return;
  // A task is committed, so a secret file's lines stay out of it.
  const quotes = sources.map((source) => {
    const { name, lines, text } = source;
    const isQuoted = lines && text && text.length <= MOST_QUOTED && !isSecretPath(name);
    return `In \`${sourceLabel(source)}\`${isQuoted ? `:\n\n${fenced(text, /\.(\w+)$/.exec(name)?.[1])}` : '.'}`;
  });
  const { path } = await palette.call('add', { title, description: quotes.join('\n\n') });
  await palette.views.follow({ kind: 'intent', action: 'show', path });
}

export function registerChat(palette: Palette): void {
  const show = (chat: ChatIntent): Promise<void> => palette.views.follow({ kind: 'intent', action: 'chat', chat });
  palette.register('chat.open', () => show({}));
  palette.register('chat.add', (...clicked: Clicked) => show({ attach: sourcesFor(palette, clicked) }));
  palette.register('chat.createTask', (...clicked: Clicked) => createTask(palette, sourcesFor(palette, clicked)));
  for (const [name, request] of Object.entries(CODE_REQUESTS))
    palette.register(`chat.${name}`, (...clicked: Clicked) => {
      const attach = sourcesFor(palette, clicked);
      return show({ attach, text: request + (name === 'fix' ? problemsIn(palette, attach) : '') });
    });
}
