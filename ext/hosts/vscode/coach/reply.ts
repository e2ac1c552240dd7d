import * as vscode from 'vscode';
import type { Context } from '../../../commands/command';
import type { Answer, Question } from '../../../model/approval';
import type { Palette } from '../palette';
import type { Choices } from './handover';
import type { CoachStatus } from './status';

/** One request to `@board`, and the way to answer it. */
export interface Reply {
  palette: Palette;
  status: CoachStatus;
  request: vscode.ChatRequest;
  history: vscode.ChatContext['history'];
  choices: Choices;
  stream: vscode.ChatResponseStream;
  token: vscode.CancellationToken;
}

/** Text that stays text in Markdown. */
export const escaped = (text: string): string => text.replace(/[\\`*_[\]<>#|~&!$]/g, '\\$&');

export function button({ stream }: Reply, title: string, command: string, ...args: unknown[]): void {
  stream.button({ title, command: `agentBoard.${command}`, arguments: args });
}

async function confirm({ title, note, detail }: Question): Promise<Answer> {
  const options = { modal: true, detail: [note, detail].filter(Boolean).join('\n\n') };
  return { decision: (await vscode.window.showInformationMessage(title, options, 'Approve')) ? 'once' : 'reject' };
}

/** The Chat view's Stop and progress, and a dialog for approvals, since the board may not be in sight. */
export function controlsOf({ stream, token }: Reply): Required<Pick<Context, 'signal' | 'emit' | 'ask'>> {
  const stop = new AbortController();
  token.onCancellationRequested(() => stop.abort());
  return {
    signal: stop.signal,
    emit: (event) => event.type === 'progress' && stream.progress(escaped(event.text)),
    ask: confirm,
  };
}
