export type Edges<T> = (node: T) => readonly T[];

/** A shortest path from `from` to `to`, both included. */
export function findPath<T>(from: T, to: T, edges: Edges<T>): T[] | undefined {
  const cameFrom = new Map<T, T | undefined>([[from, undefined]]);
  for (const node of cameFrom.keys()) {
    if (node === to) {
      const path: T[] = [];
      for (let at: T | undefined = to; at !== undefined; at = cameFrom.get(at)) path.push(at);
      return path.reverse();
    }
    for (const next of edges(node)) if (!cameFrom.has(next)) cameFrom.set(next, node);
  }
  return undefined;
}

const LONGEST_SHOWN = 30;

/** Cycles as paths that end where they start; a very long one shows its two ends. No recursion, so any depth works. */
export function findCycles<T>(nodes: Iterable<T>, edges: Edges<T>): T[][] {
  const cycles: T[][] = [];
  const FINISHED = -1;
  const depths = new Map<T, number>();
  for (const root of nodes) {
    if (depths.has(root)) continue;
    depths.set(root, 0);
    const stack = [{ node: root, next: 0, closesCycle: false }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const target = edges(top.node)[top.next++];
      if (target === undefined) {
        depths.set(top.node, FINISHED);
        stack.pop();
        continue;
      }
      const depth = depths.get(target);
      if (depth === undefined) depths.set(target, stack.push({ node: target, next: 0, closesCycle: false }) - 1);
      else if (depth !== FINISHED && !top.closesCycle) {
        top.closesCycle = true;
        const rest = stack.slice(Math.max(depth + 1, stack.length - LONGEST_SHOWN)).map((step) => step.node);
        cycles.push([target, ...rest, target]);
      }
    }
  }
  return cycles;
}

export const formatPath = (path: readonly { id: string }[]): string => path.map((task) => task.id).join(' → ');
