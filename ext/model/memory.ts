import { stemmer } from 'stemmer';
import { lineNumber } from './lines';
import { MEMORY_KINDS, type MemoryKind } from './memory-kinds';
import { wordsOf } from './search';
import type { Problem } from './task';
import { compareText, didYouMean, fold, memoize } from './words';
import { entryOf, type Mapping, nodeAt, textOf, textsOf } from './yaml/nodes';

export interface Memory {
  /** The file's name without `.md`. */
  id: string;
  path: string;
  kind: MemoryKind;
  text: string;
  tags: string[];
  created: string | null;
  problems: Problem[];
}

const SYNONYMS: Record<string, MemoryKind> = {
  adr: 'decision',
  convention: 'pattern',
  gotcha: 'warning',
  caution: 'warning',
  fact: 'knowledge',
  note: 'knowledge',
};

export function kindOf(written: string): MemoryKind | undefined {
  const name = fold(written).replace(/s$/, '');
  return MEMORY_KINDS.find((kind) => kind === name) ?? (Object.hasOwn(SYNONYMS, name) ? SYNONYMS[name] : undefined);
}

export const unknownKind = (written: string): string =>
  `"${written}" is not a kind of memory. Use ${MEMORY_KINDS.join(', ')}.${didYouMean(written, MEMORY_KINDS)}`;

/** Every key is optional, so a file of plain text is a memory too. */
export function memoryOf({
  path,
  text,
  fields,
  body,
  problem,
}: {
  path: string;
  text: string;
  fields: Mapping | undefined;
  body: string;
  problem?: Problem;
}): Memory {
  const entry = entryOf(fields, 'kind') ?? entryOf(fields, 'type') ?? entryOf(fields, 'category');
  const written = textOf(entry?.value) ?? 'knowledge';
  const kind = kindOf(written);
  const problems = problem ? [problem] : [];
  if (!kind)
    problems.push({
      path,
      line: lineNumber(text, entry?.keyStart ?? 0),
      severity: 'warning',
      code: 'unknown-kind',
      message: unknownKind(written),
    });
  return {
    id: path.slice(path.lastIndexOf('/') + 1, -'.md'.length),
    path,
    kind: kind ?? 'knowledge',
    text: [textOf(nodeAt(fields, 'title')), body.replace(/\r\n?/g, '\n').trim()].filter(Boolean).join('\n'),
    tags: ['tags', 'keywords', 'labels'].flatMap((key) => textsOf(nodeAt(fields, key))),
    created: textOf(nodeAt(fields, 'created')) ?? null,
    problems,
  };
}

const stem = memoize(stemmer);

/** Words that any request or memory may hold, and that therefore connect none of them. */
const EMPTY_WORDS = new Set(
  `about add after again all also always am an and any are as at avoid be because been before best both but by can change
  code could create decided did do does doing don done each else every explain file first fix for from function get give go
  good had has have he hello help her here hi him his how if implement in instead into is it its just keep know last let
  like ll look make many may me more most much must my need never new next no not now of off ok on once one only or other
  our out over please prefer project put re run same see set she should show so some src such sure take task team tell than
  thank that the their them then there these they thing think this those to too try two under up update us use ve very want
  was way we well were what when where which while who why will with without work would write yes you your`
    .split(/\s+/)
    .map((word) => stemmer(word)),
);

function keywordsOf(text: string): Set<string> {
  const parts =
    text
      .match(/\b[A-Za-z]?[a-z]+[A-Z]\w*/g)
      ?.join(' ')
      .replace(/(?<=[a-z])(?=[A-Z])/g, ' ') ?? '';
  const words = wordsOf(`${text} ${parts}`).flatMap((word) =>
    // Chinese and Japanese have no spaces and Korean joins its particles, so pairs of characters stand in for words.
    word > '\u3040' ? Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2)) : stem(word),
  );
  return new Set(words.filter((word) => word.length > 1 && !/^\d\d$/.test(word) && !EMPTY_WORDS.has(word)));
}

const keywordCache = new WeakMap<Memory, Set<string>>();

function keywordsIn(memory: Memory): Set<string> {
  const keywords = keywordCache.get(memory) ?? keywordsOf(`${memory.text} ${memory.tags.join(' ')}`);
  keywordCache.set(memory, keywords);
  return keywords;
}

export interface Match {
  memory: Memory;
  score: number;
  /** It shares several keywords, or one that few other memories have. */
  isTelling: boolean;
}

/** The memories that share a keyword with `text`, best first. A rare word counts for more, and a long memory for less. */
export function matchMemories(memories: readonly Memory[], text: string): Match[] {
  const wanted = keywordsOf(text);
  const holders = new Map<string, number>();
  const hits = memories.flatMap((memory) => {
    const shared = [...keywordsIn(memory)].filter((word) => wanted.has(word));
    for (const word of shared) holders.set(word, (holders.get(word) ?? 0) + 1);
    return shared.length > 0 ? { memory, shared } : [];
  });
  return hits
    .map(({ memory, shared }) => {
      const counts = shared.map((word) => holders.get(word) as number);
      const rarity = counts.reduce((sum, count) => sum + Math.log(1 + memories.length / count), 0);
      const isTelling = counts.length > 1 || (counts[0] as number) <= Math.max(5, memories.length / 50);
      return { memory, isTelling, score: rarity / (1 + keywordsIn(memory).size / 50) };
    })
    .sort((a, b) => b.score - a.score || compareText(a.memory.id, b.memory.id));
}

/** As a model is told. */
export const describeMemory = ({ kind, text }: Memory): string => `From the project's memory (${kind}): ${text}`;
