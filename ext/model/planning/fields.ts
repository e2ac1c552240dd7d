import { outline } from '../body';
import { readDate } from '../dates';
import { fileNameOf } from '../ids';
import { lineNumber, oneLine } from '../lines';
import { readRecord } from '../record';
import { editRecord, type Values } from '../record-write';
import type { Problem } from '../task';
import { asTypedTitle, readPoints } from '../task-read';
import { type Entry, entryOf, type Mapping, textOf, textsOf } from '../yaml/nodes';
import type { Group } from './groups';

/** A record as the store reads it. */
export interface RecordFile {
  path: string;
  text: string;
  fields: Mapping | undefined;
  body: string;
  problem?: Problem;
}

/** Other keys that people write for a field of a plan or a sprint. */
const SYNONYMS: Record<string, string[]> = {
  name: ['title'],
  title: ['name'],
  goal: ['objective'],
  status: ['state'],
  durationDays: ['days', 'duration', 'length'],
  start: ['startDate', 'starts', 'from'],
  end: ['endDate', 'ends', 'to'],
};

const entryFor = (fields: Mapping | undefined, key: string): Entry | undefined =>
  [key, ...(SYNONYMS[key] ?? [])].map((name) => entryOf(fields, name)).find(Boolean);

/** Each value goes to the key that the file has for it. */
export function setFields(text: string, values: Values): string {
  const fields = readRecord(text).frontmatter?.root;
  const set = Object.entries(values).map(([key, value]) => [entryFor(fields, key)?.key ?? key, value]);
  return editRecord(text, { set: Object.fromEntries(set) });
}

/** Reads the values of a plan or a sprint, and notes each that makes no sense. */
export class FieldReader {
  private readonly problems: Problem[];

  constructor(private readonly file: RecordFile) {
    this.problems = file.problem ? [file.problem] : [];
  }

  warn(key: string, code: string, message: string): null {
    const { path, text, fields } = this.file;
    const line = lineNumber(text, entryFor(fields, key)?.keyStart ?? 0);
    this.problems.push({ path, line, severity: 'warning', code, message });
    return null;
  }

  text(key: string): string | undefined {
    const { text, fields } = this.file;
    const entry = entryFor(fields, key);
    // `name: Sprint #12` and `goal: [WIP]` are meant as typed.
    const { value } = (entry && fields?.style === 'block' ? asTypedTitle(text, entry) : entry) ?? {};
    return value && value.kind !== 'scalar' ? text.slice(value.start, value.end).trim() : textOf(value);
  }

  number(key: string): number | null {
    const text = this.text(key);
    if (text === undefined) return null;
    return readPoints(text) ?? this.warn(key, 'invalid-number', `"${key}" must be a number from 0 up, not "${text}".`);
  }

  numbers(key: string): number[] {
    return textsOf(entryFor(this.file.fields, key)?.value).map((text) => readPoints(text) ?? 0);
  }

  date(key: string): string | null {
    const text = this.text(key);
    if (text === undefined) return null;
    const reading = readDate(text);
    return 'date' in reading ? reading.date : this.warn(key, reading.code, reading.message);
  }

  /** What plans and sprints both have. */
  group(): Group {
    const { path, body, problem } = this.file;
    const id = oneLine(this.text('id') ?? fileNameOf(path).replace(/\.md$/i, ''));
    const heading = problem ? undefined : outline(body, 0).headings[0];
    const name = this.text('name') ?? (heading?.level === 1 ? heading.title : undefined);
    return {
      id,
      name: oneLine(name || id),
      goal: this.text('goal') ?? '',
      order: this.number('order') ?? 0,
      path,
      problems: this.problems,
      unreadable: problem !== undefined,
    };
  }
}
