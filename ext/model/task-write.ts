import { outline, titleHeading } from './body';
import { CRITERIA_HEADING, type CriteriaEdit, editCriteria, setDescription } from './body-edit';
import { applySplices, type Splice } from './lines';
import { type MarkdownRecord, readRecord } from './record';
import { addEntry, setBody, spliceEntry } from './record-write';
import { type FieldEntries, fieldEntries, LIST_FIELDS } from './task-read';
import { FIELDS, type Field } from './vocabulary';
import { type Entry, entryOf, textOf, textsOf } from './yaml/nodes';
import { editList, formatList, formatScalar, type ListEdit, replaceValue, styleOf } from './yaml/splice';

export type ListField = (typeof LIST_FIELDS)[number];
export type ScalarField = Exclude<Field, ListField>;

/** Values are spelt as they will stand in the file. `null` empties a field. */
export interface TaskEdit {
  set?: Partial<Record<ScalarField, string | null>>;
  lists?: Partial<Record<ListField, ListEdit>>;
  description?: string;
  criteria?: CriteriaEdit;
  body?: string;
  /** A field that goes under our own key although the file has a synonym, so that a numeric `order` stays a number. */
  besideOwnKey?: ScalarField;
}

/** The key under which a field goes into a file that lacks it. */
export type KeyFor = (field: Field) => string;

const BARE_FIELDS: Field[] = ['id', 'rank', 'points', 'priority', 'created', 'due', 'parent', 'sprint', 'dependsOn'];
/** `3.10` must stay in quotes, or other tools read the subtask as 3.1. */
export const isBare = (field: Field, value: string): boolean =>
  BARE_FIELDS.includes(field) && (field === 'points' || field === 'rank' || !value.includes('.'));

function spliceField(
  text: string,
  record: MarkdownRecord,
  key: string,
  splices: Splice[],
  isRight: (entries: FieldEntries) => boolean,
): string {
  return spliceEntry(text, record, key, splices, (edited, after) => isRight(fieldEntries(edited, after)));
}

const scalarText = (field: Field, entry: Entry | undefined): string | null =>
  field === 'title' && entry?.value.kind === 'scalar'
    ? entry.value.text.trim() || null
    : (textOf(entry?.value) ?? null);

function setScalar(text: string, field: ScalarField, value: string | null, keyFor: KeyFor, isBeside: boolean): string {
  const record = readRecord(text);
  const entries = fieldEntries(text, record);
  const entry = isBeside ? undefined : entries[field];
  if (scalarText(field, entry) === value && (!entry || entry.value.kind === 'scalar')) return text;

  const heading = field === 'title' && !entry ? titleHeading(outline(text, record.bodyStart)) : undefined;
  if (heading && value && !value.endsWith('#') && heading.titleStart > heading.start) {
    return applySplices(text, [
      { start: heading.titleStart, end: heading.titleStart + heading.title.length, text: value },
    ]);
  }

  const isTaken = isBeside || entryOf(record.frontmatter?.root, keyFor(field)) !== undefined;
  const key = entry?.key ?? (isTaken ? field : keyFor(field));
  const inFlow = record.frontmatter?.root.style === 'flow';
  const yaml =
    value === null ? '' : formatScalar(value, { style: styleOf(entry?.value), bare: isBare(field, value), inFlow });
  const splice = entry
    ? replaceValue(text, entry, yaml)
    : addEntry(text, record, `${key}: ${yaml}`, field === 'rank' ? entries.stage : undefined);
  return spliceField(text, record, key, [splice], (after) => scalarText(field, after[field]) === value);
}

function setList(text: string, field: ListField, edit: ListEdit, keyFor: KeyFor): string {
  const record = readRecord(text);
  const entries = fieldEntries(text, record);
  const entry = entries[field];
  if (!entry && edit.add.length === 0) return text;
  const key = entry?.key ?? keyFor(field);
  const wanted = [...textsOf(entry?.value).flatMap((item) => edit.map(item) ?? []), ...edit.add];
  const bare = wanted.every((item) => isBare(field, item));
  const splices = entry
    ? editList(text, entry, { ...edit, bare })
    : [addEntry(text, record, `${key}: ${formatList(edit.add, { bare })}`)];
  return spliceField(
    text,
    record,
    key,
    splices,
    (after) => JSON.stringify(textsOf(after[field]?.value)) === JSON.stringify(wanted),
  );
}

/** Changes the bytes of the values in `edit` and no others. */
export function editTask(original: string, edit: TaskEdit, keyFor: KeyFor = (field) => field): string {
  let text = original;
  for (const field of FIELDS) {
    const value = edit.set?.[field as ScalarField];
    const list = edit.lists?.[field as ListField];
    if (value !== undefined) text = setScalar(text, field as ScalarField, value, keyFor, field === edit.besideOwnKey);
    if (list) text = setList(text, field as ListField, list, keyFor);
  }
  if (edit.body === undefined && edit.description === undefined && !edit.criteria) return text;
  const { bodyStart } = readRecord(text);
  if (edit.body !== undefined) text = setBody(text, bodyStart, edit.body);
  if (edit.criteria) text = editCriteria(text, bodyStart, edit.criteria);
  if (edit.description !== undefined) text = setDescription(text, bodyStart, edit.description);
  return text;
}

/** Git conflicts on adjacent lines, so every field that two people may change has its own line and a blank one after. */
const LAYOUT: Field[][] = [
  ['id', 'title'],
  ['stage', 'rank'],
  ['priority'],
  ['points'],
  ['assignees'],
  ['labels'],
  ['dependsOn'],
  ['sprint'],
  ['created'],
];

export function blankTask(keyFor: KeyFor = (field) => field): string {
  const line = (field: Field): string => `${keyFor(field)}:${LIST_FIELDS.includes(field as ListField) ? ' []' : ''}\n`;
  return `---\n${LAYOUT.map((group) => group.map(line).join('')).join('\n')}---\n\n${CRITERIA_HEADING}\n`;
}
