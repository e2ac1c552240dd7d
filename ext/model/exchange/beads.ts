import { itemFrom, textIn } from './fields';
import { type Data, type Item, isData, type Located, listOf, type Skipped, type Source } from './item';

/** The kinds of dependency that keep an issue out of `bd ready`, `parent-child` aside. */
const BLOCKING = ['blocks', 'conditional-blocks', 'waits-for'];

export const isBead = (record: Data): boolean =>
  'issue_type' in record || listOf(record.dependencies).some((link) => isData(link) && 'depends_on_id' in link);

function toItem({ where, record }: Located): Item {
  // The owner is whoever filed it.
  const { dependencies, owner, ...fields } = record;
  const item = itemFrom(where, Object.entries(fields));
  const otherLinks: string[] = [];
  for (const link of listOf(dependencies)) {
    // `bd show --json` has the whole issue in place of the link.
    const target = textIn(isData(link) ? (link.depends_on_id ?? link.id) : link);
    const kind = String((isData(link) && (link.type || link.dependency_type)) || 'blocks');
    if (target === undefined) continue;
    if (BLOCKING.includes(kind)) item.dependsOn.push(target);
    else if (kind === 'parent-child' && (item.parent ?? target) === target) item.parent = target;
    else otherLinks.push(`${kind} ${target}`);
  }
  return {
    ...item,
    stage: item.stage === 'hooked' ? 'in-progress' : item.stage,
    extra: { ...item.extra, owner, links: otherLinks },
  };
}

export function readBeads(records: Located[], skipped: Skipped[]): Source {
  // A merge can leave two lines for one issue.
  const newest = new Map<unknown, Data>();
  const timeOf = (record: Data | undefined): number => Date.parse(String(record?.updated_at)) || 0;
  for (const { record } of records) if (timeOf(record) >= timeOf(newest.get(record.id))) newest.set(record.id, record);

  const items = records.flatMap(({ where, record }) => {
    const reason =
      record.id !== undefined && newest.get(record.id) !== record
        ? 'The file has a newer line for it.'
        : record.status === 'tombstone'
          ? 'It was deleted in beads.'
          : undefined;
    if (reason) skipped.push({ source: `${textIn(record.id)} (${where})`, reason });
    return reason ? [] : toItem({ where, record });
  });
  return { format: 'beads', items, skipped };
}
