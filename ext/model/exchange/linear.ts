import type { StageKind } from '../vocabulary';
import { extraNamed, textIn } from './fields';
import type { Item } from './item';

/** A team names its statuses freely, and the times say what each means. */
const TIMES: [string, StageKind][] = [
  ['canceled', 'cancelled'],
  ['completed', 'done'],
  ['started', 'active'],
];

/** Linear guards more first characters against spreadsheets than other tools do. */
export const linearCell = (_column: string, text: string): string => text.replace(/^'(?=[<>＜＞≤≥≠±÷×∑√∏])/, '');

const columnOf = (item: Item, name: string): string | undefined => textIn(extraNamed(item, name));

/** A cycle has a number, and a name only if somebody gave it one. Each team counts its own. */
export function fromLinear(items: Item[]): Item[] {
  const teams = new Set(items.filter((item) => columnOf(item, 'cyclenumber')).map((item) => columnOf(item, 'team')));
  return items.map((item, order) => {
    const number = columnOf(item, 'cyclenumber');
    const cycle = item.sprint ?? (number && `Cycle ${number}`);
    return {
      ...item,
      order,
      stageKind: TIMES.find(([name]) => columnOf(item, name))?.[1] ?? 'backlog',
      sprint: cycle && teams.size > 1 ? `${columnOf(item, 'team')} ${cycle}` : cycle,
      sprintSpan: [columnOf(item, 'cyclestart'), columnOf(item, 'cycleend')],
    };
  });
}
