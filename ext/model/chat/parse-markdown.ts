import type { Root } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { LIMITS } from '../limits';

const MOST_LINES = 5000;
const MOST_MARKS = 10_000;
/** For each mark, the parser may go through its whole paragraph again. */
const MOST_REREAD = 50_000_000;
const MARK = /[*_~[\]|`<>\\&@]|[-+.)](?<=[-+]|\d.)(?=[ \t])/g;
const TOO_DEEP = /^(?:[ \t]{0,4}(?:>|[-*+][ \t]|\d+[.)][ \t]|\[\^[^\]]{1,99}\]:)){40}/m;

const countOf = (text: string, marks: RegExp): number => text.length - text.replace(marks, '').length;

/** The parser takes quadratic time on runs of marks, lines or levels that no real text has. */
function isTooCostly(text: string): boolean {
  if (text.length > LIMITS.renderedCharacters || TOO_DEEP.test(text)) return true;
  if (countOf(text, /\r(?!\n)|\n/g) > MOST_LINES || countOf(text, MARK) > MOST_MARKS) return true;
  const paragraphs = text.split(/\n[ \t\r]*\n|\n[-*+] (?=\S)/);
  return paragraphs.reduce((sum, part) => sum + part.length * countOf(part, /[*_~\]]/g), 0) > MOST_REREAD;
}

/** Gives nothing for text that has to be shown plain. */
export const parseMarkdown = (text: string): Root | undefined =>
  isTooCostly(text) ? undefined : fromMarkdown(text, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
