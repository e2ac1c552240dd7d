import { Board, seriesOf } from '../board';
import { addTo } from '../collections';
import { idKey } from '../ids';
import type { Settings } from '../settings';
import type { TaskFile } from '../task';

/** The same for ids that differ only in their prefix, since the board decides which of those name one task. */
const numberIn = (key: string): string => key.slice(key.indexOf(' ') + 1);

/**
 * A board of just the tasks with these ids, those that depend on them, and all that any of them lead to.
 * Building a whole board of 10,000 would be a third of a diff's time.
 */
export function boardAround(settings: Settings, files: readonly TaskFile[], ids: readonly string[]): Board {
  const wanted = new Set(ids.map((id) => numberIn(idKey(id))));
  const byNumber = new Map<string, TaskFile[]>();
  const dependants: string[] = [];
  for (const file of files) {
    addTo(byNumber, numberIn(file.key), file);
    if (file.dependsOn?.some((id) => wanted.has(numberIn(idKey(id))))) dependants.push(numberIn(file.key));
  }
  const reached = new Set([...wanted, ...dependants]);
  const part = new Set<TaskFile>();
  for (const number of reached) {
    for (const file of byNumber.get(number) ?? []) {
      part.add(file);
      for (const id of [...(file.dependsOn ?? []), file.parent ?? file.id]) reached.add(numberIn(idKey(id)));
    }
  }
  return new Board(
    settings,
    files.filter((file) => part.has(file)),
    [],
    seriesOf(files),
  );
}
