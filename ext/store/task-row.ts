import type { TaskFile } from '../model/task';

/** A task in the cache. The usual fields go by position, which halves the size and the time to load. */
export type Row = unknown[];

export function toRow({
  path,
  id,
  key,
  title,
  stage,
  rank,
  priority,
  points,
  assignees,
  labels,
  dependsOn,
  created,
  criteria,
  lines,
  ...rest
}: TaskFile): Row {
  return [
    path,
    id,
    key,
    title,
    stage,
    rank,
    priority,
    points,
    assignees,
    labels,
    dependsOn,
    created,
    criteria,
    lines,
    ...(Object.values(rest).some((value) => value !== undefined) ? [rest] : []),
  ];
}

export function fromRow(row: Row): TaskFile {
  const task = {
    path: row[0],
    id: row[1],
    key: row[2],
    title: row[3],
    stage: row[4] ?? undefined,
    rank: row[5] ?? undefined,
    priority: row[6] ?? undefined,
    points: row[7] ?? undefined,
    assignees: row[8] ?? undefined,
    labels: row[9] ?? undefined,
    dependsOn: row[10] ?? undefined,
    created: row[11] ?? undefined,
    criteria: row[12] ?? undefined,
    lines: row[13] ?? undefined,
  };
  return (row[14] ? Object.assign(task, row[14]) : task) as TaskFile;
}
