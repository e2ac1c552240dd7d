import { parse } from 'csv-parse/sync';
import { BoardError, messageOf } from '../errors';
import { compareText, fold } from '../words';
import { extraNamed, itemFrom, meaningOf } from './fields';
import { type Format, type Item, isData, type Source } from './item';
import { fromJira, inEnglish, jiraCell } from './jira';
import { fromLinear, linearCell } from './linear';

const SEPARATORS = [',', ';', '\t', '|'];
const ROWS_ABOVE_HEADER = 30;
/** A spreadsheet runs a cell that starts like this, unless an apostrophe comes first. */
const FORMULA = /^'*\s*[=+\-@＝＋－＠]|^'*[\t\r]/;

export const asCell = (text: string): string => (FORMULA.test(text) ? `'${text}` : text);
const fromCell = (cell: string): string => (cell[0] === "'" && FORMULA.test(cell) ? cell.slice(1) : cell);

const OPTIONS = { relax_column_count: true, relax_quotes: true, ltrim: true, record_delimiter: ['\r\n', '\n', '\r'] };

/** The separator and row under which most columns have a known name, the title among them. */
function findHeader(text: string): { delimiter: string; index: number } {
  const start = text.slice(0, 256 * 1024);
  let best = { delimiter: '', index: 0, known: 0 };
  for (const delimiter of SEPARATORS) {
    const rows = parse(start, { ...OPTIONS, delimiter, to: ROWS_ABOVE_HEADER, skip_records_with_error: true });
    for (const [index, row] of rows.entries()) {
      const names = new Set(row.flatMap((cell) => (cell.length < 80 && meaningOf(inEnglish(cell.trim()))?.name) || []));
      const known = names.has('title') ? names.size + (row.length > 1 ? 0.5 : 0) : 0;
      if (known > best.known) best = { delimiter, index, known };
    }
  }
  if (best.known > 0) return best;
  throw new BoardError(
    'invalid',
    'No column is named Title, Summary, Name or Task. Give the column of titles such a name.',
  );
}

function formatOf(header: string[]): Format {
  const has = (...names: string[]): boolean => header.some((cell) => names.includes(fold(cell)));
  if (has('stagekind') && has('extra')) return 'agent-board';
  if (has('issuekey', 'workitemkey') && has('summary')) return 'jira';
  return has('cyclenumber', 'cyclename') && has('team') ? 'linear' : 'csv';
}

function fromOwnRow(item: Item): Item {
  const added = Object.fromEntries(Object.entries(item.extra).filter(([key]) => fold(key) !== 'extra'));
  try {
    const own: unknown = JSON.parse(String(extraNamed(item, 'extra') ?? '{}'));
    if (isData(own)) item.extra = { ...own, ...added };
  } catch {
    // Somebody typed over it, so it stays as text.
  }
  return { ...item, description: undefined, body: item.description ? `\n${item.description}\n` : '' };
}

/** These tools list the newest first. New ids should count up as the old ones did. */
const oldestFirst = (items: Item[]): Item[] =>
  items
    .map((item) => ({ item, key: (item.id ?? '').replace(/\d+$/, (digits) => digits.padStart(10, '0')) }))
    .sort((a, b) => compareText(a.key, b.key))
    .map(({ item }) => item);

const CELLS: Partial<Record<Format, (column: string, text: string) => unknown>> = {
  jira: jiraCell,
  linear: linearCell,
};

const REFINE: Partial<Record<Format, (items: Item[]) => Item[]>> = {
  'agent-board': (items) => items.map(fromOwnRow),
  jira: (items) => oldestFirst(fromJira(items)),
  linear: (items) => oldestFirst(fromLinear(items)),
};

export function readCsv(text: string): Source {
  const { delimiter, index: headerIndex } = findHeader(text);
  let rows: string[][];
  try {
    rows = parse(text, { ...OPTIONS, delimiter });
  } catch (error) {
    throw new BoardError('invalid', `The CSV is broken. ${messageOf(error).slice(0, 300)}`);
  }
  const header = (rows[headerIndex] as string[]).map((cell, column) => cell.trim() || `Column ${column + 1}`);
  const columns = header.map(inEnglish);
  const source: Source = { format: formatOf(columns), items: [], skipped: [] };
  const readCell = CELLS[source.format] ?? ((_: string, cell: string): unknown => cell);
  // Cells pasted from the web hold no-break spaces.
  const clean = (cell: string): string => (source.format === 'agent-board' ? cell : cell.replaceAll('\u00a0', ' '));
  const isFilled = (cell: string): boolean => cell.trim() !== '';
  for (const [index, row] of rows.entries()) {
    const repeatsHeader = row.every((cell, column) => !isFilled(cell) || cell.trim() === header[column]);
    if (index <= headerIndex || repeatsHeader) continue;
    const item = itemFrom(
      `row ${index + 1}`,
      row.flatMap((cell, at) =>
        isFilled(cell) ? [[columns[at] ?? '', readCell(columns[at] ?? '', clean(fromCell(cell)))]] : [],
      ),
    );
    const reason = row.slice(header.length).some(isFilled)
      ? `It has more cells than the header. Put quotes around a value that holds "${delimiter}".`
      : /^(grand |sub)?totals?:?$/i.test(item.title) && !item.id && !item.stage && 'It is a total, not a task.';
    if (reason) source.skipped.push({ source: item.where, reason });
    else source.items.push(item);
  }
  return { ...source, items: REFINE[source.format]?.(source.items) ?? source.items };
}
