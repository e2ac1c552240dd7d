import { lineEnd, lineStart, splitLines } from '../lines';
import { SETTINGS_FILE } from '../settings';
import type { Range } from '../yaml/nodes';

/** Where typing is going on in YAML. It goes by indentation, since half-typed YAML does not parse. */
export interface Cursor extends Range {
  /** The keys above the word, outermost first. */
  path: string[];
  /** An `item` follows a dash, and may become a value or a key. */
  place: 'key' | 'value' | 'item';
  /** The keys on the other lines of this mapping. */
  keysBeside: string[];
}

interface Line {
  indent: number;
  /** Past the indent and any dash. */
  column: number;
  key: string | undefined;
}

function lineOf(line: string): Line {
  const [, indent = '', dash = '', key] = /^([ \t]*)(- +)?(?:["']?([^\s:"'[{#][^:"'\r\n]*)["']?:)?/.exec(line) ?? [];
  return { indent: indent.length, column: indent.length + dash.length, key };
}

const linesOf = (yaml: string): Line[] =>
  splitLines(yaml)
    .filter((line) => !/^\s*(#|$)/.test(line))
    .map(lineOf);

function keysAround(own: Line, above: Line[], below: Line[]): Pick<Cursor, 'path' | 'keysBeside'> {
  const path: string[] = [];
  const keysBeside: string[] = [];
  // A list's dashes may stand directly below its key.
  const reachOf = ({ indent, column }: Line): number => (column > indent ? indent + 1 : indent);
  let reach = reachOf(own);
  for (const line of above.toReversed()) {
    if (line.column === own.column && reach === own.column && line.key) keysBeside.push(line.key);
    if (line.column < reach && line.key) path.unshift(line.key);
    if (line.indent < reach) reach = Math.min(reach, reachOf(line));
  }
  for (const line of below) {
    if (line.indent < own.column) break;
    if (line.indent === own.column && line.key) keysBeside.push(line.key);
  }
  return { path, keysBeside };
}

/** There is no cursor in a comment, or outside the YAML of a file of this kind. */
export function cursorAt(kind: string, text: string, offset: number): Cursor | undefined {
  const yaml = kind === SETTINGS_FILE ? { start: 0, end: text.length } : frontmatterRange(text);
  if (!yaml || offset < yaml.start || offset > yaml.end) return undefined;
  const [from, to] = [lineStart(text, offset), lineEnd(text, offset)];
  const typed = text.slice(from, offset);
  if (/(^|\s)#\s|^\s*#/.test(typed)) return undefined;
  const own = lineOf(typed);
  let { path, keysBeside } = keysAround(own, linesOf(text.slice(yaml.start, from)), linesOf(text.slice(to, yaml.end)));
  let place: Cursor['place'] = own.column > own.indent ? 'item' : 'key';
  let start = from + own.column;
  const open: { mark: string; path: string[] }[] = [];

  for (let at = start; at < offset; at++) {
    const mark = text[at] as string;
    const word = text.slice(start, at);
    const inside = open.at(-1);
    if (mark === ':' && place !== 'value') [path, place] = [[...path, word.trim().replace(/["']/g, '')], 'value'];
    else if ('[{'.includes(mark) && word === '') {
      open.push({ mark, path });
      [place, keysBeside] = [mark === '{' ? 'key' : 'value', []];
    } else if (mark === ',' && inside) [path, place] = [inside.path, inside.mark === '{' ? 'key' : 'value'];
    else if (']}'.includes(mark) && inside) open.pop();
    else if (!(mark === ',' || (word === '' && ' \t"\''.includes(mark)))) continue;
    start = at + 1;
  }
  if (']}'.includes(text[start - 1] ?? ' ')) return undefined;
  const rest = /^[^\s,:\]}"']*/.exec(text.slice(offset, to))?.[0] ?? '';
  return { path, place, keysBeside, start, end: offset + rest.length };
}

/** The frontmatter, also while it has no closing line yet. */
function frontmatterRange(text: string): Range | undefined {
  const start = /^\s{0,200}---[ \t]*(?:\r\n?|\n)/.exec(text)?.[0].length;
  if (start === undefined) return undefined;
  const length = text.slice(start).search(/^(?:-{3,}|\.\.\.)[ \t]*$/m);
  return { start, end: length < 0 ? text.length : start + length - 1 };
}
