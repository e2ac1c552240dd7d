export function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

export function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  if (items.length < 2) return [...items];
  const seen = new Set<string>();
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}

/** The most frequent answer of `vote`; the first to get there wins a tie. */
export function commonest<T, V>(items: readonly T[], vote: (item: T, index: number) => V | undefined): V | undefined {
  const counts = new Map<V, number>();
  let best: V | undefined;
  let most = 0;
  for (let index = 0; index < items.length && most * 2 <= items.length; index++) {
    const value = vote(items[index] as T, index);
    if (value === undefined) continue;
    const count = (counts.get(value) ?? 0) + 1;
    counts.set(value, count);
    if (count > most) [best, most] = [value, count];
  }
  return best;
}
