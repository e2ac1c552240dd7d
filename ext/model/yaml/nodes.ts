import { fold } from '../words';

/** Offsets into the whole file. */
export interface Range {
  start: number;
  end: number;
}

/** Always text: `1.10`, `no` and `007` are never turned into numbers or booleans. */
export interface Scalar extends Range {
  kind: 'scalar';
  text: string;
  style: 'plain' | 'single' | 'double' | 'block';
}

export interface List extends Range {
  kind: 'list';
  items: YamlNode[];
  style: 'block' | 'flow' | 'alias';
}

export interface Entry {
  key: string;
  keyStart: number;
  /** Just past the colon. */
  afterKey: number;
  value: YamlNode;
}

export interface Mapping extends Range {
  kind: 'map';
  entries: Entry[];
  style: 'block' | 'flow';
}

export type YamlNode = Scalar | List | Mapping;

export function entryOf(node: YamlNode | undefined, key: string): Entry | undefined {
  return node?.kind === 'map' ? node.entries.find((entry) => fold(entry.key) === fold(key)) : undefined;
}

export function nodeAt(root: YamlNode | undefined, ...keys: string[]): YamlNode | undefined {
  return keys.reduce((node, key) => entryOf(node, key)?.value, root);
}

/** A scalar's text, or undefined where there is none or YAML's null. */
export function textOf(node: YamlNode | undefined): string | undefined {
  if (node?.kind !== 'scalar') return undefined;
  const text = node.text.trim();
  return text === '' || (node.style === 'plain' && /^(~|null)$/i.test(text)) ? undefined : text;
}

/** A list item's text. Tools that keep more than a name write `{ id: … }`, `{ uid: … }` or `{ name: … }`. */
export function itemText(item: YamlNode): string | undefined {
  return textOf(item) ?? textOf(nodeAt(item, 'id')) ?? textOf(nodeAt(item, 'uid')) ?? textOf(nodeAt(item, 'name'));
}

/** A list may also be a single value or `a, b`. */
export function textsOf(node: YamlNode | undefined): string[] {
  if (!node) return [];
  if (node.kind === 'list') return node.items.map(itemText).filter((text) => text !== undefined);
  return (itemText(node)?.split(/[,;\n]|\s(?=[@#])/) ?? []).map((part) => part.trim()).filter(Boolean);
}
