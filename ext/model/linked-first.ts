import type { Edges } from './graph';

/** Each node after those that it leads to, as far as cycles allow. */
export function linkedFirst<T>(nodes: readonly T[], edges: Edges<T>): T[] {
  const [seen, done] = [new Set<T>(), new Set<T>()];
  const stack = nodes.map((node) => ({ node, isReady: false })).reverse();
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { node, isReady } = top;
    if (isReady) done.add(node);
    else if (seen.size < seen.add(node).size) {
      stack.push({ node, isReady: true });
      for (const next of edges(node)) stack.push({ node: next, isReady: false });
    }
  }
  return [...done];
}
