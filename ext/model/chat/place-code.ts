import { applyPatch } from 'diff';
import { BoardError } from '../errors';
import { eolOf, splitLines, withEol } from '../lines';

const PLACES = ['match', 'file', 'end'] as const;
export type Place = (typeof PLACES)[number];

const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';

/** The lines of the declaration that the code starts with, if the code is that one declaration and the file has it once. */
function matchingLines(lines: string[], code: string[]): [from: number, end: number] | undefined {
  const [first = '', ...rest] = code.filter((line) => line.trim());
  const closes = (line: string): boolean => /^\s*([}\])]|end\b)/.test(line);
  const isInside = (line: string, depth: number): boolean =>
    !line.trim() ||
    indentOf(line).length > depth ||
    (indentOf(line).length === depth && (closes(line) || line.trim() === '{'));
  const head = (line: string): string =>
    line
      .trim()
      .replace(/[(=].*/, '')
      .trimEnd();
  if (!head(first) || !rest.every((line) => isInside(line, indentOf(first).length))) return undefined;
  const [from, other] = lines.flatMap((line, index) => (head(line) === head(first) ? index : []));
  if (from === undefined || other !== undefined) return undefined;
  let end = from + 1;
  while (end < lines.length && isInside(lines[end] as string, indentOf(lines[from] as string).length)) end++;
  while (!lines[end - 1]?.trim()) end--;
  return [from, end];
}

/**
 * A file's text with a block of code in it. `match` applies a diff, or replaces the declaration of that name, or else
 * the lines that were asked about, or else the whole file. The user sees the difference before anything is written.
 */
export function placeCode(original: string, code: string, place: Place, asked?: [number, number]): string {
  const bom = original.startsWith('\ufeff') ? '\ufeff' : '';
  const text = original.slice(bom.length);
  const eol = eolOf(text);
  if (place === 'match' && /^@@ -\d/m.test(code)) {
    const patched = applyPatch(text, `${code}\n`, { fuzzFactor: 1 });
    if (patched === false) throw new BoardError('stale', 'This diff does not fit the file as it is now.');
    return bom + patched;
  }
  const block = splitLines(withEol(`${code}\n`, eol));
  if (place === 'end') return [original, text && !/[\r\n]$/.test(text) ? eol : '', ...block].join('');
  const lines = splitLines(text);
  const range = place === 'match' ? (matchingLines(lines, block) ?? (asked && [asked[0] - 1, asked[1]])) : undefined;
  const [from = 0, end = lines.length] = range ?? [];
  const indent = range && indentOf(block[0] ?? '') === '' ? indentOf(lines[from] ?? '') : '';
  return (
    bom +
    [...lines.slice(0, from), ...block.map((line) => (line.trim() ? indent + line : line)), ...lines.slice(end)].join(
      '',
    )
  );
}
