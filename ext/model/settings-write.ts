import { applySplices, eolOf, lineStart, type Splice, withEol } from './lines';
import { FORMAT_VERSION, parseSettings } from './settings';
import { type Stage, stageNamed } from './stages';
import { fold } from './words';
import { type Entry, entryOf, itemText, type List, nodeAt, textsOf, type YamlNode } from './yaml/nodes';
import {
  appendItems,
  formatList,
  formatScalar,
  insertEntry,
  itemLines,
  removeItems,
  replaceValue,
} from './yaml/splice';

export function newSettings(name: string, current: readonly Stage[]): string {
  const stages = current.map((stage) => `    - ${formatStage(stage)}\n`).join('');
  return `version: ${FORMAT_VERSION}\nboard:\n  name: ${formatScalar(name)}\n  stages:\n${stages}`;
}

export type StageFields = Partial<Pick<Stage, 'name' | 'kind' | 'limit'>>;

const formatField = (value: string | number | null): string =>
  typeof value === 'string' ? formatScalar(value, { inFlow: true }) : String(value ?? 0);

/** Its id alone where that says it all, else the long form. */
function formatStage(stage: Stage): string {
  const id = stage.spelling ?? stage.id;
  const implied = stageNamed(id);
  const fields = (['name', 'kind', 'limit'] as const)
    .filter((key) => stage[key] !== implied[key])
    .map((key) => `, ${key}: ${formatField(stage[key])}`);
  return fields.length > 0 ? `{ id: ${formatField(id)}${fields.join('')} }` : formatField(id);
}

/** Gives the file a `board.stages` list if it has none, holding the stages that the board shows now. */
function withStageList(text: string, current: readonly Stage[]): string {
  const root = parseSettings(text);
  const board = entryOf(root, 'board');
  const entry = entryOf(board?.value, 'stages');
  if (entry?.value.kind === 'list' && entry.value.items.length > 0) return text;
  const items = current.map(formatStage);
  const edit = (splice: Splice): string => applySplices(text, [splice]);
  if (entry) {
    const typed = textsOf(entry.value);
    return edit(replaceValue(text, entry, typed.length > 0 ? formatList(typed) : `[${items.join(', ')}]`));
  }

  const block = (indent: string): string =>
    withEol(`stages:${items.map((item) => `\n${indent}  - ${item}`).join('')}`, eolOf(text));
  const last = board?.value.kind === 'map' ? board.value.entries.at(-1) : undefined;
  if (board?.value.kind === 'map' && last) {
    const indent = text.slice(lineStart(text, last.keyStart), last.keyStart);
    return edit(
      insertEntry(
        text,
        board.value,
        last,
        board.value.style === 'flow' ? `stages: [${items.join(', ')}]` : block(indent),
      ),
    );
  }
  const eol = eolOf(text);
  if (board) return edit({ start: board.afterKey, end: board.value.end, text: `${eol}  ${block('  ')}` });
  return `${text}${/(^\ufeff?|[\r\n])$/.test(text) ? '' : eol}board:${eol}  ${block('  ')}${eol}`;
}

const stageList = (text: string): List => nodeAt(parseSettings(text), 'board', 'stages') as List;

const findItem = (list: List, stage: Stage): YamlNode | undefined =>
  list.items.find((item) => fold(itemText(item) ?? '') === fold(stage.spelling ?? stage.id));

/** Makes sure that `board.yaml` lists each of `wanted`; a new one goes last. */
export function listStages(original: string, current: readonly Stage[], wanted: readonly Stage[]): string {
  const text = withStageList(original, current);
  const list = stageList(text);
  const missing = wanted.filter((stage) => !findItem(list, stage));
  return missing.length > 0 ? applySplices(text, [appendItems(text, list, missing.map(formatStage))]) : text;
}

/** Puts the listed stages in the order given. An item takes the comment on its line along. */
export function orderStages(text: string, order: readonly Stage[]): string {
  const list = stageList(text);
  const spanOf = (item: YamlNode): Splice =>
    list.style === 'block'
      ? itemLines(text, item)
      : { start: item.start, end: item.end, text: text.slice(item.start, item.end) };
  const spans = order.flatMap((stage) => findItem(list, stage) ?? []).map(spanOf);
  const slots = spans.toSorted((a, b) => a.start - b.start);
  return applySplices(
    text,
    slots.map((slot, index) => ({ ...slot, text: (spans[index] as Splice).text })),
  );
}

export function setStageFields(original: string, stage: Stage, fields: StageFields): string {
  let text = original;
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined || value === stage[key as keyof StageFields]) continue;
    const item = findItem(stageList(text), stage) as YamlNode;
    const entry = entryOf(item, key);
    const yaml = formatField(value);
    let splice: Splice;
    if (item.kind !== 'map')
      splice = { ...item, text: `{ id: ${formatField(itemText(item) ?? stage.id)}, ${key}: ${yaml} }` };
    else if (key === 'name' && entry && !entryOf(item, 'id')) {
      // The name has served as the id, which the tasks still hold.
      splice = { start: entry.keyStart, end: entry.keyStart + entry.key.length, text: 'id' };
      text = applySplices(text, [splice, insertEntry(text, item, entry, `name: ${yaml}`)]);
      continue;
    } else
      splice = entry
        ? replaceValue(text, entry, yaml)
        : insertEntry(text, item, item.entries.at(-1) as Entry, `${key}: ${yaml}`);
    text = applySplices(text, [splice]);
  }
  return text;
}

export function unlistStage(text: string, stage: Stage): string {
  const list = stageList(text);
  const gone = findItem(list, stage);
  return applySplices(
    text,
    removeItems(text, list, (item) => item === gone),
  );
}
