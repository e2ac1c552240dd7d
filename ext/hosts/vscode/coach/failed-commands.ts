import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';
import type { FailedCommand } from '../../../model/coach/types';
import { isInside, realPath } from '../../../store/location';

const MOST_OUTPUT = 8000;
const STALE_MS = 15 * 60_000;
const INTERRUPTED = 130;

let last: (FailedCommand & { folder: string | undefined; at: number }) | undefined;

/** Only one that ran lately, in this project. */
export const lastFailedCommand = (root: string): FailedCommand | undefined =>
  last?.folder && isInside(root, realPath(last.folder)) && Date.now() - last.at < STALE_MS ? last : undefined;

async function endOfOutput(execution: vscode.TerminalShellExecution): Promise<string> {
  let output = '';
  for await (const part of execution.read()) output = (output + part).slice(-MOST_OUTPUT);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the shell's marks for VS Code, which Node leaves in part
  return stripVTControlCharacters(output.replace(/\x1b\][^\x07\x1b]*(\x07|\x1b\\)/g, '')).replace(/\r+\n?/g, '\n');
}

/** VS Code tells of commands only in terminals with shell integration. Nothing is kept but in memory. */
export function watchFailedCommands(): vscode.Disposable {
  const outputs = new WeakMap<vscode.TerminalShellExecution, Promise<string>>();
  return vscode.Disposable.from(
    vscode.window.onDidStartTerminalShellExecution(({ execution }) => outputs.set(execution, endOfOutput(execution))),
    vscode.window.onDidEndTerminalShellExecution(async ({ execution, exitCode }) => {
      const command = execution.commandLine.value;
      if (exitCode === 0 && command === last?.command) last = undefined;
      if (!exitCode || exitCode === INTERRUPTED) return;
      const output = (await outputs.get(execution)) ?? '';
      last = { command, exitCode, output, folder: execution.cwd?.fsPath, at: Date.now() };
    }),
  );
}
