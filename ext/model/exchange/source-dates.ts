import { readDate } from '../dates';
import { BoardError } from '../errors';
import { type Item, nameOf } from './item';

export const DATE_ORDERS = ['dmy', 'mdy'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export type ReadDate = (item: Item, text: string) => string | undefined;

export class AmbiguousDate extends BoardError {
  constructor(
    item: Item,
    readonly text: string,
  ) {
    super(
      'ambiguous',
      `${nameOf(item)}: the date "${text}" is ambiguous. Import with --date-order dmy (day first) or mdy (month first).`,
    );
  }
}

const YEAR_LAST = /^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})(?!\d)/;
const DAY_MS = 86_400_000;

let months: Map<string, number> | undefined;

/** Jira writes a month in the user's language, as in `19/févr./26`. */
function monthNamed(word: string): number | undefined {
  months ??= new Map(
    ['fr', 'es', 'de'].flatMap((language) => {
      const { format } = new Intl.DateTimeFormat(language, { month: 'short', timeZone: 'UTC' });
      return Array.from({ length: 12 }, (_, index): [string, number] => [
        format(Date.UTC(2000, index)).replace('.', '').toLowerCase(),
        index + 1,
      ]);
    }),
  );
  return months.get(word.toLowerCase());
}

/** Jira and spreadsheets write two digits for the year, and a cell with no format shows its count of days. */
function spelledOut(text: string): string {
  if (/^[3-6]\d{4}(\.\d+)?$/.test(text)) return new Date(Date.UTC(1899, 11, 30) + Number(text) * DAY_MS).toISOString();
  const [, day, word, year] = /^(\d\d?)\/(\p{L}{3,5})\.?\/(?:20)?(\d\d)\b/u.exec(text) ?? [];
  const month = word && monthNamed(word);
  if (month) return `20${year}-${month}-${day}`;
  return text.replace(/^(\d\d?([-/. ])\w{1,9}\2)(\d\d)(?![\d:])/, '$120$3');
}

/** The order that a date such as 25/03/2027 gives away, if all such dates agree. */
function orderShown(texts: string[]): DateOrder | undefined {
  const orders = new Set<DateOrder>();
  for (const text of texts) {
    const [, first, second] = YEAR_LAST.exec(spelledOut(text)) ?? [];
    if (Number(first) > 12) orders.add('dmy');
    if (Number(second) > 12) orders.add('mdy');
  }
  return orders.size === 1 ? [...orders][0] : undefined;
}

/** Reads the dates of one source. It gives undefined for text that is no date, and refuses to guess between two. */
export function dateReader(items: Item[], given?: DateOrder): ReadDate {
  const order = given ?? orderShown(items.flatMap(({ created = '', due = '' }) => [created, due]));
  return (item, text) => {
    const written = spelledOut(text);
    const reading = readDate(order ? written.replace(YEAR_LAST, order === 'dmy' ? '$3-$2-$1' : '$3-$1-$2') : written);
    if ('date' in reading) return reading.date;
    if (reading.code === 'invalid-date') return undefined;
    throw new AmbiguousDate(item, text);
  };
}
