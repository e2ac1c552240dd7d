import { isFinished, type Stage } from '../stages';
import type { Problem, Progress, Task } from '../task';
import { kindOf, type StageKind } from '../vocabulary';
import { compareText } from '../words';
import { type Group, type GroupField, Groups } from './groups';
import type { Plan } from './plan';
import { isRecorded, type Sprint } from './sprint';

export interface PlanningRecords {
  sprints: Sprint[];
  plans: Plan[];
}

export interface GroupProgress {
  tasks: Progress;
  points: Progress;
  unestimated: number;
}

const RECENT_SPRINTS = 3;
const STATUS_ORDER = ['completed', 'active', 'planned'];

/** Sums of halves and tenths, without the dust that binary fractions leave. */
export const rounded = (value: number): number => Math.round(value * 100) / 100 + 0;

export const totalPoints = (tasks: readonly Pick<Task, 'points'>[]): number =>
  rounded(tasks.reduce((sum, { points }) => sum + (points ?? 0), 0));

/** Cancelled work is out of scope, and so is work that was archived unfinished. */
export const isInScope = (kind: StageKind, archived: boolean): boolean =>
  kind === 'done' || (kind !== 'cancelled' && !archived);

const byAge = (a: Group, b: Group): number => a.order - b.order || a.id.localeCompare(b.id, 'en', { numeric: true });

const byTime = (a: Sprint, b: Sprint): number =>
  STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status) ||
  compareText(a.start ?? '9', b.start ?? '9') ||
  byAge(a, b);

/** Sprints and plans in the light of the tasks. The host and the page both build one. */
export class Planning<T extends Task = Task> {
  /** Oldest first. */
  readonly sprints: Groups<Sprint>;
  readonly plans: Groups<Plan>;
  private readonly kinds: Map<string, StageKind>;
  private byId: Map<string, T> | undefined;
  private members: Map<Group, T[]> | undefined;

  constructor(
    { sprints, plans }: PlanningRecords,
    readonly tasks: readonly T[],
    stages: readonly Stage[],
  ) {
    this.kinds = new Map(stages.map(({ id, kind }) => [id, kind]));
    this.sprints = new Groups('sprint', sprints.toSorted(byTime), () =>
      this.sprints.all.findLast(({ status }) => status === 'active'),
    );
    this.plans = new Groups('plan', plans.toSorted(byAge), () => this.openPlan ?? this.plans.all.at(-1));
  }

  kindOf({ stage }: Task): StageKind {
    // A stage that only archived tasks have is not among the columns.
    return this.kinds.get(stage) ?? kindOf(stage)?.meaning ?? 'active';
  }

  isOpen(task: Task): boolean {
    return !task.archived && !isFinished(this.kindOf(task));
  }

  withId(id: string): T | undefined {
    this.byId ??= new Map(this.tasks.map((task) => [task.id.toLowerCase(), task]));
    return this.byId.get(id.toLowerCase());
  }

  /** Those that are in scope. */
  tasksOf(group: Group): T[] {
    if (!this.members) {
      this.members = new Map([...this.sprints.all, ...this.plans.all].map((known) => [known, []]));
      for (const task of this.tasks) {
        if (!isInScope(this.kindOf(task), task.archived)) continue;
        for (const holder of [this.sprints.named(task.sprint), this.plans.named(task.plan)])
          if (holder) this.members.get(holder)?.push(task);
      }
    }
    return this.members.get(group) ?? [];
  }

  /** A completed sprint's comes from its own file. */
  progressOf(group: Group | Sprint): GroupProgress {
    const tasks = this.tasksOf(group);
    const recorded = 'status' in group && isRecorded(group) ? group : undefined;
    const done = recorded?.done ?? tasks.filter((task) => !this.isOpen(task));
    const all = recorded ? [...recorded.done, ...recorded.carriedOver] : tasks;
    return {
      tasks: { done: done.length, total: all.length },
      points: { done: totalPoints(done), total: totalPoints(all) },
      unestimated: all.filter(({ points }) => points === null).length,
    };
  }

  /** The newest plan that is empty or has work left. */
  get openPlan(): Plan | undefined {
    return this.plans.all.findLast((plan) => {
      const tasks = this.tasksOf(plan);
      return !plan.unreadable && (tasks.length === 0 || tasks.some((task) => this.isOpen(task)));
    });
  }

  get completedSprints(): Sprint[] {
    return this.sprints.all.filter(({ status }) => status === 'completed');
  }

  get nextSprint(): Sprint | undefined {
    return this.sprints.all.find(({ status, unreadable }) => status === 'planned' && !unreadable);
  }

  /** The sprint that is looked back on when none is named. */
  get latestSprint(): Sprint | undefined {
    return this.sprints.current ?? this.completedSprints.at(-1);
  }

  /** One that was started empty was planned after that. */
  plannedOf(sprint: Sprint): number {
    return sprint.committed || this.progressOf(sprint).points.total;
  }

  velocityOf(sprint: Sprint): number {
    return sprint.velocity ?? this.progressOf(sprint).points.done;
  }

  get recentVelocity(): number | null {
    const recent = this.completedSprints.slice(-RECENT_SPRINTS).map((sprint) => ({ points: this.velocityOf(sprint) }));
    return recent.length === 0 ? null : Math.round((totalPoints(recent) / recent.length) * 10) / 10;
  }

  /** By task path, the unfinished blockers that the sprint does not hold. */
  blockersOutside(sprint: Sprint): Map<string, string[]> {
    const open = this.tasksOf(sprint).filter((task) => this.isOpen(task));
    const inside = new Set(open.map(({ id }) => id));
    const outside = open.map(({ path, blockedBy }) => [path, blockedBy.filter((id) => !inside.has(id))] as const);
    return new Map(outside.filter(([, ids]) => ids.length > 0));
  }

  /** For the filter. Undefined where the words name no record, and are compared as text. */
  readonly membership = (field: GroupField, ref: string): ((task: Task) => boolean) | undefined => {
    const groups: Groups<Group> = field === 'sprint' ? this.sprints : this.plans;
    const group = groups.find(ref);
    return group && ((task) => groups.named(task[field]) === group);
  };

  get problems(): Problem[] {
    const { current } = this.sprints;
    const alsoActive = this.sprints.all.filter((sprint) => sprint.status === 'active' && sprint !== current);
    return [
      ...[...this.sprints.all, ...this.plans.all].flatMap(({ problems }) => problems),
      ...alsoActive.map(({ id, path }): Problem => {
        const message = `${id} and ${current?.id} are both active. Complete one, or set its status to planned.`;
        return { path, line: 1, severity: 'error', code: 'two-active-sprints', message };
      }),
    ];
  }
}
