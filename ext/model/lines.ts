/** A replacement of `start`..`end`. Every write is a list of these, so all other bytes stay as they were. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

export function applySplices(text: string, splices: Splice[]): string {
  let result = '';
  let from = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(from, splice.start) + splice.text;
    from = splice.end;
  }
  return result + text.slice(from);
}

/** The one replacement, as short as can be, that turns `before` into `after`. */
export function spliceBetween(before: string, after: string): Splice {
  let [start, tail] = [0, 0];
  while (start < before.length && before[start] === after[start]) start++;
  while (tail < Math.min(before.length, after.length) - start && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { start, end: before.length - tail, text: after.slice(start, after.length - tail) };
}

export function insertAt(offset: number, text: string): Splice {
  return { start: offset, end: offset, text };
}

/** The line ending that a text uses first. */
export function eolOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

export function withEol(text: string, eol: string): string {
  return text.replace(/\r\n?|\n/g, eol);
}

/** Lines with their endings, so that joining them gives the text back. */
export function splitLines(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

const isBreak = (character: string | undefined): boolean => character === '\n' || character === '\r';

export function lineStart(text: string, offset: number): number {
  let at = offset;
  while (at > 0 && !isBreak(text[at - 1])) at--;
  return at;
}

export function lineEnd(text: string, offset: number): number {
  let at = offset;
  while (at < text.length && !isBreak(text[at])) at++;
  return at;
}

export function nextLineStart(text: string, offset: number): number {
  const end = lineEnd(text, offset);
  return Math.min(text.length, end + (text.startsWith('\r\n', end) ? 2 : 1));
}

/** The end of the line above, so that a removal from there leaves the last line of a file unterminated if it was. */
export function previousLineEnd(text: string, offset: number): number {
  const start = lineStart(text, offset);
  return Math.max(0, start - (start > 1 && text.startsWith('\r\n', start - 2) ? 2 : 1));
}

/** Counted from 1. */
export function lineNumber(text: string, offset: number): number {
  let line = 1;
  for (let at = 0; at < offset; at++) {
    const code = text.charCodeAt(at);
    if (code === 10 || (code === 13 && text.charCodeAt(at + 1) !== 10)) line++;
  }
  return line;
}

/** Gives `edited` in place of `original`, where each line that did not change keeps its own ending. */
export function keepLineEndings(original: string, edited: string, eol: string): string {
  const endings = new Map<string, string[]>();
  for (const line of splitLines(original).reverse()) {
    const key = withEol(line, '\n');
    const same = endings.get(key);
    if (same) same.push(line);
    else endings.set(key, [line]);
  }
  return splitLines(withEol(edited, '\n'))
    .map((line) => endings.get(line)?.pop() ?? withEol(line, eol))
    .join('');
}

export function oneLine(text: string): string {
  if (!/[\r\n\u2028\u2029]/.test(text)) return text.trim();
  return text
    .split(/[\r\n\u2028\u2029]/)
    .map((part) => part.trim())
    .filter(Boolean)
    .join(' ');
}
