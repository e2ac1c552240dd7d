import { eolOf, insertAt, lineEnd, lineStart, nextLineStart, previousLineEnd, type Splice } from '../lines';
import {
  type Entry,
  itemText,
  type List,
  type Mapping,
  type Range,
  type Scalar,
  textsOf,
  type YamlNode,
} from './nodes';

const INVISIBLE = /[^\x20-\x7e\xa1-\u2027\u202a-\ufefe\uff00-\ufffd]/g;
const NOT_TEXT =
  /^(?:~|null|true|false|yes|no|on|off|y|n|<<|=|[-+]?\.(?:inf|nan)|[-+]?\.?\d[\d_.:-]*(?:e[-+]?\d+)?|0[xob][\da-f_]+)$/i;
const NOT_PLAIN = /^$|^[\s\-?:,[\]{}#&*!|>'"%@`]|[\s:]$|: | #/;

/** How a value is written: `bare` lets a number or a date stay one, and `style` is the quoting to keep. */
export interface Spelling {
  style?: Scalar['style'];
  bare?: boolean;
  inFlow?: boolean;
}

/** YAML that this and any other parser reads back as `text`. */
export function formatScalar(text: string, { style, bare, inFlow }: Spelling = {}): string {
  if (style === 'double' || text.search(INVISIBLE) >= 0) {
    return JSON.stringify(text).replace(INVISIBLE, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  }
  const isBare = bare && /^-?[1-9\d][\d.-]*$/.test(text) && !/^0\d/.test(text);
  const needsQuotes = !isBare && (NOT_TEXT.test(text) || NOT_PLAIN.test(text) || (inFlow && /[,[\]{}]/.test(text)));
  return style === 'single' || needsQuotes ? `'${text.replaceAll("'", "''")}'` : text;
}

/** Makes valid YAML of a value that was read as typed. */
export function quoteTyped(text: string, { start, end }: Range): Splice {
  return {
    start,
    end,
    text: (text[start - 1] === ':' ? ' ' : '') + formatScalar(text.slice(start, end), { bare: true }),
  };
}

export const styleOf = (node: YamlNode | undefined): Scalar['style'] | undefined =>
  node?.kind === 'scalar' ? node.style : undefined;

export function formatList(items: string[], spelling: Spelling = {}): string {
  return `[${items.map((item) => formatScalar(item, { ...spelling, inFlow: true })).join(', ')}]`;
}

/** Puts finished YAML in place of an entry's value. Empty text leaves the key with no value. */
export function replaceValue(text: string, { afterKey, value }: Entry, yaml: string): Splice {
  const isBelowKey = value.start > lineEnd(text, afterKey);
  if (yaml === '' || isBelowKey || value.start === afterKey) {
    const comment = isBelowKey ? text.slice(afterKey, lineEnd(text, afterKey)) : '';
    return { start: afterKey, end: value.end, text: (yaml && ` ${yaml}`) + (comment.includes('#') ? comment : '') };
  }
  return { start: value.start, end: value.end, text: yaml };
}

const indentAt = (text: string, offset: number): string => ' '.repeat(offset - lineStart(text, offset));

/** Adds `key: value` to a mapping that has entries, below `after`. */
export function insertEntry(text: string, map: Mapping, after: Entry, line: string, blankLineFirst = false): Splice {
  if (map.style === 'flow') return insertAt(after.value.end, `, ${line}`);
  const eol = eolOf(text);
  const indent = indentAt(text, after.keyStart).slice(
    text[0] === '\ufeff' && lineStart(text, after.keyStart) === 0 ? 1 : 0,
  );
  return insertAt(lineEnd(text, after.value.end), (blankLineFirst ? eol : '') + eol + indent + line);
}

/** The whole lines of an item in a block list, without the last line ending. */
export function itemLines(text: string, item: YamlNode): Splice {
  const [start, end] = [lineStart(text, item.start), lineEnd(text, item.end)];
  return { start, end, text: text.slice(start, end) };
}

export function appendItems(text: string, list: List, items: string[]): Splice {
  const last = list.items.at(-1);
  if (list.style === 'flow') return insertAt(last?.end ?? list.start + 1, (last ? ', ' : '') + items.join(', '));
  const dash = text.slice(lineStart(text, list.start), list.start + 1);
  return insertAt(lineEnd(text, list.end), items.map((item) => `${eolOf(text)}${dash} ${item}`).join(''));
}

export function removeItems(text: string, list: List, isGone: (item: YamlNode) => boolean): Splice[] {
  const lastKept = list.items.findLastIndex((item) => !isGone(item));
  return list.items.flatMap((item, index): Splice[] => {
    if (!isGone(item)) return [];
    if (list.style === 'block')
      return [{ start: previousLineEnd(text, item.start), end: lineEnd(text, item.end), text: '' }];
    const [previous, next] = [list.items[index - 1], list.items[index + 1]];
    const isOwnLine =
      /^\s*$/.test(text.slice(lineStart(text, item.start), item.start)) &&
      /^\s*,?\s*(#.*)?$/.test(text.slice(item.end, lineEnd(text, item.end)));
    if (isOwnLine) return [{ start: lineStart(text, item.start), end: nextLineStart(text, item.end), text: '' }];
    if (index < lastKept && next) return [{ start: item.start, end: next.start, text: '' }];
    return [{ start: previous?.end ?? item.start, end: item.end, text: '' }];
  });
}

export interface ListEdit {
  /** The text that an item becomes: itself to stay, another to be replaced, undefined to go. */
  map(item: string): string | undefined;
  add: string[];
  bare?: boolean;
}

/** Edits a list in the style that it has. Items that stay keep their bytes and their comments. */
export function editList(text: string, entry: Entry, { map, add, bare }: ListEdit): Splice[] {
  const { value } = entry;
  const before = textsOf(value);
  const kept = before.map(map).filter((item) => item !== undefined);
  const all = [...kept, ...add];
  if (all.length === before.length && all.every((item, index) => item === before[index])) return [];

  if (value.kind !== 'list' || value.style === 'alias') {
    const staysScalar =
      value.kind === 'scalar' && before.length > 0 && (all.length === 1 ? kept.length === 1 : before.length > 1);
    const fits = staysScalar && all.length > 0 && !all.some((item) => /[,;]|\s[@#]/.test(item));
    const yaml = fits ? formatScalar(all.join(', '), { style: styleOf(value), bare }) : formatList(all, { bare });
    return [replaceValue(text, entry, yaml)];
  }

  const spelling = { style: styleOf(value.items.at(-1)), bare, inFlow: value.style === 'flow' };
  if (all.length === 0 && value.style === 'block') {
    return [insertAt(entry.afterKey, ' []'), ...removeItems(text, value, () => true)];
  }
  if (kept.length === 0 && value.style === 'flow') return [replaceValue(text, entry, formatList(all, spelling))];

  const becomes = (item: YamlNode): string | undefined => {
    const old = itemText(item);
    return old === undefined ? '' : map(old);
  };
  const replaced = value.items.flatMap((item) => {
    const next = becomes(item);
    if (!next || next === itemText(item)) return [];
    return [{ start: item.start, end: item.end, text: formatScalar(next, { ...spelling, style: styleOf(item) }) }];
  });
  const isGone = (item: YamlNode): boolean => becomes(item) === undefined;
  const remaining = value.style === 'flow' ? { ...value, items: value.items.filter((item) => !isGone(item)) } : value;
  const added =
    add.length > 0
      ? [
          appendItems(
            text,
            remaining,
            add.map((item) => formatScalar(item, spelling)),
          ),
        ]
      : [];
  return [...added, ...replaced, ...removeItems(text, value, isGone)];
}
