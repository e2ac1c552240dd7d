import * as vscode from 'vscode';
import { type Advice, adviceIn, inEditorWords } from '../session/advice';
import { plainText } from './plain-text';

export async function followAdvice({ command, argument }: Advice): Promise<void> {
  // In a remote window, a machine's settings are not among the user's.
  if (command === 'workbench.action.openSettings' && vscode.env.remoteName)
    await vscode.commands.executeCommand('workbench.action.openRemoteSettings', { query: argument });
  else await vscode.commands.executeCommand(command, ...(argument ? [argument] : []));
}

/** Shows one of our messages, with a button for each step that it advises. */
export async function tellProblem(severity: 'Error' | 'Warning', message: string): Promise<void> {
  const buttons = adviceIn(message).map((advice) => ({
    advice,
    title:
      advice.label === advice.argument ? 'Open Settings' : advice.label.replace(/^./, (first) => first.toUpperCase()),
  }));
  const choice = await vscode.window[`show${severity}Message`](plainText(inEditorWords(message)), ...buttons);
  if (choice) await followAdvice(choice.advice);
}
