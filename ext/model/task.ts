import type { Field, Priority } from './vocabulary';

export interface Problem {
  path: string;
  line: number;
  severity: 'error' | 'warning';
  code: string;
  message: string;
  /** The words at fault as they are typed, on or below the line. Without it, the line's value is at fault. */
  text?: string;
  /** What may have been meant, as YAML to put in their place. */
  instead?: string[];
}

export type Hints = Pick<Problem, 'text' | 'instead'>;

export interface Progress {
  done: number;
  total: number;
}

/** What one file says, spelt as in the file. It depends on nothing else, so it can be cached by the file's stat. */
export interface TaskFile {
  path: string;
  id: string;
  /** See `idKey`. */
  key: string;
  title: string;
  stage?: string;
  rank?: string;
  priority?: string;
  points?: number;
  assignees?: string[];
  labels?: string[];
  dependsOn?: string[];
  parent?: string;
  sprint?: string;
  plan?: string;
  workspace?: string;
  created?: string;
  due?: string;
  criteria?: Progress;
  /** The keys that are not spelt as ours, such as `status` for the stage. */
  keys?: Partial<Record<Field, string>>;
  /** Set when the frontmatter has keys that are the user's own. */
  hasOwnKeys?: true;
  /** Where to point at for a problem that only the whole board shows. */
  lines?: [id: number, stage: number, dependsOn: number, parent: number];
  problems?: Problem[];
  /** Set when the rest is a guess and the file must not be rewritten. */
  unreadable?: true;
}

/** A task in the light of its board. This is what `--json` prints and what a card shows. */
export interface Task {
  id: string;
  title: string;
  stage: string;
  priority: Priority | null;
  points: number | null;
  assignees: readonly string[];
  labels: readonly string[];
  dependsOn: readonly string[];
  blockedBy: readonly string[];
  parent: string | null;
  sprint: string | null;
  due: string | null;
  path: string;
  problems: readonly Problem[];
  rank: string | null;
  created: string | null;
  plan: string | null;
  workspace: string | null;
  archived: boolean;
  /** Not started, not blocked and readable. */
  ready: boolean;
  criteriaProgress: Progress | null;
  subtaskProgress: Progress | null;
}

export const ARCHIVE = 'archive/';

export const isArchived = (path: string): boolean => path.slice(0, ARCHIVE.length).toLowerCase() === ARCHIVE;

export const personName = (written: string): string => (written[0] === '@' ? written.slice(1) : written) || written;

export const labelName = (written: string): string => (written[0] === '#' ? written.slice(1) : written) || written;

export const firstError = (task: Task): Problem | undefined =>
  task.problems.find((problem) => problem.severity === 'error');
