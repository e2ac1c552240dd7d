import { parse } from 'csv-parse/sync';
import { BoardError, messageOf } from '../errors';
import { fold } from '../words';
import { extraNamed, itemFrom, meaningOf } from './fields';
import { type Format, type Item, isData, type Source } from './item';
import { fromJira } from './jira';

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
      const names = new Set(row.flatMap((cell) => (cell.length < 80 && meaningOf(cell.trim())?.name) || []));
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

/** A cycle has a number, and a name only if somebody gave it one. */
function fromLinear(item: Item): Item {
  const number = extraNamed(item, 'cyclenumber');
  return { ...item, sprint: item.sprint ?? (number === undefined ? undefined : `Cycle ${number}`) };
}

const REFINE: Partial<Record<Format, (item: Item) => Item>> = {
  'agent-board': fromOwnRow,
  jira: fromJira,
  linear: fromLinear,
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
  const source: Source = { format: formatOf(header), items: [], skipped: [] };
  const refine = REFINE[source.format] ?? ((item: Item): Item => item);
  // Cells pasted from the web hold no-break spaces.
  const clean = (cell: string): string => (source.format === 'agent-board' ? cell : cell.replaceAll('\u00a0', ' '));
  const isFilled = (cell: string): boolean => cell.trim() !== '';
  for (const [index, row] of rows.entries()) {
    const repeatsHeader = row.every((cell, column) => !isFilled(cell) || cell.trim() === header[column]);
    if (index <= headerIndex || repeatsHeader) continue;
    const item = itemFrom(
      `row ${index + 1}`,
      row.map((cell, column) => [header[column] ?? '', clean(fromCell(cell))]),
    );
    const reason = row.slice(header.length).some(isFilled)
      ? `It has more cells than the header. Put quotes around a value that holds "${delimiter}".`
      : /^(grand |sub)?totals?:?$/i.test(item.title) && !item.id && !item.stage && 'It is a total, not a task.';
    if (reason) source.skipped.push({ source: item.where, reason });
    else source.items.push(refine(item));
  }
  return source;
}
