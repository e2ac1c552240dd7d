import { BoardError } from './errors';
import { applySplices, eolOf, insertAt, keepLineEndings, lineEnd, nextLineStart, type Splice } from './lines';
import { type MarkdownRecord, readRecord } from './record';
import { type Entry, entryOf, textsOf, type YamlNode } from './yaml/nodes';
import { formatList, formatScalar, insertEntry, replaceValue, styleOf } from './yaml/splice';

const isBlankLine = (text: string, start: number): boolean => text.slice(start, lineEnd(text, start)).trim() === '';

/** Adds a line to the frontmatter: directly below `beside`, or else at the end. */
export function addEntry(text: string, record: MarkdownRecord, line: string, beside?: Entry): Splice {
  const eol = eolOf(text);
  const root = record.frontmatter?.root;
  if (!root) return insertAt(record.bodyStart, `---${eol}${line}${eol}---${eol}`);
  const last = root.entries.at(-1);
  if (!last)
    return root.style === 'flow' ? insertAt(root.start + 1, line) : insertAt(record.frontmatterEnd, line + eol);

  if (beside) return insertEntry(text, root, beside, line);
  // Where blank lines keep the fields apart for git, the new field gets one too.
  const isSpaced = root.entries.some(
    (entry) => entry !== last && isBlankLine(text, nextLineStart(text, entry.value.end)),
  );
  return insertEntry(text, root, last, line, isSpaced);
}

const valuesOf = (node: YamlNode): string => JSON.stringify(textsOf(node));

/** Splices, then reads the result back: if any other key changed, as through an alias, nothing is written. */
export function spliceEntry(
  text: string,
  record: MarkdownRecord,
  key: string,
  splices: Splice[],
  isRight: (edited: string, after: MarkdownRecord) => boolean = () => true,
): string {
  const others = (source: string, { frontmatter }: MarkdownRecord): string =>
    (frontmatter?.root.entries ?? [])
      .filter((entry) => entry.key !== key)
      .map(({ keyStart, value }) => source.slice(keyStart, value.end) + valuesOf(value))
      .join('\n');
  const edited = applySplices(text, splices);
  try {
    const after = readRecord(edited);
    if (isRight(edited, after) && others(edited, after) === others(text, record)) return edited;
  } catch {
    // Refused below.
  }
  throw new BoardError('unreadable', `"${key}" cannot be changed without changing more of the file. Edit it by hand.`);
}

export function setBody(text: string, bodyStart: number, body: string): string {
  const eol = eolOf(text);
  const head = text.slice(0, bodyStart);
  const separator = body && /[-.]\s*$/.test(head) && !/[\r\n]$/.test(head) ? eol : '';
  return head + separator + keepLineEndings(text.slice(bodyStart), body, eol);
}

/** Null leaves the key with no value, and undefined leaves it alone. */
export type Values = Record<string, string | number | readonly string[] | null | undefined>;

function format(value: NonNullable<Values[string]> | null, old?: YamlNode, inFlow = false): string {
  if (value === null) return '';
  if (typeof value === 'object') return formatList([...value]);
  const bare = typeof value === 'number' || /^\d{4}-\d\d-\d\d$/.test(value);
  return formatScalar(String(value), { style: styleOf(old), bare, inFlow });
}

/** A record with a blank line between its keys, so that git merges edits to two of them. */
export function newRecord(values: Values, body: string): string {
  const lines = Object.entries(values).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}: ${format(value)}`.trimEnd(),
  );
  return `---\n${lines.join('\n\n')}\n---\n${body.trim() === '' ? '' : `\n${body.trim()}\n`}`;
}

function says(node: YamlNode | undefined, value: NonNullable<Values[string]> | null): boolean {
  if (typeof value === 'object') return JSON.stringify(textsOf(node)) === JSON.stringify(value ?? []);
  return node?.kind === 'scalar' && node.text.trim() === String(value).trim();
}

/** For a record that is not a task. Changes the bytes of the values that differ and no others. */
export function editRecord(original: string, { set = {}, body }: { set?: Values; body?: string }): string {
  let text = original;
  for (const [key, value] of Object.entries(set)) {
    const record = readRecord(text);
    const root = record.frontmatter?.root;
    const entry = entryOf(root, key);
    if (value === undefined || says(entry?.value, value)) continue;
    const yaml = format(value, entry?.value, root?.style === 'flow');
    const splice = entry ? replaceValue(text, entry, yaml) : addEntry(text, record, `${key}: ${yaml}`);
    text = spliceEntry(text, record, entry?.key ?? key, [splice]);
  }
  return body === undefined ? text : setBody(text, readRecord(text).bodyStart, body);
}
