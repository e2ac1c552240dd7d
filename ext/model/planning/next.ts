import type { Board } from '../board';
import type { Task } from '../task';
import { PRIORITIES } from '../vocabulary';
import { compareText } from '../words';
import { dependants } from './dependencies';
import type { Planning } from './planning';

/** Ranks ready tasks: the active sprint's and their blockers, then by priority, what they unblock, due date and order. */
export class NextTasks {
  private readonly waiting: Map<string, Task[]>;
  /** The sprint's open tasks, and for each task outside that one of them waits for, that one. */
  private readonly needed = new Map<Task, Task>();

  constructor(
    private readonly board: Board,
    private readonly planning: Planning,
  ) {
    const open = board.tasks.filter((task) => planning.isOpen(task));
    this.waiting = dependants(open);
    const sprint = planning.sprints.current;
    for (const task of sprint ? planning.tasksOf(sprint) : []) if (planning.isOpen(task)) this.needed.set(task, task);
    for (const [task, member] of this.needed)
      for (const blocker of board.dependenciesOf(task))
        if (!this.needed.has(blocker) && planning.isOpen(blocker)) this.needed.set(blocker, member);
  }

  private unblockedBy({ id }: Task): Task[] {
    return this.waiting.get(id) ?? [];
  }

  rank(ready: readonly Task[]): Task[] {
    const scored = this.board.sort(ready).map((task) => ({
      task,
      // The work of a task that was split is in its subtasks.
      hasParts: Number(task.subtaskProgress !== null && task.subtaskProgress.done < task.subtaskProgress.total),
      sprint: this.needed.has(task) ? 0 : 1,
      priority: task.priority ? PRIORITIES.indexOf(task.priority) : PRIORITIES.length,
      unblocks: this.unblockedBy(task).length,
    }));
    scored.sort(
      (a, b) =>
        a.hasParts - b.hasParts ||
        a.sprint - b.sprint ||
        a.priority - b.priority ||
        b.unblocks - a.unblocks ||
        compareText(a.task.due ?? '9', b.task.due ?? '9'),
    );
    return scored.map(({ task }) => task);
  }

  reasonsFor(task: Task): string[] {
    const member = this.needed.get(task);
    const sprint = this.planning.sprints.current?.name;
    const ids = this.unblockedBy(task).map(({ id }) => id);
    return [
      'ready to start',
      member && (member === task ? `in ${sprint}` : `holds up ${member.id} in ${sprint}`),
      task.priority && `${task.priority} priority`,
      ids.length > 0 && `unblocks ${ids.length > 4 ? `${ids.length} tasks` : ids.join(', ')}`,
      task.due && `due ${task.due}`,
    ].filter((reason) => typeof reason === 'string');
  }
}
