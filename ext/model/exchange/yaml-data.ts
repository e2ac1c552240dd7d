import { LIMITS } from '../limits';
import type { Entry, YamlNode } from '../yaml/nodes';
import { formatScalar } from '../yaml/splice';
import type { Data } from './item';

/** A number or a truth value only where writing it gives the same text back, so `1.10` and `007` stay text. */
function dataOf(node: YamlNode): unknown {
  if (node.kind === 'list') return node.items.map(dataOf);
  if (node.kind === 'map') return entriesAsData(node.entries);
  const { text, style } = node;
  if (style !== 'plain') return text;
  if (['', '~', 'null'].includes(text)) return null;
  if (text === 'true' || text === 'false') return text === 'true';
  return Number.isFinite(Number(text)) && String(Number(text)) === text ? Number(text) : text;
}

export const entriesAsData = (entries: readonly Entry[]): Data =>
  Object.fromEntries(entries.map(({ key, value }) => [key, dataOf(value)]));

/** YAML on one line. What is nested too deep for the reader becomes text. */
export function formatFlow(value: unknown, depth = 0): string {
  if (typeof value === 'string') return formatScalar(value, { inFlow: depth > 0 });
  if (typeof value !== 'object' || value === null) return String(value ?? null);
  if (depth > LIMITS.yamlDepth / 2) return formatFlow(JSON.stringify(value), depth);
  if (Array.isArray(value)) return `[${value.map((item) => formatFlow(item, depth + 1)).join(', ')}]`;
  return `{ ${Object.entries(value)
    .map(([key, item]) => `${formatFlow(key, 1)}: ${formatFlow(item, depth + 1)}`)
    .join(', ')} }`;
}

export const formatEntries = (data: Data, indent = ''): string =>
  Object.entries(data)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) =>
      indent === '' && value?.constructor === Object && Object.keys(value).length > 0
        ? `${formatFlow(key)}:\n${formatEntries(value as Data, '  ')}`
        : `${indent}${formatFlow(key)}: ${formatFlow(value)}\n`,
    )
    .join('');
