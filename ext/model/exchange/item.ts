import type { Criterion } from '../body';
import type { Stage } from '../stages';
import type { StageKind } from '../vocabulary';

/** `uniqueIds` marks ids that name one item in the world, not just in one file. */
export const FORMATS = {
  'agent-board': { name: 'an Agent Board export', uniqueIds: false },
  markdown: { name: 'Markdown task files', uniqueIds: false },
  'task-master': { name: 'Task Master', uniqueIds: false },
  beads: { name: 'beads', uniqueIds: true },
  github: { name: 'GitHub issues', uniqueIds: false },
  jira: { name: 'Jira', uniqueIds: true },
  linear: { name: 'Linear', uniqueIds: true },
  csv: { name: 'CSV', uniqueIds: false },
  checklist: { name: 'a checklist', uniqueIds: false },
  plan: { name: 'a plan', uniqueIds: false },
} as const;

export type Format = keyof typeof FORMATS;

/** Another item, or what the source calls one. */
export type ItemLink = Item | string;

export type Data = Record<string, unknown>;

/** One task as its source has it. Values are text as written there, and are checked when it becomes a task. */
export interface Item {
  /** Its place in the source, for messages. */
  where: string;
  id?: string;
  /** Other names by which links mean it. */
  aliases: string[];
  title: string;
  stage?: string;
  stageKind?: StageKind;
  rank?: string;
  /** Its place in its column, where that is not its place in the source. */
  order?: number;
  priority?: string;
  points?: string;
  assignees: string[];
  labels: string[];
  dependsOn: ItemLink[];
  blocks: ItemLink[];
  parent?: ItemLink;
  sprint?: string;
  /** When its sprint starts, and when the next one does. */
  sprintSpan?: [start?: string, next?: string];
  plan?: string;
  workspace?: string;
  created?: string;
  due?: string;
  archived?: boolean;
  description?: string;
  criteria: Criterion[];
  /** A finished Markdown body, which is kept byte for byte. */
  body?: string;
  /** What has no field here. */
  extra: Data;
}

export interface Skipped {
  source: string;
  reason: string;
}

export interface Source {
  format: Format;
  items: Item[];
  skipped: Skipped[];
  stages?: Stage[];
  /** An exported board's settings and other records, by path. */
  files?: Record<string, string>;
  plan?: { title: string; goal?: string };
}

export const isData = (value: unknown): value is Data =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : value == null ? [] : [value]);

export const nameOf = ({ id, where }: Item): string => (id && !where.includes(id) ? `${id} (${where})` : where);

/** A record with its place in the file. */
export interface Located {
  where: string;
  record: Data;
}

export function locate(values: readonly unknown[], skipped: Skipped[], noun = 'item'): Located[] {
  return values.flatMap((value, index) => {
    const where = `${noun} ${index + 1}`;
    if (isData(value)) return { where, record: value };
    if (typeof value === 'string') return { where, record: { title: value } };
    if (value !== undefined) skipped.push({ source: where, reason: 'It is not a task.' });
    return [];
  });
}
