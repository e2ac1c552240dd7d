import { outline, titleHeading } from './body';
import { readDate } from './dates';
import { ReadError } from './errors';
import { fileNameOf, idInFileName, idKey } from './ids';
import { lineEnd, lineNumber, oneLine } from './lines';
import { hasFrontmatter, type MarkdownRecord, readRecord } from './record';
import type { Hints, Problem, TaskFile } from './task';
import { FIELDS, type Field, fieldOf, PRIORITIES, priorityOf } from './vocabulary';
import { fold, likelyChoices, memoize, misspelling } from './words';
import { withoutComment } from './yaml/lenient';
import { type Entry, itemText, type Range, type Scalar, textOf, textsOf } from './yaml/nodes';
import { quoteTyped } from './yaml/splice';

export type FieldEntries = Partial<Record<Field, Entry>>;

/** `title: [WIP]` and `title: Fix #123` are valid YAML that says less than the person did. */
export function asTypedTitle(text: string, entry: Entry): Entry {
  const { value, afterKey } = entry;
  const end = lineEnd(text, afterKey);
  const rest = withoutComment(text.slice(afterKey, end));
  const typed = rest.trimStart();
  const isQuoted = value.kind === 'scalar' && value.style !== 'plain';
  const losesText = value.kind !== 'scalar' || afterKey + rest.length > value.end;
  if (isQuoted || value.end > end || !losesText || !typed) return entry;
  const start = afterKey + rest.length - typed.length;
  const scalar: Scalar = { kind: 'scalar', style: 'plain', text: typed, start, end: start + typed.length };
  return { ...entry, value: scalar };
}

/** A synonym may mean something else where it comes from, as in `estimate: 2h` or `position: {x: 1}`. That is left alone. */
function isOtherToolsKey(field: Field, { key, value }: Entry): boolean {
  if (value.kind === 'map') return itemText(value) === undefined;
  if (value.kind === 'list') return field === 'rank';
  const text = textOf(value);
  return (
    text !== undefined &&
    ['estimate', 'position'].includes(fold(key)) &&
    readPoints(text.replace(/^-/, '')) === undefined
  );
}

/** The entry that holds each field. */
export function fieldEntries(text: string, record: MarkdownRecord): FieldEntries {
  const entries: FieldEntries = {};
  const root = record.frontmatter?.root;
  for (const entry of root?.entries ?? []) {
    const field = fieldOf(entry.key);
    if (!field || (field.place > 0 && isOtherToolsKey(field.meaning, entry))) continue;
    const other = entries[field.meaning];
    if (other && fold(other.key) === fold(entry.key)) {
      throw new ReadError('duplicate-key', `"${entry.key}" is given twice. Remove one of the two.`, entry.keyStart);
    }
    if (!other || field.place < (fieldOf(other.key)?.place ?? 0)) entries[field.meaning] = entry;
  }
  if (entries.title && root?.style === 'block') entries.title = asTypedTitle(text, entries.title);
  return entries;
}

export function readPoints(text: string): number | undefined {
  const number = /^(\d{1,9}(?:\.\d+|,\d\d?)?|\.\d+)\s*(?:p|pts?|points?|sp)?$/i.exec(text)?.[1];
  return number === undefined ? undefined : Number(number.replace(',', '.'));
}

const stemOf = (path: string): string => fileNameOf(path).replace(/\.md$/i, '');

/** Beans names a file `ID--words.md`, and repeats the id in a comment. */
function idInComment(path: string, text: string): string | undefined {
  const id = /^\ufeff?---\r?\n# (\S+)\r?\n/.exec(text)?.[1];
  return id && fileNameOf(path).startsWith(`${id}--`) ? id : undefined;
}

function namedTask(path: string, id = idInFileName(path) ?? stemOf(path), title?: string): TaskFile {
  const fromName = (): string => {
    const stem = stemOf(path);
    return (
      stem
        .slice(idInFileName(path)?.length ?? 0)
        .replace(/[-_ ]+/g, ' ')
        .trim() || stem
    );
  };
  return { path, id, key: idKey(id), title: title || fromName() };
}

/** A card for a file that cannot be read. It guesses id, title and stage, so the card stays where its owner left it. */
export function unreadableTask(path: string, text: string, error: ReadError): TaskFile {
  const guesses: Partial<Record<Field, string>> = {};
  const head = text.slice(0, 4000).replace(/[\0\ufffd]/g, '');
  for (const [, key = '', value = ''] of head.matchAll(/^([\w ]{1,20}):[ \t]*(\S.*)/gm)) {
    const field = fieldOf(key)?.meaning;
    if (field) guesses[field] ??= withoutComment(value).replace(/^["']|["']$/g, '');
  }
  const { code, message } = error;
  return {
    ...namedTask(path, /^[\w.-]+$/.test(guesses.id ?? '') ? guesses.id : undefined, guesses.title),
    stage: /^[[{]/.test(guesses.stage ?? '') ? undefined : guesses.stage,
    rank: guesses.rank,
    unreadable: true,
    problems: [{ path, line: lineNumber(text, error.offset), severity: 'error', code, message }],
  };
}

/** A task has frontmatter, or a name that starts with an id. */
export function isTaskText(path: string, text: string): boolean {
  return hasFrontmatter(text) || idInFileName(path) !== undefined || /^task-/i.test(fileNameOf(path));
}

const TEXT_FIELDS = ['stage', 'rank', 'parent', 'sprint', 'plan', 'workspace'] as const;
export const LIST_FIELDS = ['assignees', 'labels', 'dependsOn'] as const;
const MOST_WARNINGS = 20;
const NOTHING = /^(none|n\/a|-+)$/i;

/** `assigner` is one slip from a key of ours, and a word of its own. */
const keyMeantBy = memoize((key) =>
  fold(key) === 'assigner'
    ? undefined
    : misspelling(key, [...FIELDS, 'status', 'assignee', 'dependencies', 'storyPoints']),
);

export const misspeltKey = (key: string, meant: string): Omit<Problem, 'path' | 'line'> => ({
  severity: 'warning',
  code: 'misspelt-key',
  message: `"${key}" has no effect. Did you mean ${meant}?`,
  text: key,
  instead: [meant],
});

export function quoteProblems(path: string, text: string, unquoted: readonly Range[] = []): Problem[] {
  return unquoted.slice(0, MOST_WARNINGS).map((range) => {
    const typed = text.slice(range.start, range.end);
    return {
      path,
      line: lineNumber(text, range.start),
      severity: 'warning',
      code: 'needs-quotes',
      message: `${typed} is read as typed, but is not valid YAML for other tools. "check --fix" mends it.`,
      text: typed,
      instead: [quoteTyped(text, range).text],
    };
  });
}

function readFields(path: string, text: string): TaskFile {
  const record = readRecord(text);
  const entries = fieldEntries(text, record);
  const body = outline(text, record.bodyStart);
  const lineOf = (field: Field): number => lineNumber(text, entries[field]?.keyStart ?? 0);
  const problems: Problem[] = [];
  const warn = (line: number, code: string, message: string, hints?: Hints): void => {
    problems.push({ path, line, severity: 'warning', code, message, ...hints });
  };
  const single = (field: Field): string | undefined => {
    const node = entries[field]?.value;
    if (node?.kind === 'list' && node.items.length > 1)
      warn(lineOf(field), 'not-single', `"${entries[field]?.key}" takes one value. The first is used.`);
    const value = node?.kind === 'list' ? textsOf(node)[0] : node && itemText(node);
    return value === undefined || (field !== 'id' && field !== 'stage' && NOTHING.test(value))
      ? undefined
      : oneLine(value);
  };

  const title = entries.title?.value;
  const written = title?.kind === 'scalar' ? oneLine(title.text) : '';
  const task = namedTask(path, single('id') ?? idInComment(path, text), written || titleHeading(body)?.title);
  for (const field of TEXT_FIELDS) task[field] = single(field);
  for (const field of LIST_FIELDS) {
    const node = entries[field]?.value;
    const items = textsOf(node);
    if (items.length > 0 && !(node?.kind === 'scalar' && NOTHING.test(node.text))) task[field] = items;
  }

  const priority = single('priority');
  if (priority && priorityOf(priority)) task.priority = priority;
  else if (priority)
    warn(lineOf('priority'), 'unknown-priority', `"${priority}" is not a priority. Use ${PRIORITIES.join(', ')}.`, {
      instead: likelyChoices(priority, PRIORITIES),
    });

  const points = single('points');
  if (points) task.points = readPoints(points);
  if (points && task.points === undefined)
    warn(lineOf('points'), 'invalid-points', `Points must be a number from 0 up, not "${points}".`);

  for (const field of ['created', 'due'] as const) {
    const value = single(field);
    const reading = value === undefined ? undefined : readDate(value);
    if (reading && 'date' in reading) task[field] = reading.date;
    else if (reading)
      warn(lineOf(field), reading.code, reading.message, reading.instead && { instead: reading.instead });
  }

  problems.push(...quoteProblems(path, text, record.frontmatter?.unquoted));
  for (const field in entries) {
    const { key } = entries[field as Field] as Entry;
    if (key !== field) task.keys = { ...task.keys, [field]: key };
  }
  if (Object.keys(entries).length < (record.frontmatter?.root.entries.length ?? 0)) task.hasOwnKeys = true;
  for (const { key, keyStart } of (task.hasOwnKeys && record.frontmatter?.root.entries) || []) {
    const meant = fieldOf(key) || problems.length > 2 * MOST_WARNINGS ? undefined : keyMeantBy(key);
    if (!meant || entries[fieldOf(meant)?.meaning as Field]) continue;
    problems.push({ path, line: lineNumber(text, keyStart), ...misspeltKey(key, meant) });
  }
  if (body.criteria.length > 0) {
    task.criteria = { done: body.criteria.filter((criterion) => criterion.done).length, total: body.criteria.length };
  }
  task.lines = [
    lineOf('id'),
    lineOf('stage'),
    task.dependsOn ? lineOf('dependsOn') : 1,
    task.parent ? lineOf('parent') : 1,
  ];
  if (problems.length > 0) task.problems = problems;
  return task;
}

/** Never throws for what a file holds: text that cannot be read becomes a card that says why. */
export function readTask(path: string, text: string): TaskFile {
  try {
    return readFields(path, text);
  } catch (error) {
    if (error instanceof ReadError) return unreadableTask(path, text, error);
    throw error;
  }
}
