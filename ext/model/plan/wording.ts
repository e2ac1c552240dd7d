import { addTo } from '../collections';
import { oneLine } from '../lines';
import { plural } from '../words';
import { criteriaChange, listChange, type PlanChanges, type TaskChange, type Value } from './diff';

export const shorten = (text: string, length: number): string =>
  text.length > length ? `${[...text.slice(0, length * 2)].slice(0, length - 1).join('')}…` : text;

/** A title must not put terminal escapes in `git log`. */
export const withoutControls = (line: string): string => line.replace(/[^ -~\xa0-\uffff]/g, ' ');

const word = (value: Value): string => (value === null || value === '' ? 'none' : shorten(oneLine(String(value)), 60));
const LIST_NAMES: Record<string, string> = { assignees: 'people', labels: 'labels', dependsOn: 'depends on' };

function criteriaPhrases(change: TaskChange): string[] {
  return Object.entries(criteriaChange(change)).flatMap(([verb, texts]) =>
    texts.length === 0
      ? []
      : texts.length === 1
        ? `${verb} criterion "${word(texts[0] as string)}"`
        : `${verb} ${texts.length} criteria`,
  );
}

/** What a new or removed task is, in a few words. */
function summaryPhrases({ kind, fields }: TaskChange): string[] {
  const value = (field: string): Value => fields[field]?.[kind === 'added' ? 'to' : 'from'] ?? null;
  const list = (field: string): readonly unknown[] => (value(field) ?? []) as unknown[];
  const count = list('criteria').length;
  return [
    value('archived') ? 'archived' : value('stage'),
    value('priority'),
    value('points') !== null && plural(Number(value('points')), 'point'),
    list('assignees').join(', '),
    list('dependsOn').length > 0 && `depends on ${list('dependsOn').join(', ')}`,
    count > 0 && (count === 1 ? '1 criterion' : `${count} criteria`),
  ]
    .filter(Boolean)
    .map(String);
}

function recordPhrases(change: TaskChange): string[] {
  const { kind, record = '', fields } = change;
  if (kind === 'removed') return [record];
  const phrases = Object.entries(fields).flatMap(([field, { from, to }]) => {
    if (field === 'error') return to ? 'cannot be read' : 'mended';
    if (Array.isArray(from ?? to)) {
      const { added, removed } = listChange(change, field);
      const counted = (sign: string, items: string[]): string[] =>
        items.length > 2 ? [`${sign}${items.length}`] : items.map((item) => `${sign}"${word(item)}"`);
      return `${field} ${[...counted('+', added), ...counted('−', removed)].join(' ')}`;
    }
    if (field === 'text') return kind === 'added' ? word(to) : 'text edited';
    if (kind === 'added' && field === 'name') return [];
    return from === null ? `${field} ${word(to)}` : `${field} ${word(from)} → ${word(to)}`;
  });
  return [record, ...phrases];
}

/** One short phrase for each thing that changed. */
export function phrasesOf(change: TaskChange): string[] {
  if (change.record) return recordPhrases(change);
  if (change.kind !== 'changed') return summaryPhrases(change);
  return Object.entries(change.fields).flatMap(([field, { from, to }]) => {
    if (field === 'stage') return `${word(from)} → ${word(to)}`;
    if (field === 'archived') return to ? 'archived' : 'restored';
    if (field === 'title') return `renamed from "${word(from)}"`;
    if (field === 'description') return 'description edited';
    if (field === 'criteria') return criteriaPhrases(change);
    if (field === 'error') return to ? 'cannot be read' : 'mended';
    if (!Object.hasOwn(LIST_NAMES, field)) return `${field} ${word(from)} → ${word(to)}`;
    const { added, removed } = listChange(change, field);
    return `${LIST_NAMES[field]} ${[...added.map((item) => `+${item}`), ...removed.map((item) => `−${item}`)].join(' ')}`;
  });
}

const idList = (ids: string[], most: number): string =>
  ids.length > most ? plural(ids.length, 'task') : ids.join(', ');

export const reorderLine = ({ reordered }: PlanChanges): string | undefined =>
  reordered.length > 0 ? `Reordered ${idList(reordered, 8)}.` : undefined;

export function summaryLine({ changes, reordered, points }: PlanChanges): string {
  const counts = (['added', 'changed', 'removed'] as const).flatMap((kind) => {
    const count = changes.filter((change) => change.kind === kind).length;
    return count > 0 ? `${count} ${kind}` : [];
  });
  if (counts.length === 0) return reordered.length > 0 ? 'Only the order changed.' : 'No plan changes.';
  return `${counts.join(', ')}. ${points === 0 ? 'Total points unchanged' : `Total points ${points > 0 ? '+' : '−'}${Math.abs(points)}`}.`;
}

/** Such as "Move TASK-7 to review; add TASK-9", with a line for each task below. */
export function commitMessage({ changes, reordered }: PlanChanges, otherFiles: string[]): string {
  const groups = new Map<string, string[]>();
  const actionOf = ({ kind, fields }: TaskChange): string => {
    if (kind !== 'changed') return kind === 'added' ? '2add %' : '5remove %';
    if (fields.archived) return fields.archived.to ? '4archive %' : '4restore %';
    return fields.stage ? `1move % to ${word(fields.stage.to)}` : '3edit %';
  };
  for (const change of changes) addTo(groups, actionOf(change), change.id);
  if (reordered.length > 0) groups.set('6reorder %', reordered);
  const others =
    otherFiles.length > 0
      ? [`update ${otherFiles.length > 2 ? plural(otherFiles.length, 'board file') : otherFiles.join(', ')}`]
      : [];
  const subjectWith = (most: number): string =>
    [
      ...[...groups].sort().map(([action, ids]) => action.slice(1).replace('%', () => idList(ids, most))),
      ...others,
    ].join('; ');
  const subject =
    [subjectWith(4), subjectWith(1)].find((text) => text.length <= 72) ??
    `update ${plural(changes.length + reordered.length, 'task')}`;
  const details = changes
    .slice(0, 100)
    .map((change) => `${change.id} ${shorten(change.title, 80)}: ${phrasesOf(change).join('; ')}`);
  const heading = (subject || 'tidy task files').replace(/^./, (first) => first.toUpperCase());
  return [heading, '', ...details].map(withoutControls).join('\n');
}
