import { Board } from '../board';
import { parentEdges } from '../board-problems';
import { findPath, formatPath } from '../graph';
import { fileNameOf, idKey } from '../ids';
import type { Settings } from '../settings';
import { findStage, isFinished, limitOf, type Stage, stageNamed } from '../stages';
import type { Task, TaskFile } from '../task';
import { boardAround } from './board-around';
import { criteriaChange, listChange, type TaskChange, type Version } from './diff';

const isTakenOff = ({ kind, fields }: TaskChange): boolean =>
  kind === 'removed' || (kind === 'changed' && fields.archived?.to === true);
const gainsLink = (change: TaskChange): boolean =>
  listChange(change, 'dependsOn').added.length > 0 || Boolean(change.fields.parent?.to);
const stageIn = (settings: Settings, id: unknown): Stage =>
  findStage(settings.stages, String(id)) ?? stageNamed(String(id));

function mayPassLimit(settings: Settings, { fields: { stage, archived } }: TaskChange): boolean {
  const hasLimit = (entered: Stage): boolean => limitOf(entered, settings.maxTasksPerStage) !== null;
  if (stage?.to) return hasLimit(stageIn(settings, stage.to));
  return archived?.from === true && (settings.maxTasksPerStage !== null || settings.stages.some(hasLimit));
}

/** Whether some warning turns on tasks that did not change. Reading those is the slow part of a diff. */
export const needsBoard = (settings: Settings, changes: TaskChange[]): boolean =>
  changes.some((change) => isTakenOff(change) || gainsLink(change) || mayPassLimit(settings, change));

/** What the changed tasks show by themselves. */
export function taskWarnings(settings: Settings, changes: TaskChange[], after: Version[]): string[] {
  const criteriaAt = new Map(after.map(({ file }) => [file.path, file.criteria]));
  return changes.flatMap((change) => {
    const { id, path, fields } = change;
    if (fields.error?.to) return `${id} cannot be read: ${fields.error.to}`;
    const isDone = (stage: unknown): boolean => Boolean(stage) && stageIn(settings, stage).kind === 'done';
    if (!isDone(fields.stage?.to) || isDone(fields.stage?.from)) return [];
    const { done = 0, total = 0 } = criteriaAt.get(path) ?? {};
    const { removed } = criteriaChange(change);
    return [
      ...(done < total ? [`${id} is done with open criteria: ${total - done} of ${total}.`] : []),
      ...(removed.length > 0
        ? [
            `${id} is completed with weakened criteria. Removed or reworded: ${removed.map((text) => `"${text}"`).join(', ')}.`,
          ]
        : []),
    ];
  });
}

/** The task files that one side changed, each with git's letter for how. */
type Statuses = readonly { path: string; status: string }[];

/** Git may take a new task for a deleted one, and then merges the other side's edit into it with no conflict. */
export function removalWarnings(one: Statuses, other: Statuses): string[] {
  const editedThoughGone = (remover: Statuses, editor: Statuses): string[] => {
    const having = (side: Statuses, wanted: string): string[] =>
      side.flatMap(({ path, status }) => (status === wanted ? path : []));
    const [added, edited] = [new Set(having(remover, 'A').map(fileNameOf)), new Set(having(editor, 'M'))];
    return having(remover, 'D').filter((path) => edited.has(path) && !added.has(fileNameOf(path)));
  };
  return [...editedThoughGone(one, other), ...editedThoughGone(other, one)].map(
    (path) =>
      `One side edited ${fileNameOf(path)}, and the other deleted or renamed it. Git may give the edit to another task, so merge the base in and run "agent-board resolve".`,
  );
}

function cycleWarnings(board: Board, changes: TaskChange[]): string[] {
  const warnings: string[] = [];
  const reported = new Set<Task>();
  const hasCycle = board.tasks.some(({ problems }) => problems.some(({ code }) => code === 'cycle'));
  for (const change of changes) {
    const task = board.at(change.path);
    // Only a board with a cycle is worth searching.
    if (!task || change.kind === 'removed' || !gainsLink(change) || !hasCycle) continue;
    const links = [
      ...listChange(change, 'dependsOn').added.map((id) => ({
        id,
        noun: 'dependency',
        edges: (from: Task) => board.dependenciesOf(from),
      })),
      ...(change.fields.parent?.to
        ? [{ id: String(change.fields.parent.to), noun: 'parent', edges: parentEdges(board) }]
        : []),
    ];
    for (const { id, noun, edges } of links) {
      const target = board.find(id);
      const wayBack =
        target && !(reported.has(task) && reported.has(target)) ? findPath(target, task, edges) : undefined;
      if (wayBack) warnings.push(`New ${noun} cycle: ${formatPath([task, ...wayBack])}.`);
      for (const member of wayBack ?? []) reported.add(member);
    }
  }
  return warnings;
}

function dependencyWarnings(board: Board, changes: TaskChange[]): string[] {
  const takenOff = new Map(changes.filter(isTakenOff).map((change) => [idKey(change.id), change]));
  const gained = new Map(changes.map((change) => [change.path, listChange(change, 'dependsOn').added]));
  return board.tasks.flatMap((task) =>
    task.archived
      ? []
      : task.dependsOn.flatMap((id) => {
          const isNew = gained.get(task.path)?.includes(id);
          const gone =
            takenOff.size > 0 ? (takenOff.get(idKey(id)) ?? takenOff.get(board.idSeries + idKey(id))) : undefined;
          const target = isNew || gone ? board.find(id) : undefined;
          if (gone && !target) return `${task.id} depends on ${gone.id}, which was removed.`;
          if (target?.archived && !isFinished(board.stageOf(target).kind))
            return `${task.id} depends on ${target.id}, which was removed to the archive unfinished.`;
          return isNew && !target ? `${task.id} depends on ${id}, which names no task.` : [];
        }),
  );
}

/** What only the whole board after the change shows. */
export function boardWarnings(settings: Settings, files: readonly TaskFile[], changes: TaskChange[]): string[] {
  const board = changes.some((change) => mayPassLimit(settings, change))
    ? new Board(settings, files)
    : boardAround(
        settings,
        files,
        changes.map(({ id }) => id),
      );
  const entered = new Set(
    changes
      .filter(({ kind, fields }) => kind !== 'removed' && (fields.stage || fields.archived?.from))
      .map(({ path }) => board.at(path)?.stage),
  );
  const overLimit = board.stages.flatMap((stage) => {
    const limit = entered.has(stage.id) ? limitOf(stage, board.settings.maxTasksPerStage) : null;
    const count = limit === null ? 0 : board.column(stage).length;
    return limit !== null && count > limit
      ? `The stage ${stage.id} is over its limit: ${count} tasks for a limit of ${limit}.`
      : [];
  });
  return [...cycleWarnings(board, changes), ...dependencyWarnings(board, changes), ...overLimit];
}
