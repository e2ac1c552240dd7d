import { relative } from 'node:path';
import * as vscode from 'vscode';
import type { CoachOptions, EditorState } from '../../../model/coach/types';
import { realPath, toPosix } from '../../../store/location';
import { lastFailedCommand } from './failed-commands';

function editorState(root: string): EditorState | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !['file', 'untitled'].includes(editor.document.uri.scheme)) return undefined;
  const { document, selection } = editor;
  const distance = ({ range }: vscode.Diagnostic): number => Math.abs(range.start.line - selection.active.line);
  const diagnostics = vscode.languages
    .getDiagnostics(document.uri)
    .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning)
    .sort((a, b) => a.severity - b.severity || distance(a) - distance(b));
  return {
    path: document.isUntitled ? document.fileName : toPosix(relative(root, realPath(document.uri.fsPath))),
    languageId: document.languageId,
    text: document.getText(),
    cursor: document.offsetAt(selection.active),
    selection: document.getText(selection),
    diagnostics: diagnostics.map(({ range, message }) => `Line ${range.start.line + 1}: ${message}`),
  };
}

export const coachSetting = (name: string): string | undefined =>
  vscode.workspace.getConfiguration('agentBoard.coach').get<string>(name);

/** Where the user is in the project at `root`, and their settings. */
export const coachOptions = (root: string): CoachOptions => ({
  editor: editorState(root),
  failedCommand: lastFailedCommand(root),
  tiers: {
    fast: coachSetting('fastModel'),
    standard: coachSetting('standardModel'),
    strongest: coachSetting('strongestModel'),
  },
  user: coachSetting('user'),
});
