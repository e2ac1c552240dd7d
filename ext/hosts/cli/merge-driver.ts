import { readFileSync } from 'node:fs';
import { isSameTask } from '../../model/merge/lineage';
import { renderSegments } from '../../model/merge/segments';
import { mergeTask } from '../../model/merge/task';
import { hasFrontmatter } from '../../model/record';
import { readTask } from '../../model/task-read';
import { decode, writeAtomically } from '../../store/files';

const CONFLICTED = 3;
const LEFT_TO_GIT = 4;

/** Git calls this with three files, and takes the result from the second. */
export function runMergeDriver(files: string[]): number {
  const [base, ours, theirs] = files.map((file) => decode(readFileSync(file)));
  if (!base || !ours || !theirs || base.error || ours.error || theirs.error || !hasFrontmatter(ours.text))
    return LEFT_TO_GIT;
  const isOneTask =
    base.text !== '' &&
    [ours, theirs].every(({ text }) => isSameTask(readTask('task.md', base.text), readTask('task.md', text)));
  // Two tasks got one id, or git took a new task for one that was moved. Both stay whole, for `resolve` to part.
  const merged = isOneTask ? mergeTask(base.text, ours.text, theirs.text) : undefined;
  writeAtomically(
    files[1] as string,
    merged?.text ?? renderSegments([{ field: 'file', ours: ours.text, theirs: theirs.text }]),
    { flush: false },
  );
  return merged?.conflicts.length === 0 ? 0 : CONFLICTED;
}
