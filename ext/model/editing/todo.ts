import { parseId } from '../ids';
import type { Splice } from '../lines';
import { shorten } from '../plan/wording';
import { mentionsIn } from './mentions';

export interface Todo {
  title: string;
  /** From `TODO(ana)`. */
  assignee: string | undefined;
  /** Words at its start that may be the id of its task. */
  ids: string[];
  /** Puts a task's id into the comment. The offsets are in its line. */
  withId(id: string): Splice;
}

const COMMENT =
  /(?:\/\/|\/\*|<!--|--|[#;%]|"""|\(\*|\{-|^\s*(?:[*']|rem\b))[\s*!/]{0,40}@?(todo|fixme)\b(?:\(([^)]{0,80})\))?(:?)(.*)/di;

export function todoIn(line: string): Todo | undefined {
  const match = COMMENT.exec(line.slice(0, 2000));
  const [, word = '', inBrackets, colon, rest = ''] = match ?? [];
  // `# Todo list` is a heading, and `@todo` is a documentation tag.
  if (!match || (word !== word.toUpperCase() && !colon && !match[0].includes(`@${word}`))) return undefined;
  const text = rest
    .replace(/\*\/.*|-->.*|""".*|\*\)\s*$|-\}\s*$/, '')
    .replace(/^[\s:-]+/, '')
    .trim();
  const names = (inBrackets ?? '').split(/[\s,]+/).filter(Boolean);
  const end = match.indices?.[inBrackets === undefined ? 1 : 2]?.[1] as number;
  return {
    title: shorten(text.charAt(0).toUpperCase() + text.slice(1), 200),
    assignee: names.find((name) => /^@?[a-z][\w.-]*$/i.test(name) && !parseId(name)),
    ids: mentionsIn(`${inBrackets ?? ''} ${text.split(' ')[0]}`, false).map(({ id }) => id),
    withId: (id) => ({
      start: end,
      end,
      text: inBrackets === undefined ? `(${id})` : names.length > 0 ? `, ${id}` : id,
    }),
  };
}

/** A Markdown link to a line. `way` leads to the file from the task's folder, and `name` is what a person calls it. */
export function linkToLine(name: string, way: string, line: number): string {
  const target = encodeURI(way).replace(/[()#?]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  return `[${name.replace(/[\\`*_[\]<]/g, '\\$&')}:${line}](${target}#L${line})`;
}
