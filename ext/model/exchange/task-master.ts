import { type Data, type Item, type ItemLink, isData, locate, type Skipped, type Source } from './item';
import { withSubtasks } from './subtasks';

const DEFAULT_TAG = 'master';

type Tag = [name: string, tasks: unknown[]];

/** `{TAG: {tasks}}`, or `{tasks}` from before there were tags. A plan has that shape too, with other keys. */
export function taskMasterTags(file: Data): Tag[] {
  const isItsTask = (task: unknown): boolean =>
    isData(task) &&
    'id' in task &&
    !('dependsOn' in task) &&
    ('testStrategy' in task || 'dependencies' in task || 'subtasks' in task);
  const tagged = Object.entries(file).flatMap(([name, value]): Tag[] =>
    isData(value) && Array.isArray(value.tasks) && name !== 'plan' && name !== 'proposal' ? [[name, value.tasks]] : [],
  );
  if (!Array.isArray(file.tasks)) return tagged;
  return file.tasks.some(isItsTask) ? [[DEFAULT_TAG, file.tasks], ...tagged] : [];
}

function readTag([tag, tasks]: Tag, skipped: Skipped[]): Item[] {
  const prefix = tag === DEFAULT_TAG ? '' : `${tag}/`;
  const items = withSubtasks(locate(tasks, skipped, `${prefix}task`), skipped);
  const parentOf = (item: Item): Item | undefined => (typeof item.parent === 'object' ? item.parent : undefined);
  const byId = new Map<string | undefined, Item>();
  for (const item of items) {
    // A subtask's number counts within its parent, and each tag counts from 1.
    const scope = parentOf(item) && !item.id?.includes('.') ? `${parentOf(item)?.id}.` : prefix;
    item.id &&= scope + item.id;
    item.aliases = [];
    if (!byId.has(item.id)) byId.set(item.id, item);
    if (prefix) item.labels.push(tag);
  }
  for (const item of items) {
    const parent = parentOf(item);
    item.priority ??= parent?.priority;
    item.dependsOn = item.dependsOn.map((id): ItemLink => {
      const sibling = parent && byId.get(`${parent.id}.${id}`);
      return sibling && sibling !== item ? sibling : prefix + id;
    });
  }
  return items;
}

export function readTaskMaster(tags: Tag[]): Source {
  const skipped: Skipped[] = [];
  const ordered = tags.toSorted(([a], [b]) => Number(b === DEFAULT_TAG) - Number(a === DEFAULT_TAG));
  return { format: 'task-master', items: ordered.flatMap((tag) => readTag(tag, skipped)), skipped };
}
