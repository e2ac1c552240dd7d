import { fstatSync, writeSync } from 'node:fs';
import { styleText } from 'node:util';
import { eastAsianWidth } from 'get-east-asian-width';

/** Control characters and direction overrides, with which a cloned task could drive or disguise the terminal. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the point
const UNSAFE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

export const safeText = (text: string): string => text.replaceAll('\r\n', '\n').replace(UNSAFE, '\ufffd');

export const safeLine = (text: string): string => safeText(text).replace(/[\t\n]/g, ' ');

/** JSON escapes the C0 controls itself, but not the others. */
export const safeJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value ?? null, undefined, indent).replace(
    /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** Touching `process.stdout` loads Node's stream and socket code, which a pipe does not need. */
export const isTerminal: boolean =
  (process.platform === 'win32' || fstatSync(1).isCharacterDevice()) && process.stdout.isTTY === true;

/** Writes a line of data. A reader that has gone, such as `head`, is no error. */
export function print(text: string): void {
  if (isTerminal) {
    process.stdout.write(`${text}\n`);
    return;
  }
  const bytes = Buffer.from(`${text}\n`);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(1, bytes, written);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EPIPE' || code === 'EOF') return;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Writes a message for the person, apart from the data. */
export function tell(text: string): void {
  if (process.stderr.listenerCount('error') === 0) process.stderr.on('error', () => {});
  process.stderr.write(`${safeText(text)}\n`);
}

export type Colour = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

export const paint = (colour: Colour | undefined, text: string): string =>
  colour && text && isTerminal ? styleText(colour, text) : text;

const isAscii = (text: string): boolean => !/[^ -~]/.test(text);
const cellsOf = (character: string): number =>
  /[\u0300-\u036f]|\u200d|\ufe0f/.test(character) ? 0 : eastAsianWidth(character.codePointAt(0) as number);
const widthOf = (text: string): number =>
  isAscii(text) ? text.length : [...text].reduce((sum, character) => sum + cellsOf(character), 0);

function fit(text: string, width: number): string {
  const spare = width - widthOf(text);
  if (spare >= 0) return text + ' '.repeat(spare);
  let [kept, used] = ['', 0];
  for (const character of text) {
    if (used + cellsOf(character) >= width) break;
    kept += character;
    used += cellsOf(character);
  }
  return `${kept}…${' '.repeat(width - used - 1)}`;
}

export interface Column<Row> {
  title: string;
  text(row: Row): string;
  colour?(row: Row): Colour | undefined;
  /** How readily it is cut to fit a terminal. Nothing is cut in a pipe. */
  shrink?: number;
}

/** Columns with nothing in them are left out. */
export function table<Row>(rows: readonly Row[], columns: Column<Row>[]): string {
  const shown = columns
    .map((column) => {
      const texts = rows.map(column.text);
      const isPlain = isAscii(texts.join(''));
      const cells = isPlain ? texts : texts.map((text) => safeLine(text.normalize()));
      const widest = cells.reduce((most, cell) => Math.max(most, isPlain ? cell.length : widthOf(cell)), 0);
      return { ...column, cells, isPlain, isEmpty: widest === 0, width: Math.max(widest, column.title.length) };
    })
    .filter((column) => !column.isEmpty);

  let excess =
    isTerminal && process.stdout.columns > 0
      ? shown.reduce((sum, column) => sum + column.width + 2, -2) - process.stdout.columns
      : 0;
  for (; excess > 0; excess--) {
    const [widest] = shown
      .filter((column) => column.shrink && column.width > 10)
      .sort((a, b) => b.width * (b.shrink ?? 0) - a.width * (a.shrink ?? 0));
    if (!widest) break;
    widest.width--;
  }

  const spaces = ' '.repeat(Math.max(...shown.map(({ width }) => width)) + 2);
  const lines = [
    paint(
      'dim',
      shown
        .map((column) => fit(column.title, column.width))
        .join('  ')
        .trimEnd(),
    ),
  ];
  rows.forEach((row, index) => {
    let line = '';
    for (const { cells, isPlain, width, colour } of shown) {
      const text = cells[index] as string;
      const fitted = isPlain && text.length <= width ? text : fit(text, width);
      const gap = spaces.slice(0, (fitted === text && isPlain ? width - text.length : 0) + 2);
      line += (isTerminal ? paint(colour?.(row), fitted) : fitted) + gap;
    }
    lines.push(line.trimEnd());
  });
  return lines.join('\n');
}
