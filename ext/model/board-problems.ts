import type { Board } from './board';
import { type Edges, findCycles, formatPath } from './graph';
import { isFinished } from './stages';
import type { Hints, Problem, Task } from './task';
import { didYouMean, likelyChoices, memoize } from './words';
import { formatScalar } from './yaml/splice';

const LINE = { id: 0, stage: 1, dependsOn: 2, parent: 3 } as const;

/** Most links go to an earlier task. Every cycle has one that does not, so a search need start only there. */
const isEarlier = (a: Task, b: Task): boolean =>
  a.id.length === b.id.length ? a.id < b.id : a.id.length < b.id.length;

export function parentEdges(board: Board): Edges<Task> {
  return (task) => {
    const parent = board.parentOf(task);
    return parent ? [parent] : [];
  };
}

/** Adds to each task what is wrong with it in the light of the others. */
export function reportProblems(board: Board): void {
  const added = new Map<Task, Problem[]>();
  const report = (
    task: Task,
    field: keyof typeof LINE,
    severity: Problem['severity'],
    code: string,
    message: string,
    hints?: Hints,
  ): void => {
    const line = board.fileOf(task).lines?.[LINE[field]] ?? 1;
    // The list that came with the file is shared with the index.
    const problems = added.get(task) ?? [...task.problems];
    problems.push({ path: task.path, line, severity, code, message, ...hints });
    added.set(task, problems);
    task.problems = problems;
  };

  for (const group of board.sameIdGroups()) {
    const onBoard = group.filter((task) => !task.archived);
    for (const task of group) {
      const isClash = !task.archived && onBoard.length > 1;
      const other = (isClash ? onBoard : group).find((candidate) => candidate !== task) as Task;
      report(
        task,
        'id',
        isClash ? 'error' : 'warning',
        'duplicate-id',
        `${other.path} also has the id ${task.id}. Give one of them another id, or just after a merge run "agent-board resolve".`,
      );
    }
  }

  const listed = board.settings.stages.filter((stage) => stage.listed).map((stage) => stage.id);
  const stageHint = memoize((id) => didYouMean(id, listed));
  const stagesFor = memoize((id) => likelyChoices(id, listed).map((choice) => formatScalar(choice)));
  const dependants: Task[] = [];
  const subtasks: Task[] = [];
  for (const task of board.tasks) {
    const stage = board.stageOf(task);
    if (!stage.listed && !task.archived && board.settings.stagesFrom === 'board') {
      report(
        task,
        'stage',
        'warning',
        'unknown-stage',
        `board.yaml does not list the stage "${stage.name}".${stageHint(stage.id)}`,
        { instead: stagesFor(stage.id) },
      );
    }
    if (task.parent !== null) {
      if (board.parentOf(task)) subtasks.push(task);
      else
        report(task, 'parent', 'warning', 'missing-parent', `The parent ${task.parent} names no task.`, {
          text: task.parent,
        });
    }
    if (task.dependsOn.length === 0) continue;
    const found = board.dependenciesOf(task);
    if (found.some((target) => !isEarlier(target, task))) dependants.push(task);
    for (const id of found.length < task.dependsOn.length ? task.dependsOn : []) {
      if (!board.find(id))
        report(
          task,
          'dependsOn',
          'warning',
          'missing-dependency',
          `The dependency ${id} names no task, so it does not block.`,
          { text: id },
        );
    }
    for (const blocker of task.archived || isFinished(stage.kind) ? [] : found) {
      if (blocker.archived && !isFinished(board.stageOf(blocker).kind)) {
        report(
          task,
          'dependsOn',
          'warning',
          'archived-dependency',
          `${blocker.id} was archived unfinished and still blocks this task.`,
          { text: blocker.id },
        );
      }
    }
  }

  const reportCycles = (field: 'dependsOn' | 'parent', noun: string, cycles: Task[][]): void => {
    const reported = new Set<Task>();
    for (const cycle of cycles) {
      for (const [index, task] of cycle.entries()) {
        if (reported.size < reported.add(task).size)
          report(task, field, 'error', 'cycle', `${noun} form a cycle: ${formatPath(cycle)}.`, {
            text: cycle[index + 1]?.id,
          });
      }
    }
  };
  reportCycles(
    'dependsOn',
    'Dependencies',
    findCycles(dependants, (task) => board.dependenciesOf(task)),
  );
  reportCycles('parent', 'Parents', findCycles(subtasks, parentEdges(board)));
}
