import * as vscode from 'vscode';
import { type Finding, fixesFor, locate } from '../../../model/editing/findings';
import { problemsIn } from '../../../store/file-problems';
import { inEditorWords } from '../../session/advice';
import { editIn, rangeIn } from '../editors';
import { BOARD_FILES, type Documents, type Seen } from './documents';

const PAUSE_MS = 150;

/** One file's text can mend or break another, so they are looked at together. */
function findingsIn(
  documents: Documents,
  { store, board }: Seen,
  among: readonly vscode.TextDocument[],
): Map<vscode.TextDocument, Finding[]> {
  const open = among.flatMap((document) => {
    const file = documents.fileOf(document);
    return file ? { document, ...file } : [];
  });
  const problems = problemsIn(store, board, open);
  return new Map(
    open.map(({ document, path, text }, index) => {
      // Only the saved bytes show that a file is not UTF-8.
      const saved = document.isDirty ? undefined : board.at(path);
      const own = saved && board.fileOf(saved).unreadable ? saved.problems : (problems[index] ?? []);
      return [document, locate(board, path, text, own)];
    }),
  );
}

function diagnosticOf(document: vscode.TextDocument, finding: Finding): vscode.Diagnostic {
  const { message, severity, code } = finding.problem;
  const level = vscode.DiagnosticSeverity[severity === 'error' ? 'Error' : 'Warning'];
  return Object.assign(new vscode.Diagnostic(rangeIn(document, finding), inEditorWords(message), level), {
    source: 'Agent Board',
    code,
  });
}

function actionsFor(document: vscode.TextDocument, { board }: Seen, finding: Finding): vscode.CodeAction[] {
  const diagnostics = [diagnosticOf(document, finding)];
  const action = (title: string, rest: Partial<vscode.CodeAction>): vscode.CodeAction =>
    Object.assign(new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix), { diagnostics }, rest);
  if (finding.problem.code === 'duplicate-id') {
    const title = 'Give this task a new id';
    return [action(title, { command: { title, command: 'agentBoard.giveNewId', arguments: [document.uri] } })];
  }
  const isCertain = finding.problem.instead?.length === 1;
  return fixesFor(board, document.getText(), finding).map(({ title, splice }, index) =>
    action(title, { edit: editIn(document, [splice]), isPreferred: isCertain && index === 0 }),
  );
}

export function registerDiagnostics(documents: Documents): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('agentBoard');
  let timer: NodeJS.Timeout | undefined;
  const update = async (): Promise<void> => {
    const seen = await documents.see();
    const found = seen ? [...findingsIn(documents, seen, vscode.workspace.textDocuments)] : [];
    const open = new Set(found.map(([{ uri }]) => uri.toString()));
    for (const [uri] of [...collection]) if (!open.has(uri.toString())) collection.delete(uri);
    for (const [document, findings] of found)
      collection.set(
        document.uri,
        findings.map((finding) => diagnosticOf(document, finding)),
      );
  };
  const soon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(update, PAUSE_MS);
  };
  const notice = (document: vscode.TextDocument): unknown =>
    (collection.has(document.uri) || documents.fileOf(document)) && soon();

  return vscode.Disposable.from(
    collection,
    { dispose: () => clearTimeout(timer) },
    documents.onChange(soon),
    vscode.workspace.onDidOpenTextDocument(notice),
    vscode.workspace.onDidCloseTextDocument(notice),
    vscode.workspace.onDidChangeTextDocument(({ document }) => notice(document)),
    vscode.languages.registerCodeActionsProvider(
      BOARD_FILES,
      {
        async provideCodeActions(document, range): Promise<vscode.CodeAction[]> {
          const seen = await documents.see(document);
          if (!seen?.file) return [];
          const among = vscode.workspace.textDocuments.filter((other) => other.isDirty || other === document);
          return (findingsIn(documents, seen, among).get(document) ?? [])
            .filter(
              (finding) =>
                rangeIn(document, finding).intersection(range) || finding.problem.line === range.start.line + 1,
            )
            .flatMap((finding) => actionsFor(document, seen, finding));
        },
      },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}
