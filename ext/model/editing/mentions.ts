import { ReadError } from '../errors';
import { readRecord } from '../record';
import { fieldEntries } from '../task-read';
import { type Range, textsOf } from '../yaml/nodes';

const LINK_FIELDS = ['id', 'dependsOn', 'parent'] as const;

/** Words that may be a task's id. Only a board can say whether they are. */
export interface Mention extends Range {
  id: string;
  field?: (typeof LINK_FIELDS)[number];
}

/** The ids in a task's fields, where a bare `7` counts too. */
export function linksIn(text: string): Mention[] {
  try {
    const entries = fieldEntries(text, readRecord(text));
    return LINK_FIELDS.flatMap((field) => {
      const value = entries[field]?.value;
      return (value?.kind === 'list' ? value.items : value ? [value] : []).flatMap((node) => {
        const source = text.slice(node.start, node.end);
        let from = 0;
        return textsOf(node).flatMap((id) => {
          const at = source.indexOf(id, from);
          if (at < 0) return [];
          from = at + id.length;
          return { id, field, start: node.start + at, end: node.start + from };
        });
      });
    });
  } catch (error) {
    if (error instanceof ReadError) return [];
    throw error;
  }
}

/** A web address is skipped, and a branch name such as `TASK-8-login` is one word that names no task. */
const WORD = /:\/\/[^\s)>\]]+|(?<![\w-])([a-z]\w{0,30}-[\w-]{0,40}[a-z\d](?:\.\d{1,9}){0,9})(?!\w|-\w)/gi;

function wordsIn(text: string, offset = 0): Mention[] {
  return [...text.matchAll(WORD)].flatMap(({ 1: id, index }) =>
    id && /\d/.test(id) ? { id, start: offset + index, end: offset + index + id.length } : [],
  );
}

export const isWholeMention = (word: string): boolean => wordsIn(word)[0]?.id === word;

/** In the order of the text. */
export function mentionsIn(text: string, isTask: boolean): Mention[] {
  const links = isTask ? linksIn(text) : [];
  const linkEnds = new Set(links.map(({ end }) => end));
  return [...links, ...wordsIn(text).filter(({ end }) => !linkEnds.has(end))].sort((a, b) => a.start - b.start);
}

const NEARBY = 1000;

export function mentionAt(text: string, offset: number, isTask: boolean): Mention | undefined {
  const from = Math.max(0, offset - NEARBY);
  return [...(isTask ? linksIn(text) : []), ...wordsIn(text.slice(from, offset + NEARBY), from)].find(
    ({ start, end }) => start <= offset && offset <= end,
  );
}
