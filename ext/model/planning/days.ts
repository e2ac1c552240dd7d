const DAY_MS = 86_400_000;

/** A calendar date as days since 1970. UTC only does the counting, so no time zone or summer time shifts it. */
export const dayOf = (date: string): number => Date.parse(`${date}T00:00:00Z`) / DAY_MS;

export const dateOf = (day: number): string => new Date(day * DAY_MS).toISOString().slice(0, 10);

export const addDays = (date: string, days: number): string => dateOf(dayOf(date) + days);

export function previousWorkday(date: string): string {
  const weekday = new Date(dayOf(date) * DAY_MS).getUTCDay();
  return addDays(date, weekday === 1 ? -3 : weekday === 0 ? -2 : -1);
}
