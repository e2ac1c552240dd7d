import type { Board } from '../board';
import { BoardError } from '../errors';
import { idKey, parseId } from '../ids';
import { lineEnd, nextLineStart, type Splice, spliceBetween } from '../lines';
import type { Problem } from '../task';
import { editTask, type TaskEdit } from '../task-write';
import type { Entry, Range, YamlNode } from '../yaml/nodes';
import { quoteTypedValues, yamlOf } from './file-yaml';
import { linksIn, type Mention } from './mentions';

/** A problem with its place in the text. */
export interface Finding extends Range {
  problem: Problem;
  /** False where no more than the line is known. */
  isExact: boolean;
  link?: Mention;
}

export interface Fix {
  title: string;
  splice: Splice;
}

const LINK_CODES = ['missing-dependency', 'archived-dependency', 'missing-parent', 'cycle'];
const MOST_FINDINGS = 200;

function entriesIn(node: YamlNode | undefined): Entry[] {
  if (node?.kind === 'map') return node.entries.flatMap((entry) => [entry, ...entriesIn(entry.value)]);
  return node?.kind === 'list' && node.style !== 'alias' ? node.items.flatMap(entriesIn) : [];
}

function wordsFrom(text: string, from: number, words: string): Range | undefined {
  for (let start = text.indexOf(words, from); start >= 0; start = text.indexOf(words, start + 1)) {
    const end = start + words.length;
    if (!/\w/.test(`${text[start - 1] ?? ''}${text[end] ?? ''}`)) return { start, end };
  }
  return undefined;
}

export function locate(board: Board, path: string, text: string, problems: readonly Problem[]): Finding[] {
  if (problems.length === 0) return [];
  const [entries, links] = [entriesIn(yamlOf(path, text)?.root), linksIn(text)];
  const keyOf = (id: string): string => idKey(board.find(id)?.id ?? id);
  let [line, from] = [1, 0];
  const inOrder = problems.slice(0, MOST_FINDINGS).sort((a, b) => a.line - b.line);
  return inOrder.map((problem) => {
    for (; line < problem.line; line++) from = nextLineStart(text, from);
    const to = lineEnd(text, from);
    const words = problem.text;
    const link =
      words && LINK_CODES.includes(problem.code)
        ? links.find(({ id, start, field }) => field !== 'id' && start >= from && keyOf(id) === keyOf(words))
        : undefined;
    const [entry, another] = entries.filter(({ keyStart }) => keyStart >= from && keyStart <= to);
    const value = !another && entry?.value.kind === 'scalar' && entry.value.text ? entry.value : undefined;
    const exact = link ?? (words ? wordsFrom(text, from, words) : problem.code === 'duplicate-key' ? undefined : value);
    const { start, end } = exact ?? { start: from + Math.max(0, text.slice(from, to).search(/\S/)), end: to };
    return { problem, start, end, isExact: exact !== undefined, link };
  });
}

function linkFixes(board: Board, path: string, text: string, { id, field, start, end }: Mention): Fix[] {
  const number = board.find(id) ? undefined : /\d[\d.]*$/.exec(id)?.[0];
  const meant = number && parseId(number) ? board.find(number) : undefined;
  const fixes: Fix[] =
    meant && meant.path !== path
      ? [{ title: `Change to ${meant.id} (${meant.title})`, splice: { start, end, text: meant.id } }]
      : [];
  const removal: TaskEdit =
    field === 'parent'
      ? { set: { parent: null } }
      : { lists: { dependsOn: { map: (item) => (item === id ? undefined : item), add: [] } } };
  try {
    const title = field === 'parent' ? `Remove the parent ${id}` : `Remove the dependency on ${id}`;
    return [...fixes, { title, splice: spliceBetween(text, editTask(text, removal)) }];
  } catch (error) {
    if (error instanceof BoardError) return fixes;
    throw error;
  }
}

/** Each is one edit to this text. A second id for a task takes more than that, and is the host's to offer. */
export function fixesFor(board: Board, text: string, { problem, start, end, isExact, link }: Finding): Fix[] {
  if (link) return linkFixes(board, problem.path, text, link);
  const fixes = (isExact ? (problem.instead ?? []) : []).map((yaml) => ({
    title: `Change to ${yaml.trim()}`,
    splice: { start, end, text: yaml },
  }));
  if (problem.code !== 'needs-quotes') return fixes;
  const all = spliceBetween(text, quoteTypedValues(problem.path, text));
  return all.start < start || all.end > end ? [...fixes, { title: 'Mend all such values', splice: all }] : fixes;
}
