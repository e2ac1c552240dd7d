import { fileNameOf } from '../ids';
import { withEol } from '../lines';
import type { RecordFile } from '../planning/fields';
import { sprintLists } from '../planning/sections';
import { nodeAt, textOf } from '../yaml/nodes';
import { fieldChanges, type TaskChange, type Value } from './diff';

/** What completing a sprint writes for its chart. The velocity says it all to a reviewer. */
const CHART_KEYS = ['unit', 'scope', 'remaining', 'added'];

function valuesOf({ path, text, fields, body, problem }: RecordFile): Map<string, Value> {
  if (problem) return new Map([['error', `line ${problem.line}: ${problem.message}`]]);
  const isSprint = path.startsWith('sprints/');
  const values = new Map<string, Value>();
  for (const { key, value } of fields?.entries ?? []) {
    if (key === 'order' || (isSprint && CHART_KEYS.includes(key))) continue;
    values.set(
      key,
      value.kind === 'scalar' ? (textOf(value) ?? null) : withEol(text.slice(value.start, value.end), '\n'),
    );
  }
  const { lists, rest } = isSprint ? sprintLists(body) : { lists: [], rest: body };
  for (const [name, items] of lists) values.set(name, items);
  // An agent's `description` is a key of its own.
  return values.set(
    'text',
    withEol(rest, '\n')
      .replace(/\n{3,}/g, '\n\n')
      .trim() || null,
  );
}

/** How a plan, sprint, agent, memory or template changed. Undefined if it says the same. */
export function compareRecords(before: RecordFile | undefined, after: RecordFile | undefined): TaskChange | undefined {
  const { path, fields: latest } = (after ?? before) as RecordFile;
  const fields = fieldChanges(before && valuesOf(before), after && valuesOf(after));
  if (before && after && Object.keys(fields).length === 0) return undefined;
  const id = fileNameOf(path).replace(/\.md$/i, '');
  return {
    id,
    title: textOf(nodeAt(latest, 'title')) ?? textOf(nodeAt(latest, 'name')) ?? id,
    kind: !before ? 'added' : !after ? 'removed' : 'changed',
    path,
    fields,
    record: path.slice(0, path.indexOf('/')).replace(/s$/, ''),
  };
}
