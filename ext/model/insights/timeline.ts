import { Board } from '../board';
import { dayOf } from '../planning/days';
import { isInScope } from '../planning/planning';
import type { Stage } from '../stages';
import type { Task, TaskFile } from '../task';

/** What the charts need of a task's file, spelt as in the file. The folder can stand for a stage or the archive. */
export type Written = [
  folder: string,
  stage: string | null,
  points: number | null,
  sprint: string | null,
  plan: string | null,
];

export const writtenIn = ({ path, stage, points, sprint, plan }: TaskFile): Written => [
  path.slice(0, path.lastIndexOf('/') + 1),
  stage ?? null,
  points ?? null,
  sprint ?? null,
  plan ?? null,
];

/** Commits that follow each other on one day, as one change. */
export interface Step {
  /** Seconds since 1970, for the order. */
  time: number;
  /** On the author's calendar, so it is the same wherever it is read. */
  date: string;
  /** A task's key, and its places in `states` before and after. -1 is no file. */
  changes: [key: string, before: number, after: number][];
}

export interface History {
  states: Written[];
  steps: Step[];
  /** Paths in the board that differ from the last commit. */
  uncommitted: ReadonlySet<string>;
  isShallow: boolean;
  /** Why there is none, or less than git has. */
  problem?: string;
}

export interface State extends Pick<Task, 'archived' | 'points' | 'sprint' | 'plan'> {
  stage: Stage;
}

/** From this day on the task was so, or was gone. */
export interface Moment {
  day: number;
  state: State | undefined;
}

export interface Timeline {
  /** Absent for one that was deleted. */
  task?: Task;
  moments: Moment[];
}

export interface Timelines {
  all: Timeline[];
  /** The day of the board's first commit. */
  firstDay: number;
  today: number;
}

const counts = (state: State | undefined): state is State =>
  state !== undefined && isInScope(state.stage.kind, state.archived);

const FIELDS = ['stage', 'archived', 'points', 'sprint', 'plan'] as const;
const isSame = (a: State | undefined, b: State | undefined): boolean =>
  a && b ? FIELDS.every((field) => (field === 'stage' ? a.stage.id === b.stage.id : a[field] === b[field])) : a === b;

/** Today's settings say what each stage means. */
function resolveStates({ settings }: Board, states: readonly Written[]): State[] {
  const places = new Map<string, TaskFile>();
  const paths = states.map(([folder, stage]) => {
    const path = `${folder}${encodeURIComponent(stage ?? '')}.md`;
    if (!places.has(path)) places.set(path, { path, id: path, key: path, title: '', stage: stage ?? undefined });
    return path;
  });
  const samples = new Board(settings, [...places.values()]);
  return states.map(([, , points, sprint, plan], index) => {
    const sample = samples.at(paths[index] as string) as Task;
    return { stage: samples.stageOf(sample), archived: sample.archived, points, sprint, plan };
  });
}

/** Only what a step changed is taken from it, since the rest may have changed on another branch meanwhile. */
function applied(now: State | undefined, before: State | undefined, after: State | undefined): State | undefined {
  if (!now || !before || !after || now === before) return after;
  return Object.fromEntries(
    FIELDS.map((field) => [field, (before[field] === after[field] ? now : after)[field]]),
  ) as unknown as State;
}

/** Each task's past, ending in what the work tree says. */
export function buildTimelines(board: Board, history: History, todaysDate: string): Timelines {
  const today = dayOf(todaysDate);
  const states = resolveStates(board, history.states);
  const byKey = new Map<string, Timeline>();
  let firstDay = today;
  const add = ({ moments }: Timeline, day: number, state: State | undefined): void => {
    const last = moments.at(-1);
    // A later commit can have an earlier date in another time zone.
    if (!isSame(last?.state, state)) moments.push({ day: Math.max(day, last?.day ?? day), state });
  };

  for (const { date, changes } of history.steps.toSorted((a, b) => a.time - b.time)) {
    // Git takes dates that are in the future, or on no calendar.
    const day = Math.min(dayOf(date) || today, today);
    if (changes.length > 0) firstDay = Math.min(firstDay, day);
    for (const [key, before, after] of changes) {
      const timeline = byKey.get(key) ?? { task: undefined, moments: [] };
      byKey.set(key, timeline);
      add(timeline, day, applied(timeline.moments.at(-1)?.state, states[before], states[after]));
    }
  }

  for (const task of board.tasks) {
    const file = board.fileOf(task);
    const key = byKey.get(file.key)?.task ? file.path : file.key;
    const timeline = byKey.get(key) ?? { task, moments: [] };
    byKey.set(key, timeline);
    timeline.task = task;
    if (file.unreadable && timeline.moments.length > 0) continue;
    const { archived, points, sprint, plan } = task;
    // A committed file that differs from its steps is one for which a merge chose a side.
    const day = history.uncommitted.has(task.path) ? today : firstDay;
    add(timeline, day, { stage: board.stageOf(task), archived, points, sprint, plan });
  }
  const hasDeletion = history.uncommitted.values().some((path) => !board.at(path));
  for (const timeline of byKey.values()) if (!timeline.task) add(timeline, hasDeletion ? today : firstDay, undefined);
  return { all: [...byKey.values()], firstDay, today };
}

/** For each day from `first` to `last`: the sum of `measure` at its end, and how much single tasks added to it. */
export function daily(
  timelines: readonly Timeline[],
  first: number,
  last: number,
  measure: (state: State) => number,
): { totals: number[]; gains: number[] } {
  const [changes, gains] = [0, 1].map(() => new Array<number>(last - first + 1).fill(0)) as [number[], number[]];
  for (const { moments } of timelines) {
    let before = 0;
    for (let at = 0; at < moments.length; at++) {
      const { day, state } = moments[at] as Moment;
      if (day > last) break;
      if (moments[at + 1]?.day === day) continue;
      const value = counts(state) ? measure(state) : 0;
      const index = Math.max(0, day - first);
      changes[index] = (changes[index] as number) + value - before;
      if (index > 0 && value > before) gains[index] = (gains[index] as number) + value - before;
      before = value;
    }
  }
  let total = 0;
  const totals = changes.map((change) => {
    total += change;
    return total;
  });
  return { totals, gains };
}
