import { BoardError } from '../../model/errors';
import { yieldToOthers } from '../../store/task-index';

const SLICE_MS = 10;

/** Works through a list in slices, so that the host stays responsive and the user can cancel. */
export async function inSlices<T>(
  items: readonly T[],
  work: (item: T) => void,
  signal?: AbortSignal,
  onPause?: (done: number) => void,
): Promise<void> {
  let deadline = performance.now() + SLICE_MS;
  for (let at = 0; at < items.length; at++) {
    work(items[at] as T);
    if (performance.now() < deadline) continue;
    onPause?.(at + 1);
    await yieldToOthers();
    if (signal?.aborted) throw new BoardError('stopped', 'Stopped.');
    deadline = performance.now() + SLICE_MS;
  }
}
