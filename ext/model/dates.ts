import { memoize } from './words';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');

export type DateReading =
  { date: string } | { code: 'ambiguous-date' | 'invalid-date'; message: string; instead?: string[] };

function calendarDate(year: number, month: number, day: number): string | undefined {
  const daysInMonth = new Date(Date.UTC(year, month, 0)).getUTCDate();
  if (!(year >= 1000 && month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth)) return undefined;
  return `${year}-${String(month).padStart(2, '0')}-${String(day).padStart(2, '0')}`;
}

function candidates(text: string): (string | undefined)[] {
  const yearFirst = /^(\d{4})[-/.] ?(\d\d?)[-/.] ?(\d\d?)(?!\d)/.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text);
  if (yearFirst) return [calendarDate(Number(yearFirst[1]), Number(yearFirst[2]), Number(yearFirst[3]))];

  const yearLast = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)/.exec(text);
  if (yearLast) {
    const [first, second, year] = yearLast.slice(1).map(Number) as [number, number, number];
    return [calendarDate(year, second, first), calendarDate(year, first, second)];
  }

  // Seconds or milliseconds since 1970, as programs write them.
  if (/^(\d{10}|\d{13})$/.test(text)) return [new Date(Number(text.padEnd(13, '0'))).toISOString().slice(0, 10)];

  const words = text.toLowerCase().match(/[a-z]{3,}/g) ?? [];
  const month = MONTHS.findIndex((name) => words.some((word) => name.startsWith(word))) + 1;
  const year = /\b\d{4}\b/.exec(text);
  const day = /(?<![\d:])(\d\d?)(?![\d:])/.exec(text);
  return year && day ? [calendarDate(Number(year[0]), month, Number(day[1]))] : [];
}

/** Reads a calendar date as `YYYY-MM-DD`. A time of day is dropped, so no time zone can shift the day. */
export const readDate = memoize((text: string): DateReading => {
  const [date, other] = new Set(candidates(text.trim()).filter((candidate) => candidate !== undefined));
  if (!date) return { code: 'invalid-date', message: `"${text}" is not a date. Write it as YYYY-MM-DD.` };
  if (other)
    return {
      code: 'ambiguous-date',
      message: `"${text}" is ambiguous. Write ${date} or ${other}.`,
      instead: [date, other],
    };
  return { date };
});

/** The date on the user's own calendar. */
export function today(): string {
  const now = new Date();
  return calendarDate(now.getFullYear(), now.getMonth() + 1, now.getDate()) as string;
}
