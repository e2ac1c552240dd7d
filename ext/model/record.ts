import { ReadError } from './errors';
import { LIMITS } from './limits';
import { nextLineStart } from './lines';
import { markedLines } from './markdown';
import { parseYaml, type YamlDocument } from './yaml/parse';

/** A Markdown file with optional YAML frontmatter: the one shape of every record on a board. */
export interface MarkdownRecord {
  frontmatter: YamlDocument | undefined;
  /** The start of the closing `---`. */
  frontmatterEnd: number;
  bodyStart: number;
}

const OPENING = /^\s{0,200}(---|\+\+\+)([a-z]*)[ \t]*(?:\r\n?|\n)/i;

export const hasFrontmatter = (text: string): boolean => OPENING.test(text) || /^\ufeff?<{7} .*\r?\n---/.test(text);

/** The offset of git's conflict markers. A task may quote them inside a code block. */
export function findConflict(text: string): number | undefined {
  if (!text.includes('<<<<<<<')) return undefined;
  const lines = markedLines(text, text.startsWith('\ufeff') ? 1 : 0);
  const opening = lines.find((line) => /^<{7}( |$)/.test(line.text));
  return opening && /^>{7}( |$)/m.test(text.slice(opening.end)) ? opening.start : undefined;
}

/** Where the parts are, without the cost of parsing YAML. Throws a ReadError for text that must not be rewritten. */
export function splitRecord(text: string): Omit<MarkdownRecord, 'frontmatter'> & { frontmatterStart?: number } {
  const conflict = findConflict(text);
  if (conflict !== undefined) throw new ReadError('conflict', 'A merge left conflict markers here.', conflict);

  const opening = OPENING.exec(text);
  if (!opening) return { frontmatterEnd: 0, bodyStart: text.startsWith('\ufeff') ? 1 : 0 };
  if (opening[1] !== '---' || !/^(ya?ml)?$/i.test(opening[2] as string)) {
    throw new ReadError(
      'invalid-yaml',
      `Frontmatter must be YAML between two "---" lines, not "${opening[0].trim()}".`,
    );
  }

  const start = opening[0].length;
  // `^` and `$` would also take U+2028 for a line's end, which YAML and Markdown do not.
  const closing = /(?<=[\r\n])(?:-{3,}|\.\.\.)[^\S\r\n]*(?![^\r\n])/g;
  closing.lastIndex = start;
  const end = closing.exec(text)?.index;
  if (end === undefined) throw new ReadError('invalid-yaml', 'The frontmatter has no closing "---" line.');
  if (end - start > LIMITS.frontmatterCharacters) {
    throw new ReadError('too-large', `The frontmatter is over the limit of ${LIMITS.frontmatterCharacters / 1024} KB.`);
  }
  return { frontmatterStart: start, frontmatterEnd: end, bodyStart: nextLineStart(text, end) };
}

export function readRecord(text: string): MarkdownRecord {
  const { frontmatterStart: start, frontmatterEnd, bodyStart } = splitRecord(text);
  return {
    frontmatter: start === undefined ? undefined : parseYaml(text, start, frontmatterEnd),
    frontmatterEnd,
    bodyStart,
  };
}
