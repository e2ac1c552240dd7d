const listeners = new Set<() => void>();

/** Says that some state changed. Few elements exist at a time, so all of them render again. */
export function changed(): void {
  for (const listener of listeners) listener();
}

export function onChanged(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Computes again only when an input is another object than last time. */
export function derived<const Inputs extends readonly unknown[], T>(
  inputs: () => Inputs,
  compute: (...inputs: Inputs) => T,
): () => T {
  let last: Inputs | undefined;
  let value: T;
  return () => {
    const next = inputs();
    if (!last || next.some((input, index) => input !== last?.[index])) value = compute(...next);
    last = next;
    return value;
  };
}
