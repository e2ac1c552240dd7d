import { parseEvents } from 'js-yaml';
import { splitLines } from '../lines';
import type { Range } from './nodes';

/** YAML that a parser accepts, with every offset as in the original. */
export interface Masked {
  text: string;
  /** Values that were blanked out, by the offset just past their key's colon. They mean their own text. */
  blanked: Map<number, Range>;
}

const KEY_LINE = /^([ \t]*[A-Za-z_][\w -]{0,60}:)(.*)/;
const indentOf = (line: string): number => line.search(/\S/);

/** Where a value ends on its line. Only a `#` with a space on both sides starts a comment, so `#123` is text. */
export function withoutComment(rest: string): string {
  const comment = rest.search(/\s#(\s|$)/);
  return (comment < 0 ? rest : rest.slice(0, comment)).trimEnd();
}

function isValidValue(value: string): boolean {
  try {
    parseEvents(`k:${value}`, {});
    return /^\s|^$/.test(value);
  } catch {
    return false;
  }
}

/** An open quote or bracket is a slip whose meaning is unknown, so it stays an error. */
function isLeftOpen(value: string): boolean {
  const closer = { '"': '"', "'": "'", '[': ']', '{': '}' }[value[0] as string];
  return closer !== undefined && !value.includes(closer, 1);
}

/** Hides what people type daily and YAML forbids: `[@ana]`, `title: Fix: login`, `points:5`, tabs, no-break spaces. */
export function maskTypedYaml(yaml: string): Masked {
  const blanked = new Map<number, Range>();
  let offset = 0;
  let blockIndent = Number.POSITIVE_INFINITY;

  const maskLine = (typed: string): string => {
    const indent = indentOf(typed);
    if (indent < 0 || indent > blockIndent) return indent < 0 ? typed.replace(/[^\r\n]/g, ' ') : typed;
    const line = (' '.repeat(indent) + typed.slice(indent)).replace(/^([^:]*:| *-)\u00a0/, '$1 ');
    blockIndent = /:\s+[|>][-+\d]*\s*$/.test(line) ? indent : Number.POSITIVE_INFINITY;

    const [, key, rest] = KEY_LINE.exec(line) ?? [];
    if (key === undefined || rest === undefined) return line.replace(/^( *(?:- +)?)[@`%]/, '$1_');
    if (isValidValue(rest)) return line;

    const value = withoutComment(rest).trimStart();
    const start = key.length + rest.indexOf(value);
    const replace = (mask: string): string => line.slice(0, start) + mask + line.slice(start + value.length);
    const list = value.replace(/[@`%#*](?<=[[,] {0,8}.)/g, '_');
    if (value.startsWith('[') && start > key.length && (isValidValue(` ${list}`) || isLeftOpen(value)))
      return replace(list);
    if (isLeftOpen(value)) return line;
    blanked.set(offset + key.length, { start: offset + start, end: offset + start + value.length });
    return replace(' '.repeat(value.length));
  };

  let text = '';
  for (const line of splitLines(yaml)) {
    text += maskLine(line);
    offset += line.length;
  }
  // A closing bracket at the start of a line, as in JSON.
  return { text: text.replace(/\r?\n(?=[\]}])/g, (eol) => ' '.repeat(eol.length)), blanked };
}
