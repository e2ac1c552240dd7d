import { stemmer } from 'stemmer';
import { wordsOf } from '../search';
import type { Task } from '../task';
import { memoize } from '../words';

const stemOf = memoize(stemmer);

/** The tasks whose titles and labels share most with a text. A rare word counts for more. Ties keep their order. */
export function mostRelated(text: string, tasks: readonly Task[], count: number): Task[] {
  const wanted = new Set(wordsOf(text).map(stemOf));
  const uses = new Map<string, number>();
  const shared = tasks.map((task) => {
    const stems = new Set(
      wordsOf(`${task.title} ${task.labels.join(' ')}`)
        .map(stemOf)
        .filter((stem) => wanted.has(stem)),
    );
    for (const stem of stems) uses.set(stem, (uses.get(stem) ?? 0) + 1);
    return { task, stems: [...stems] };
  });
  const weightOf = (stem: string): number => Math.log(1 + tasks.length / (uses.get(stem) as number));
  return shared
    .map(({ task, stems }) => ({ task, score: stems.reduce((sum, stem) => sum + weightOf(stem), 0) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ task }) => task);
}
