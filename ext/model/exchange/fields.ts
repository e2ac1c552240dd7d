import type { Criterion } from '../body';
import { addTo } from '../collections';
import { oneLine } from '../lines';
import { fieldOf, kindOf, STAGE_KINDS } from '../vocabulary';
import { fold, memoize } from '../words';
import { type Item, isData, listOf } from './item';

/** Column and key names of other tools, folded, best first. The board's own synonyms come after `*`. */
const NAMES = {
  id: 'issuekey workitemkey key identifier number * ref issueid workitemid uuid # no nr ticket',
  title: 'title summary taskname tasktitle * task subject cardname item todo issue story userstory titel titre título',
  description: 'description body desc taskdescription carddescription details notes beschreibung descripción',
  criteria: 'acceptancecriteria criteria acceptance checklist',
  stage: '* section/column section list listname',
  stageKind: 'stagekind statuscategory',
  done: 'done completed complete',
  priority: '* priorität priorité prioridad',
  points: 'storypoints storypointestimate * sp pts effort',
  assignees: '* responsible members who',
  labels: '* category categories',
  dependsOn: '* inwardissuelink(blocks) blockedby(dependencies) dependency predecessors predecessor requires',
  blocks: 'blocks blocking before outwardissuelink(blocks) blocking(dependencies)',
  parent: 'parentkey * parentissue epiclink parentitem',
  sprint: '* cyclename cycle',
  created: '* createdon createdtime',
  due: '* dueby targetdate enddate',
  archived: 'archived archivedat',
  rank: '*',
  plan: '*',
  workspace: '*',
} as const;

type Name = keyof typeof NAMES;
const LISTS: readonly Name[] = ['criteria', 'assignees', 'labels', 'dependsOn', 'blocks'];
const WORDS = Object.entries(NAMES).map(([name, words]) => ({ name: name as Name, words: words.split(' ') }));

/** The field that a key or column holds. Of two for one field, the lower `place` wins. */
export const meaningOf = memoize((key: string): { name: Name; place: number } | undefined => {
  const bare = key
    .normalize('NFKC')
    .replace(/^\s*custom field \((.*)\)\s*$/i, '$1')
    .replace(/(?<=\w)[\s*:?.]+$/, '');
  const listed = WORDS.find(({ words }) => bare !== '*' && words.includes(fold(bare)));
  if (listed) return { name: listed.name, place: listed.words.indexOf(fold(bare)) };
  const own = fieldOf(bare);
  return own && { name: own.meaning, place: NAMES[own.meaning].split(' ').indexOf('*') + own.place / 100 };
});

/** Tools write a person, a label or a link as text, as a number, or as an object that holds one. */
export function textIn(value: unknown): string | undefined {
  const inner = isData(value) ? (value.login ?? value.name ?? value.id ?? value.title ?? value.text) : value;
  return typeof inner === 'object' || inner === undefined ? undefined : String(inner).trim() || undefined;
}

const isNothing = (text: string): boolean => /^(none|n\/a|null|-+|—|unassigned|no priority)$/i.test(text);
const isYes = (text: string): boolean => !/^(false|no|n|0|nein|non|☐)$/i.test(text);

export const isBlank = (value: unknown): boolean =>
  value == null || (typeof value === 'object' ? Object.keys(value).length === 0 : String(value).trim() === '');

/** A list is an array, or text with separators. Links stay whole, since a title may hold a comma. */
function namesIn(value: unknown, separators?: RegExp): string[] {
  if (typeof value === 'string' && /^\s*\[.*\]\s*$/.test(value)) {
    try {
      return namesIn(JSON.parse(value));
    } catch {
      return namesIn(value.trim().slice(1, -1).replaceAll("'", ''), separators);
    }
  }
  const parts = typeof value === 'string' && separators ? value.split(separators) : listOf(value);
  return parts
    .flatMap((part) => textIn(part) ?? [])
    .filter((name) => Array.isArray(value) || !isNothing(name))
    .map(oneLine);
}

function criteriaIn(value: unknown): Criterion[] {
  const lines = typeof value === 'string' ? value.split(/[\r\n]/.test(value.trim()) ? /[\r\n]+/ : /; /) : listOf(value);
  return lines.flatMap((line) => {
    const written = oneLine((isData(line) ? textIn(line.text ?? line.description) : undefined) ?? textIn(line) ?? '');
    const [marks = '', box] = /^(?:(?:[-*+•]|\d+[.)])(?:\s+|$))?(?:\[([ xX])\]\s*)?/.exec(written) ?? [];
    const done = box?.toLowerCase() === 'x' || (isData(line) && (line.done ?? line.checked) === true);
    return written.length > marks.length ? { text: written.slice(marks.length), done } : [];
  });
}

/** Says whether the value was such a list. */
function addToList(item: Item, name: Name, value: unknown): boolean {
  if (name === 'criteria') {
    const criteria = criteriaIn(value);
    item.criteria = item.criteria.concat(criteria);
    return criteria.length > 0;
  }
  if (!listOf(value).every((part) => isBlank(part) || textIn(part))) return false;
  if (name === 'assignees' || name === 'labels') item[name] = item[name].concat(namesIn(value, /[,;\n]|\s(?=[@#])/));
  if (name === 'dependsOn' || name === 'blocks') item[name] = item[name].concat(namesIn(value));
  return true;
}

function setSingle(item: Item, name: Name, value: unknown, text: string): void {
  if (name === 'description') item.description = typeof value === 'string' ? value : text;
  else if (name === 'archived') item.archived = isYes(text);
  else if (name === 'stageKind') item.stageKind = STAGE_KINDS.find((kind) => kind === text) ?? kindOf(text)?.meaning;
  else if (name === 'done') item.stage = isYes(text) ? 'done' : 'todo';
  else if (name === 'title' || name === 'id' || name === 'stage' || !isNothing(text))
    Object.assign(item, { [name]: oneLine(text) });
}

/** Maps a record's keys or a row's columns to fields. A name may come twice, as Jira's columns do. */
export function itemFrom(where: string, entries: Iterable<readonly [string, unknown]>): Item {
  const item: Item = {
    where,
    aliases: [],
    title: '',
    assignees: [],
    labels: [],
    dependsOn: [],
    blocks: [],
    criteria: [],
    extra: {},
  };
  const values = [...entries]
    .filter(([, value]) => !isBlank(value))
    .map(([key, value]) => ({ key, value, meaning: meaningOf(key), isUsed: false }));
  const taken = new Set<Name>(values.some(({ meaning }) => meaning?.name === 'stage') ? ['done'] : []);
  // Of equal names for one value the last wins: Jira lists every sprint that an issue has been in, oldest first.
  const isList = ({ meaning }: (typeof values)[number]): boolean =>
    meaning !== undefined && LISTS.includes(meaning.name);
  const singles = values
    .filter((entry) => !isList(entry))
    .reverse()
    .sort((a, b) => (a.meaning?.place ?? 0) - (b.meaning?.place ?? 0));
  for (const entry of singles) {
    const { meaning, value } = entry;
    const text = textIn(Array.isArray(value) && value.length === 1 ? value[0] : value);
    if (!meaning || text === undefined) continue;
    if (meaning.name === 'id') item.aliases.push(text);
    entry.isUsed = taken.size < taken.add(meaning.name).size;
    if (entry.isUsed) setSingle(item, meaning.name, value, text);
  }
  for (const entry of values.filter(isList)) entry.isUsed = addToList(item, entry.meaning?.name as Name, entry.value);

  const left = new Map<string, unknown[]>();
  for (const { key, value, isUsed } of values) if (!isUsed) addTo(left, key, value);
  item.extra = Object.fromEntries([...left].map(([key, all]) => [key, all.length > 1 ? all : all[0]]));
  return item;
}

/** A value with no field, by its folded name. */
export const extraNamed = ({ extra }: Item, name: string): unknown =>
  Object.entries(extra).find(([key]) => fold(key) === name)?.[1];
