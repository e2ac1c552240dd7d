import { lineEnd, nextLineStart } from './lines';

export interface Line {
  start: number;
  /** Before the line ending. */
  end: number;
  text: string;
}

const MARKED = /[ \t]*(?:[-*+#`~<>=_\d]|acceptance criteria)/iy;
const OPENS_FENCE = /^[ \t]*(?:[-*+] +)?(`{3,}(?=[^`]*$)|~{3,})/;

/**
 * The lines from `from` on that start with a mark (`#`, `-`, `<`, a digit…) and are outside fenced code and comments.
 * Every body is scanned to count its criteria, and a full Markdown parse would cost a hundred times as much.
 */
export function markedLines(text: string, from: number): Line[] {
  const lines: Line[] = [];
  // Old Macs ended lines with a lone CR.
  const eol = text.includes('\n') ? '\n' : '\r';
  let fence: string | undefined;
  for (let start = from, next = from; start < text.length; start = next) {
    const found = text.indexOf(eol, start);
    const end = found < 0 ? text.length : text[found - 1] === '\r' && found > start ? found - 1 : found;
    next = found < 0 ? text.length : found + 1;
    MARKED.lastIndex = start;
    if (!MARKED.test(text)) continue;
    const line = { start, end, text: text.slice(start, end) };
    const trimmed = line.text.trim();
    if (fence) {
      if (trimmed.startsWith(fence) && /^(`+|~+)$/.test(trimmed)) fence = undefined;
      continue;
    }
    fence = OPENS_FENCE.exec(line.text)?.[1];
    if (fence) continue;
    lines.push(line);
    if (trimmed.startsWith('<!--') && !trimmed.includes('-->')) {
      const close = text.indexOf('-->', line.start);
      next = close < 0 ? text.length : nextLineStart(text, close);
    }
  }
  return lines;
}

export interface Heading {
  level: number;
  title: string;
  titleStart: number;
  start: number;
  end: number;
}

/** The heading on this line, or the one that this line underlines. */
export function headingOf(text: string, line: Line, bodyStart: number): Heading | undefined {
  const hashes = /^ {0,3}(#{1,6})(?:[ \t]+|$)/.exec(line.text);
  if (hashes) {
    const title = line.text.slice(hashes[0].length).trimEnd().replace(/ #+$/, '').trimEnd();
    return {
      level: (hashes[1] as string).length,
      title,
      titleStart: line.start + hashes[0].length,
      start: line.start,
      end: line.end,
    };
  }
  if (!/^ {0,3}(={3,}|-{3,})[ \t]*$/.test(line.text)) return undefined;
  const above = text.slice(Math.max(bodyStart, line.start - 300), line.start);
  const underlined = /(?:^|\n\r?\n)([^\s\-*+#>|<].*)\r?\n$/.exec(above)?.[1];
  if (underlined === undefined) return undefined;
  const start = line.start - above.length + above.lastIndexOf(underlined);
  return { level: line.text.includes('=') ? 1 : 2, title: underlined.trim(), titleStart: start, start, end: line.end };
}

/** The end of the item that starts on `line`, with the indented lines that continue it. */
export function itemEnd(text: string, line: Line): number {
  let { end } = line;
  for (;;) {
    const start = nextLineStart(text, end);
    const next = text.slice(start, lineEnd(text, start));
    if (start === end || !/^[ \t]+(?![-*+] |\d+[.)] |```|~~~)\S/.test(next)) return end;
    end = start + next.length;
  }
}
