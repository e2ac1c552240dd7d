import { stringify } from 'csv-stringify/sync';
import { asCell } from './csv';
import type { BoardExport } from './own-export';

const COLUMNS =
  'id title stage priority points assignees labels dependsOn parent sprint due created plan workspace archived stageKind rank body extra'.split(
    ' ',
  );

/** JSON only where a name would not survive being split at commas. */
const listCell = (names: readonly string[]): string =>
  names.some((name) => /[,;|]|\s[@#]|^[[-]|^(none|n\/a|null|unassigned)$/i.test(name))
    ? JSON.stringify(names)
    : names.join(', ');

export function boardAsCsv({ stages, tasks }: BoardExport): string {
  const kinds = new Map(stages.map(({ id, kind }) => [id, kind]));
  const rows = tasks.map((task) => ({
    ...task,
    assignees: listCell(task.assignees),
    labels: listCell(task.labels),
    dependsOn: listCell(task.dependsOn),
    archived: task.archived ? 'yes' : '',
    stageKind: kinds.get(task.stage),
    body: task.body.replace(/^\s*\n/, '').trimEnd(),
    extra: Object.keys(task.extra).length > 0 ? JSON.stringify(task.extra) : '',
  }));
  // Some spreadsheets split at semicolons and tabs, which would start a new cell that may be a formula.
  return stringify(rows, { header: true, columns: COLUMNS, cast: { string: asCell }, quoted_match: /[;\t\r\n]|^\s/ });
}
