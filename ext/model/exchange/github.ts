import { priorityOf } from '../vocabulary';
import { itemFrom, textIn } from './fields';
import { type Data, type Item, isData, type Located, listOf, type Skipped, type Source } from './item';

export const isGithubIssue = (record: Data): boolean =>
  typeof record.number === 'number' || /\/issues\/\d+$/.test(String(record.url));

/** The address where there is one, since a link may lead to another repository's issue of the same number. */
function linksIn(value: unknown, byUrl: boolean): string[] {
  return listOf(isData(value) && 'nodes' in value ? value.nodes : value).flatMap(
    (issue) => textIn(isData(issue) ? (byUrl && issue.url) || issue.number : issue) ?? [],
  );
}

/** GitHub has no priority field, so projects use labels such as `priority: high` and `P1`. */
const priorityIn = (label: string): string | undefined =>
  priorityOf(/^(?:prio(?:rity)?\W+|(?=p\d$))(.+)|^(\w+)\W+priority$/i.exec(label)?.slice(1).join('') ?? '');

/** The column that a project has the issue in. */
const projectStage = (record: Data): string | undefined =>
  listOf(record.projectItems)
    .map((entry) => textIn(isData(entry) ? entry.status : undefined))
    .find(Boolean);

function toItem({ where, record }: Located): Item {
  const {
    id,
    blockedBy,
    blocking,
    parent,
    subIssues,
    subIssuesSummary,
    closed,
    author,
    user,
    milestone,
    issueType,
    ...fields
  } = record;
  const item = itemFrom(where, Object.entries(fields));
  const url = textIn(record.html_url ?? record.url);
  const byUrl = url !== undefined;
  const isDropped = /^(not_planned|duplicate)$/i.test(String(record.stateReason ?? record.state_reason));
  const isClosed = closed === true || /^closed$/i.test(item.stage ?? '');
  const named = [...(item.description ?? '').matchAll(/\b(?:depends on|blocked by):?((?:[ ,&]+(?:and )?#\d+)+)/gi)];
  return {
    ...item,
    aliases: item.aliases.concat(url ?? []),
    stage: isDropped ? 'cancelled' : isClosed ? 'done' : (projectStage(record) ?? item.stage),
    priority: item.labels.map(priorityIn).find(Boolean),
    dependsOn: [...linksIn(blockedBy, byUrl), ...named.flatMap(([, list]) => list?.match(/\d+/g) ?? [])],
    blocks: linksIn(blocking, byUrl),
    parent: linksIn(parent, byUrl)[0],
    extra: {
      author: textIn(author ?? user),
      milestone: textIn(isData(milestone) ? milestone.title : milestone),
      type: textIn(issueType),
      ...item.extra,
    },
  };
}

/** The JSON of `gh issue list`, with any of its fields. */
export function readGithub(records: Located[], skipped: Skipped[]): Source {
  const issues = records
    .filter(({ where, record }) => {
      if (record.pull_request) skipped.push({ source: `${record.number} (${where})`, reason: 'It is a pull request.' });
      return !record.pull_request;
    })
    .sort((a, b) => Number(a.record.number) - Number(b.record.number));
  const items = issues.map(toItem);
  const byName = new Map(items.flatMap((item) => item.aliases.map((alias) => [alias, item])));
  for (const [index, { record }] of issues.entries()) {
    for (const name of linksIn(record.subIssues, 'url' in record)) {
      const child = byName.get(name);
      if (child) child.parent ??= items[index];
    }
  }
  return { format: 'github', items, skipped };
}
