import { addTo } from '../collections';
import type { Task } from '../task';

/** By id, the tasks among these that wait for it. */
export function dependants<T extends Task>(tasks: readonly T[]): Map<string, T[]> {
  const waiting = new Map<string, T[]>();
  for (const task of tasks) for (const id of task.dependsOn) addTo(waiting, id, task);
  return waiting;
}

/** By task, those among the tasks that it depends on. The keys come in an order in which the work can be done. */
export function inWorkOrder<T extends Task>(tasks: readonly T[]): Map<T, T[]> {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const waiting = dependants(tasks);
  const left = new Map(tasks.map((task) => [task, task.dependsOn.filter((id) => byId.has(id)).length]));
  const ordered = new Map<T, T[]>();
  const place = (roots: T[]): void => {
    // A stack, so that a task comes straight after the last that it waits for.
    const stack = roots.toReversed();
    for (let task = stack.pop(); task; task = stack.pop()) {
      if (ordered.has(task)) continue;
      const before = task.dependsOn.flatMap((id) => byId.get(id) ?? []).filter((other) => ordered.has(other));
      ordered.set(task, before);
      for (const next of waiting.get(task.id)?.toReversed() ?? []) {
        left.set(next, (left.get(next) as number) - 1);
        if (left.get(next) === 0) stack.push(next);
      }
    }
  };
  place(tasks.filter((task) => left.get(task) === 0));
  // What is left is in or behind a cycle, which is cut where it is entered.
  for (const task of tasks) place([task]);
  return ordered;
}

/** The longest chain among open tasks, by points. One without an estimate counts as 1. Empty if none waits for another. */
export function criticalPath<T extends Task>(open: readonly T[]): T[] {
  const chains = new Map<T | undefined, { length: number; previous?: T }>([[undefined, { length: -1 }]]);
  const lengthOf = (task: T | undefined): number => chains.get(task)?.length ?? 0;
  const longer = (a: T | undefined, b: T): T | undefined => (lengthOf(b) > lengthOf(a) ? b : a);
  let last: T | undefined;
  for (const [task, before] of inWorkOrder(open)) {
    const previous = before.reduce(longer, undefined);
    chains.set(task, { length: Math.max(0, lengthOf(previous)) + (task.points ?? 1), previous });
    if (previous) last = longer(last, task);
  }
  const path: T[] = [];
  for (let at = last; at; at = chains.get(at)?.previous) path.push(at);
  return path.reverse();
}
