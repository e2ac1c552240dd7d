import { existsSync, readFileSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import * as z from 'zod/mini';
import { BoardError } from '../../model/errors';
import { boardAsCsv } from '../../model/exchange/export-csv';
import { boardAsHtml } from '../../model/exchange/export-html';
import { boardAsMarkdown, withBoard } from '../../model/exchange/export-markdown';
import type { BoardExport } from '../../model/exchange/own-export';
import { exportFiles, exportTasks } from '../../store/export-source';
import { decode, writeAtomically } from '../../store/files';
import { isInside, realPath } from '../../store/location';
import { defineCommand, optional } from '../command';
import { list } from '../list';

const WRITERS = {
  json: (board: BoardExport): string => `${JSON.stringify(board, undefined, 2)}\n`,
  csv: boardAsCsv,
  markdown: boardAsMarkdown,
  html: boardAsHtml,
};

export type ExportFormat = keyof typeof WRITERS;
const FORMAT_NAMES = Object.keys(WRITERS) as ExportFormat[];
const BY_ENDING: Record<string, ExportFormat> = {
  '.json': 'json',
  '.csv': 'csv',
  '.md': 'markdown',
  '.html': 'html',
  '.htm': 'html',
};

export type ExportResult = BoardExport | { format: ExportFormat; exported: number; text?: string; path?: string };

function save(file: string, format: ExportFormat, text: string, force: boolean): void {
  const isThere = existsSync(file);
  if (isThere && format !== 'markdown' && !force)
    throw new BoardError('invalid', `${file} exists. Add --force to replace it.`);
  const page = isThere && format === 'markdown' ? decode(readFileSync(file)) : undefined;
  if (page?.error) throw new BoardError('unreadable', `${file}: ${page.error.message}`);
  // Excel reads CSV as UTF-8 only after a byte order mark.
  writeAtomically(file, page?.text ? withBoard(page.text, text) : format === 'csv' ? `\ufeff${text}` : text);
}

export const exportBoard = defineCommand({
  summary: 'Export the board as JSON, CSV, Markdown or one HTML page',
  effect: 'execute',
  input: {
    format: optional(z.enum(FORMAT_NAMES), `${FORMAT_NAMES.join(', ')} (default: from the file's name, or json)`),
    output: optional(z.string(), 'The file to write. In a Markdown file, only the board is added or replaced'),
    filter: optional(z.string(), 'Only the tasks that match, as in list'),
    force: optional(z.boolean(), 'Replace a file that exists'),
  },
  cli: {
    positional: ['format'],
    examples: ['export json', 'export --output board.csv', 'export markdown --filter is:open --output README.md'],
  },
  async run({ format: named, output, filter, force = false }, context): Promise<ExportResult> {
    const { store } = context;
    const format = named ?? BY_ENDING[extname(output ?? '').toLowerCase()] ?? 'json';
    const file = output === undefined ? undefined : realPath(resolve(output));
    if (file && /\.md$/i.test(file) && isInside(store.location.folder, file) && !/readme\.md$/i.test(file))
      throw new BoardError('invalid', "Markdown files in the board's folder are its tasks. Export to another folder.");
    const listed = await list.run({ filter, all: format === 'json' || format === 'csv' }, context);
    const board = await store.read();
    const exported = exportTasks(
      store,
      board,
      listed.flatMap(({ path }) => board.at(path) ?? []),
    );
    if (format === 'json' && !filter) exported.files = exportFiles(store);
    if (format === 'json' && !file) return exported;
    const text = WRITERS[format](exported);
    if (file) save(file, format, text, force);
    return { format, exported: listed.length, ...(file ? { path: file } : { text }) };
  },
});
