import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import type { InputOf } from '../../commands/table';
import { AmbiguousDate } from '../../model/exchange/source-dates';
import { type ImportResult, skippedLine, summaryOf } from '../../model/exchange/summary';
import { plural } from '../../model/words';
import { findSources } from '../../store/import-source';
import type { Palette } from './palette';
import { plainText } from './plain-text';

const { window } = vscode;

async function pickSource({ current }: Palette): Promise<string | undefined> {
  const { location } = current.board.store;
  const project = dirname(location.folder);
  const choices = [
    ...findSources(project, location).map((path) => ({
      label: vscode.workspace.asRelativePath(path),
      description: 'found in this project',
      path,
    })),
    {
      label: 'Choose a File…',
      description: 'CSV from Jira, Linear or a spreadsheet, JSON, a checklist',
      isFolder: false,
    },
    { label: 'Choose a Folder…', description: 'Backlog.md, kanban-md or other Markdown tasks', isFolder: true },
  ];
  const choice = await window.showQuickPick(choices, { placeHolder: 'Import tasks from' });
  if (!choice || 'path' in choice) return choice?.path;
  const picked = await window.showOpenDialog({
    defaultUri: vscode.Uri.file(project),
    canSelectFiles: !choice.isFolder,
    canSelectFolders: choice.isFolder,
    openLabel: 'Preview Import',
  });
  return picked?.[0]?.fsPath;
}

/** A dry run, which asks how to read dates if the source leaves that open. */
async function preview(palette: Palette, input: InputOf<'import'>): Promise<ImportResult | undefined> {
  try {
    return await palette.call('import', { ...input, dryRun: true });
  } catch (error) {
    if (!(error instanceof AmbiguousDate)) throw error;
    const orders = [
      { label: 'Day first', description: '03/04 is 3 April', order: 'dmy' as const },
      { label: 'Month first', description: '03/04 is March 4', order: 'mdy' as const },
    ];
    input.dateOrder = (
      await window.showQuickPick(orders, { placeHolder: `How is the date "${error.text}" meant?` })
    )?.order;
    return input.dateOrder && preview(palette, input);
  }
}

async function showReport(result: ImportResult): Promise<void> {
  const tasks = result.tasks.map(
    ({ id, source, stage, title }) => `${source}${id ? ` → ${id}` : ''} (${stage}): ${title}`,
  );
  const parts = [summaryOf(result), result.skipped.map(skippedLine), tasks].filter((lines) => lines.length > 0);
  const content = `${parts.map((lines) => lines.join('\n')).join('\n\n')}\n`;
  await window.showTextDocument(await vscode.workspace.openTextDocument({ content, language: 'plaintext' }));
}

async function tellResult(result: ImportResult): Promise<void> {
  if (await window.showInformationMessage(plainText(summaryOf(result)[0] as string), 'Show Details'))
    await showReport(result);
}

export async function runImport(palette: Palette, uri?: vscode.Uri): Promise<void> {
  const path = uri?.fsPath ?? (await pickSource(palette));
  if (path === undefined) return;
  const input = { path };
  const planned = await preview(palette, input);
  if (!planned) return;
  if (planned.imported === 0) return void tellResult({ ...planned, dryRun: false });
  const [message = '', ...notes] = summaryOf(planned);
  const answer = await window.showInformationMessage(
    message,
    { modal: true, detail: plainText(notes.join('\n')) },
    'Import',
    'Show Details',
  );
  if (answer === 'Show Details') await showReport(planned);
  const isWanted = answer === 'Show Details' ? await window.showInformationMessage(message, 'Import') : answer;
  if (isWanted)
    void tellResult(await palette.callWithProgress(`Importing ${plainText(basename(path))}`, 'import', input));
}

const EXPORTS = [
  { label: 'JSON', description: 'everything; imports back', format: 'json', name: 'board.json' },
  { label: 'CSV', description: 'for a spreadsheet; imports back', format: 'csv', name: 'board.csv' },
  {
    label: 'Markdown',
    description: 'a table for a README; the rest of the file stays',
    format: 'markdown',
    name: 'BOARD.md',
  },
  { label: 'HTML', description: 'one read-only page', format: 'html', name: 'board.html' },
] as const;

export async function runExport(palette: Palette): Promise<void> {
  const choice = await window.showQuickPick(EXPORTS, { placeHolder: 'Export the board as' });
  if (!choice) return;
  const project = dirname(palette.current.board.store.location.folder);
  const file = await window.showSaveDialog({
    defaultUri: vscode.Uri.file(join(project, choice.name)),
    saveLabel: 'Export',
  });
  if (!file) return;
  // The dialog has asked before it names a file that exists.
  const result = await palette.call('export', { format: choice.format, output: file.fsPath, force: true });
  const count = 'exported' in result ? result.exported : result.tasks.length;
  const message = plainText(`Exported ${plural(count, 'task')} to ${basename(file.fsPath)}.`);
  void window.showInformationMessage(message, 'Open').then((open) => open && window.showTextDocument(file));
}
