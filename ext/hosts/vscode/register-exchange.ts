import type * as vscode from 'vscode';
import type { Palette } from './palette';

export function registerExchange(palette: Palette): void {
  palette.register('import', async (uri?: vscode.Uri) => (await import('./exchange-palette')).runImport(palette, uri));
  palette.register('export', async () => (await import('./exchange-palette')).runExport(palette));
}
