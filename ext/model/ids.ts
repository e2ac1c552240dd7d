import { fold } from './words';

const NUMBERED = /^#?(?:([a-z]{1,16})[-_ ]?)?(\d{1,9}(?:\.\d{1,9})*)$/i;

export interface NumberedId {
  /** Lower case, and empty for both `7` and `TASK-7`. */
  prefix: string;
  /** `3.10` for a subtask, without leading zeros. */
  digits: string;
}

export function parseId(id: string): NumberedId | undefined {
  const match = NUMBERED.exec(id);
  if (!match) return undefined;
  const prefix = match[1]?.toLowerCase() ?? '';
  const digits = match[2] as string;
  return {
    prefix: prefix === 'task' ? '' : prefix,
    digits: digits.includes('0') ? digits.replace(/(?<!\d)0+(?=\d)/g, '') : digits,
  };
}

/** Obsidian links to a note by its file's name, as in `[[tasks/TASK-7.md|Add login]]`. */
function linkedId(link: string): string {
  const name = fileNameOf(link.slice(2, -2).split(/[|#[]/)[0] as string).replace(/\.md$/i, '');
  return idInFileName(`${name}.md`) ?? name;
}

/** Equal for all spellings of one id, and ordered as people count: 9 before 10, 3.9 before 3.10. */
export function idKey(id: string): string {
  const numbered = parseId(id);
  if (!numbered) return id.startsWith('[[') && id.endsWith(']]') ? idKey(linkedId(id)) : `~${fold(id)}`;
  const { prefix, digits } = numbered;
  const sortable = digits.includes('.') ? digits.replace(/\d+/g, (part) => part.length + part) : digits.length + digits;
  return `${prefix} ${sortable}`;
}

/** An id or the start of a file name with another number, padded as it was. */
export const withNumber = (sample: string, number: number): string =>
  sample.replace(/(\d+)[\d.]*$/, (_, digits: string) =>
    String(number).padStart(digits.startsWith('0') ? digits.length : 0, '0'),
  );

export const fileNameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** The id that a file's name starts with, as in `TASK-1-setup-ci.md`. A date is not an id. */
export function idInFileName(path: string): string | undefined {
  const name = fileNameOf(path);
  if (/^\d{4}-\d\d-\d\d/.test(name)) return undefined;
  return /^(?:task[-_ ]?|[a-z]{1,16}-)?\d{1,9}(?:\.\d{1,9})*(?=[-_ .])/i.exec(name)?.[0];
}

/** The whole number in `id` if it counts in the series `prefix`, else 0. `TASK-7` counts in every series. */
export function numberInSeries(id: string | undefined, prefix: string): number {
  const numbered = id === undefined ? undefined : parseId(id);
  return numbered && (numbered.prefix === prefix || numbered.prefix === '') ? Number.parseInt(numbered.digits, 10) : 0;
}
