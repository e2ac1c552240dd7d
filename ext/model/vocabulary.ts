import { fold } from './words';

/** Every synonym that the reader knows is in this file, folded. Of two keys in one file, the earlier here wins. */
const KEYS = {
  id: 'id taskid',
  title: 'title name',
  stage: 'stage status state column',
  rank: 'rank order ordinal position sortorder',
  priority: 'priority prio',
  points: 'points storypoints estimate',
  assignees: 'assignees assignee assignedto assigned owners owner',
  labels: 'labels label tags tag',
  dependsOn: 'dependson dependencies depends deps blockedby after',
  sprint: 'sprint iteration',
  created: 'created createdat createddate datecreated',
  due: 'due duedate dueat dueon deadline',
  parent: 'parent parentid parenttask parenttaskid',
  plan: 'plan planid',
  workspace: 'workspace',
} as const;

export type Field = keyof typeof KEYS;
export const FIELDS = Object.keys(KEYS) as Field[];

export const PRIORITIES = ['critical', 'high', 'medium', 'low'] as const;
export type Priority = (typeof PRIORITIES)[number];

const PRIORITY_WORDS: Record<Priority, string> = {
  critical: 'critical urgent highest blocker p0 0',
  high: 'high major important p1 1',
  medium: 'medium med normal moderate p2 2',
  low: 'low lowest minor trivial p3 p4 3 4',
};

/** Spellings of one stage, by its id. */
const STAGE_WORDS = {
  todo: 'todo open new pending notstarted',
  'in-progress': 'inprogress doing wip active started ongoing',
  review: 'review inreview codereview needsreview underreview',
  done: 'done complete completed finished closed',
  draft: 'draft drafts',
  cancelled: 'cancelled canceled',
};

export const STAGE_KINDS = ['backlog', 'active', 'review', 'done', 'cancelled'] as const;
export type StageKind = (typeof STAGE_KINDS)[number];

/** Stage names by kind, in the order in which their columns come when no settings list them. */
const KIND_WORDS: Record<StageKind, string> = {
  backlog:
    'inbox idea ideas draft proposed triage icebox someday later deferred backlog planning planned todo ready next ' +
    'upnext selectedfordevelopment 할일 未着手 待办 offen àfaire pendiente',
  active:
    'in-progress implementation implementing development indevelopment blocked onhold waiting paused 진행중 進行中 进行中',
  review: 'review readyforreview test testing intesting qa verify verification approval approved merge 검토 리뷰',
  done: 'done resolved fixed merged shipped released deployed archived 완료 完了 完成 已完成 erledigt fertig terminé hecho',
  cancelled:
    'cancelled wontdo wontfix notplanned rejected scrapped dropped abandoned duplicate obsolete superseded 취소',
};

interface Meaning<T> {
  meaning: T;
  /** The word's position in its row. */
  place: number;
}

function invert<T extends string>(table: Record<T, string>): Map<string, Meaning<T>> {
  const meanings = new Map<string, Meaning<T>>();
  for (const meaning in table) {
    for (const [place, word] of table[meaning].split(' ').entries()) meanings.set(word, { meaning, place });
  }
  return meanings;
}

const keys = invert(KEYS);
const priorities = invert(PRIORITY_WORDS);
const stages = invert(STAGE_WORDS);
const kinds = invert(KIND_WORDS);

/** Boards decorate names, as in `✅ Done` or `2. Doing`. */
const bare = (name: string): string => fold(name).replace(/^(?:[\d.:)!\u2190-\u2bff\ud800-\udfff]|\ufe0f)+(?=.)/, '');

export const fieldOf = (key: string): Meaning<Field> | undefined => keys.get(fold(key));

export const priorityOf = (word: string): Priority | undefined =>
  (priorities.get(fold(word)) ?? priorities.get(bare(word)))?.meaning;

/** The id that all spellings of a usual stage share. */
export const usualStageId = (name: string): string | undefined => stages.get(bare(name))?.meaning;

export const kindOf = (name: string): Meaning<StageKind> | undefined => kinds.get(usualStageId(name) ?? bare(name));

/** A key that another tool sets to the time of each edit. */
export const isEditStamp = (key: string): boolean =>
  /^(updated|modified|lastmodified|datemodified)(at|date|on)?$/.test(fold(key));
