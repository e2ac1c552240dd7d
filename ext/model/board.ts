import { reportProblems } from './board-problems';
import { addTo, commonest, uniqueBy } from './collections';
import { BoardError } from './errors';
import { fileNameOf, idKey, parseId } from './ids';
import { compareRanked, isNumeric, type Rank, sortValue } from './rank';
import type { Settings } from './settings';
import { arrangeStages, DEFAULT_STAGE_IDS, findStage, isFinished, type Stage, stageIdFor, stageNamed } from './stages';
import { isArchived, labelName, type Problem, personName, type Task, type TaskFile } from './task';
import { kindOf, priorityOf } from './vocabulary';
import { compareText, didYouMean, fold } from './words';

const NONE: readonly never[] = [];

function namesOf(written: readonly string[] = NONE, nameOf: (written: string) => string): readonly string[] {
  const isPlain = written.length === 0 || (written.length === 1 && nameOf(written[0] as string) === written[0]);
  return isPlain ? written : uniqueBy(written.map(nameOf), fold);
}

/** The prefix that most ids have, as `parseId` gives it. */
export const seriesOf = (files: readonly TaskFile[]): string =>
  commonest(files, ({ key }) => (key[0] === '~' ? undefined : key.slice(0, key.indexOf(' ')))) ?? '';

/** All tasks with what follows from them together: columns, order, blockers, progress and problems. Never changed once built. */
export class Board {
  readonly stages: Stage[];
  /** In the order of `files`. The archive is included. */
  readonly tasks: Task[];
  readonly numericRanks: boolean;
  private readonly stagesByWriting = new Map<string, Stage>();
  private readonly unlisted = new Map<string, Stage>();
  private readonly byKey = new Map<string, Task>();
  private readonly duplicates = new Map<string, Task[]>();
  private readonly byPath = new Map<string, number>();
  private readonly dependencies = new Map<Task, Task[]>();

  constructor(
    readonly settings: Settings,
    readonly files: readonly TaskFile[],
    /** What is wrong with the folder rather than with a task. */
    private readonly folderProblems: readonly Problem[] = NONE,
    private series?: string,
  ) {
    let numericLead = 0;
    this.tasks = files.map((file, index) => {
      const task = this.taskOf(file);
      const first = this.byKey.get(file.key);
      if (!first) this.byKey.set(file.key, task);
      else if (this.duplicates.has(file.key)) addTo(this.duplicates, file.key, task);
      else this.duplicates.set(file.key, [first, task]);
      this.byPath.set(file.path, index);
      if (file.rank) numericLead += isNumeric(file.rank) ? 1 : -1;
      return task;
    });
    for (const group of this.duplicates.values())
      group.sort((a, b) => Number(a.archived) - Number(b.archived) || compareText(a.path, b.path));
    this.numericRanks = numericLead > 0;
    const inUse = new Set(this.unlisted.size > 0 ? this.tasks.map((task) => (task.archived ? '' : task.stage)) : NONE);
    this.stages = arrangeStages(
      settings.stages,
      [...this.unlisted.values()].filter((stage) => inUse.has(stage.id)),
    );
    for (const stage of [...settings.stages, ...this.unlisted.values()]) this.stagesByWriting.set(stage.id, stage);
    for (const task of this.tasks) this.link(task);
    reportProblems(this);
  }

  private stageFor(file: TaskFile): Stage {
    const listed = this.settings.stages;
    const written =
      file.stage ??
      file.path
        .split('/')
        .slice(isArchived(file.path) ? 1 : 0, -1)
        .findLast((folder) => findStage(listed, folder) ?? kindOf(folder));
    if (written === undefined) return listed[0] as Stage;
    const known = this.stagesByWriting.get(written);
    if (known) return known;
    let stage = findStage(listed, written);
    if (!stage) {
      const id = stageIdFor(written);
      stage = this.unlisted.get(fold(id)) ?? { ...stageNamed(id, written), listed: false };
      this.unlisted.set(fold(id), stage);
    }
    this.stagesByWriting.set(written, stage);
    return stage;
  }

  private taskOf(file: TaskFile): Task {
    return {
      id: file.id,
      title: file.title,
      stage: this.stageFor(file).id,
      priority: (file.priority && priorityOf(file.priority)) || null,
      points: file.points ?? null,
      assignees: namesOf(file.assignees, personName),
      labels: namesOf(file.labels, labelName),
      dependsOn: file.dependsOn ?? NONE,
      blockedBy: NONE,
      parent: file.parent ?? null,
      sprint: file.sprint ?? null,
      due: file.due ?? null,
      path: file.path,
      problems: file.problems ?? NONE,
      rank: file.rank ?? null,
      created: file.created ?? null,
      plan: file.plan ?? null,
      workspace: file.workspace ?? null,
      archived: isArchived(file.path),
      ready: false,
      criteriaProgress: file.criteria ?? null,
      subtaskProgress: null,
    };
  }

  private link(task: Task): void {
    const { kind } = this.stageOf(task);
    if (task.dependsOn.length > 0) {
      const links = uniqueBy(
        task.dependsOn.map((id) => ({ id, target: this.find(id) })),
        ({ id, target }) => target?.path ?? id,
      );
      const targets = links.map((link) => link.target).filter((target) => target !== undefined);
      this.dependencies.set(task, targets);
      task.dependsOn = links.map(({ id, target }) => target?.id ?? id);
      task.blockedBy = targets.filter((target) => !isFinished(this.stageOf(target).kind)).map((target) => target.id);
    }
    task.ready = kind === 'backlog' && !task.archived && task.blockedBy.length === 0 && !this.fileOf(task).unreadable;

    const parent = this.parentOf(task);
    if (!parent) return;
    task.parent = parent.id;
    if (kind === 'cancelled' || (task.archived && kind !== 'done')) return;
    parent.subtaskProgress ??= { done: 0, total: 0 };
    parent.subtaskProgress.total++;
    if (kind === 'done') parent.subtaskProgress.done++;
  }

  get idSeries(): string {
    this.series ??= seriesOf(this.files);
    return this.series;
  }

  get problems(): Problem[] {
    return [...this.boardProblems, ...this.tasks.flatMap((task) => task.problems)];
  }

  get boardProblems(): Problem[] {
    return [...this.settings.problems, ...this.folderProblems];
  }

  /**
   * These files as tasks once they are written, with `gone` removed. It builds only the part of the board that they
   * turn on, since building a large one again would be a fifth of a command's time.
   */
  tasksAfter(written: readonly TaskFile[], gone: readonly string[]): Task[] {
    const part = new Map(written.map((file) => [file.path, file]));
    const left = new Set(gone);
    const followed = new Set<string>();
    const include = (task: Task): unknown =>
      part.has(task.path) || left.has(task.path) || part.set(task.path, this.fileOf(task));
    const ids = new Set(written.map(({ id }) => id));
    for (const task of this.tasks) if (task.parent !== null && ids.has(task.parent)) include(task);
    for (const { id, parent = id, dependsOn = NONE } of part.values())
      for (const link of [id, parent, ...dependsOn])
        if (followed.size < followed.add(link).size) this.named(link).forEach(include);
    const settings = { ...this.settings, stages: [...this.settings.stages, ...this.unlisted.values()] };
    return new Board(settings, [...part.values()], NONE, this.idSeries).tasks.slice(0, written.length);
  }

  stageOf(task: Task): Stage {
    return this.stagesByWriting.get(task.stage) as Stage;
  }

  fileOf(task: Task): TaskFile {
    return this.files[this.byPath.get(task.path) as number] as TaskFile;
  }

  at(path: string): Task | undefined {
    return this.tasks[this.byPath.get(path) ?? -1];
  }

  /** Every task with this id. On a board of `BACK-n`, `7` and `task-7` also name `BACK-7`. */
  named(id: string): readonly Task[] {
    const typed = idKey(id);
    const key = typed[0] === ' ' && !this.byKey.has(typed) ? this.idSeries + typed : typed;
    const task = this.byKey.get(key);
    return this.duplicates.get(key) ?? (task ? [task] : NONE);
  }

  sameIdGroups(): Iterable<Task[]> {
    return this.duplicates.values();
  }

  /** The task that a reference means: one on the board before one in the archive. */
  find(id: string): Task | undefined {
    return this.named(id)[0];
  }

  /** The one task that a person means by an id or a path. */
  resolve(ref: string, { preferArchived = false } = {}): Task {
    const byPath = this.at(ref.replaceAll('\\', '/'));
    if (byPath) return byPath;
    const named = this.named(ref.trim());
    const preferred = named.filter((task) => task.archived === preferArchived);
    const matches =
      named.length === 0
        ? this.tasks.filter((task) => [ref, `${ref}.md`].includes(fileNameOf(task.path)))
        : preferred.length > 0
          ? preferred
          : named;
    if (matches.length === 1) return matches[0] as Task;
    if (matches.length > 1) {
      throw new BoardError(
        'ambiguous',
        `${matches.length} files have the id ${ref}. Name one by its path: ${matches
          .slice(0, 10)
          .map((task) => task.path)
          .join(', ')}`,
      );
    }
    const sameNumber = this.find(parseId(ref)?.digits ?? ref);
    const hint = sameNumber
      ? ` Did you mean ${sameNumber.id}?`
      : didYouMean(
          ref,
          this.tasks.map((task) => task.id),
        );
    throw new BoardError('not-found', `There is no task ${ref}.${hint}`);
  }

  resolveStage(written: string): Stage {
    const defaults = this.settings.stagesFrom === 'board' ? NONE : DEFAULT_STAGE_IDS.map((id) => stageNamed(id));
    const stage = findStage(this.stages, written) ?? findStage([...this.unlisted.values(), ...defaults], written);
    if (stage) return stage;
    const ids = this.stages.map((known) => known.id);
    throw new BoardError(
      'not-found',
      `There is no stage "${written}".${didYouMean(written, ids)} The stages are ${ids.join(', ')}.`,
    );
  }

  dependenciesOf(task: Task): readonly Task[] {
    return this.dependencies.get(task) ?? NONE;
  }

  parentOf(task: Task): Task | undefined {
    return task.parent === null ? undefined : this.find(task.parent);
  }

  rankOf(task: Task): Rank {
    return sortValue(task.rank, this.numericRanks);
  }

  /** By column, then rank, then id. */
  sort(tasks: readonly Task[]): Task[] {
    const columns = new Map(this.stages.map((stage, index) => [stage.id, index]));
    return tasks
      .map((task) => ({
        task,
        column: columns.get(task.stage) ?? columns.size,
        order: this.rankOf(task),
        key: this.fileOf(task).key,
        path: task.path,
      }))
      .sort((a, b) => a.column - b.column || compareRanked(a, b))
      .map(({ task }) => task);
  }

  column(stage: Stage): Task[] {
    return this.sort(this.tasks.filter((task) => task.stage === stage.id && !task.archived));
  }
}
