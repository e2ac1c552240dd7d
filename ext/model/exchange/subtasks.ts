import { BoardError } from '../errors';
import { LIMITS } from '../limits';
import { fold } from '../words';
import { itemFrom } from './fields';
import { type Item, type Located, locate, type Skipped } from './item';

const holdsSubtasks = ([key, value]: [string, unknown]): boolean =>
  Array.isArray(value) && ['subtasks', 'children', 'tasks'].includes(fold(key));

/** Each record followed by its subtasks, which get it as their parent. */
export function withSubtasks(records: Located[], skipped: Skipped[], parent?: Item, depth = 0): Item[] {
  if (depth > LIMITS.yamlDepth) throw new BoardError('invalid', `Subtasks are nested over ${LIMITS.yamlDepth} deep.`);
  return records.flatMap(({ where, record }) => {
    const entries = Object.entries(record);
    const item = itemFrom(
      where,
      entries.filter((entry) => !holdsSubtasks(entry)),
    );
    if (parent) item.parent = parent;
    const children = locate(
      entries.filter(holdsSubtasks).flatMap(([, list]) => list),
      skipped,
      `${where}, subtask`,
    );
    return children.length > 0 ? [item, ...withSubtasks(children, skipped, item, depth + 1)] : item;
  });
}
