import { idKey } from '../ids';
import { applySplices, lineStart, nextLineStart, splitLines } from '../lines';
import type { MarkdownRecord } from '../record';
import { labelName, personName } from '../task';
import { fieldEntries, LIST_FIELDS } from '../task-read';
import { isEditStamp, priorityOf, usualStageId } from '../vocabulary';
import { fold } from '../words';
import { type Entry, textOf, textsOf } from '../yaml/nodes';
import { parseYaml } from '../yaml/parse';
import { editList } from '../yaml/splice';
import { mergeValue, type Segment } from './segments';
import { mergeText } from './text';

/** One key's lines. */
interface Block {
  /** The comments and blank lines above. */
  above: string;
  text: string;
  entry: Entry | undefined;
}

const ABSENT: Block = { above: '', text: '', entry: undefined };
/** The lines after the last key. No key can have this name. */
const END = '\n';

/** By field where the key is one, so that `status` on one side meets `stage` on the other. */
function blocksOf(text: string, record: MarkdownRecord): Map<string, Block> {
  const fields = new Map(Object.entries(fieldEntries(text, record)).map(([field, entry]) => [entry.keyStart, field]));
  const blocks = new Map<string, Block>();
  let from = nextLineStart(text, text.indexOf('---'));
  for (const entry of record.frontmatter?.root.entries ?? []) {
    const [start, end] = [lineStart(text, entry.keyStart), nextLineStart(text, entry.value.end)];
    let name = fields.get(entry.keyStart) ?? entry.key;
    while (blocks.has(name)) name += "'";
    blocks.set(name, { above: text.slice(from, start), text: text.slice(start, end), entry });
    from = end;
  }
  return blocks.set(END, { ...ABSENT, above: text.slice(from, record.frontmatterEnd) });
}

const commentsIn = (text: string): string[] => text.match(/(?<=\s)# .*/g) ?? [];

const itemKey = (field: string, item: string): string =>
  field === 'dependsOn' ? idKey(item) : fold(labelName(personName(item)));

function meaningOf(field: string, { entry, text }: Block): string {
  const value = textOf(entry?.value);
  if (value === undefined) return text.slice(text.indexOf(':') + 1).trim();
  if (field === 'stage') return usualStageId(value) ?? fold(value);
  return field === 'priority'
    ? (priorityOf(value) ?? value)
    : field === 'title'
      ? text.slice(text.indexOf(':') + 1).trim()
      : value;
}

/** Ours, with what they added and without what they removed. */
function mergeList(field: string, base: Block, ours: Block, theirs: Block): string | undefined {
  const [before, mine, others] = [base, ours, theirs].map(
    ({ entry }) => new Set(textsOf(entry?.value).map((item) => itemKey(field, item))),
  ) as [Set<string>, Set<string>, Set<string>];
  const isAddedByThem = (item: string): boolean => !before.has(itemKey(field, item)) && !mine.has(itemKey(field, item));
  const isRemovedByThem = (item: string): boolean =>
    before.has(itemKey(field, item)) && !others.has(itemKey(field, item));
  const text = ours.text || `${theirs.entry?.key}: []\n`;
  const [entry] = parseYaml(text).root.entries;
  const edit = {
    map: (item: string) => (isRemovedByThem(item) ? undefined : item),
    add: textsOf(theirs.entry?.value).filter(isAddedByThem),
    bare: field === 'dependsOn',
  };
  return entry && applySplices(text, editList(text, entry, edit));
}

function mergeBlock(field: string, base: Block, ours: Block, theirs: Block): string | undefined {
  const bytes = mergeValue(base.text, ours.text, theirs.text);
  if (bytes !== undefined) return bytes;

  const isPlainList = ({ entry }: Block): boolean =>
    !entry || (entry.value.kind === 'list' && entry.value.items.every((item) => item.kind === 'scalar'));
  let merged: string | undefined;
  if ((LIST_FIELDS as readonly string[]).includes(field) || [base, ours, theirs].every(isPlainList))
    merged = mergeList(field, base, ours, theirs);
  // Other tools stamp every edit, which alone would make any two conflict.
  else if (isEditStamp(field)) merged = meaningOf(field, ours) > meaningOf(field, theirs) ? ours.text : theirs.text;
  else {
    const meaning = mergeValue(meaningOf(field, base), meaningOf(field, ours), meaningOf(field, theirs));
    // A nested value of the user's own merges line by line, as it would without us.
    if (meaning === undefined) merged = mergeText(base.text, ours.text, theirs.text);
    else merged = meaning === meaningOf(field, ours) ? ours.text : theirs.text;
  }
  const newComments = commentsIn(ours.text + theirs.text).filter((comment) => !base.text.includes(comment));
  return newComments.every((comment) => merged?.includes(comment)) ? merged : undefined;
}

function mergeAbove(base: string, ours: string, theirs: string): string {
  const known = new Set(splitLines(base + ours));
  return (
    mergeValue(base, ours, theirs) ??
    ours +
      splitLines(theirs)
        .filter((line) => !known.has(line))
        .join('')
  );
}

export type Versions<T> = [base: T, ours: T, theirs: T];

/** Key by key, each side's lines kept byte for byte. Texts have LF line ends. */
export function mergeFrontmatter(texts: Versions<string>, records: Versions<MarkdownRecord>): Segment[] {
  const [base, ours, theirs] = texts.map((text, index) => blocksOf(text, records[index] as MarkdownRecord)) as Versions<
    Map<string, Block>
  >;
  const order = [...ours.keys()];
  let previous = -1;
  for (const field of theirs.keys()) {
    if (!ours.has(field)) order.splice(previous + 1, 0, field);
    previous = order.indexOf(field);
  }
  const versionsOf = (field: string): Versions<Block> =>
    [base, ours, theirs].map((blocks) => blocks.get(field) ?? ABSENT) as Versions<Block>;

  // A rank only means something in its stage, so it goes with the side that moved the task.
  const [baseStage, ourStage, theirStage] = versionsOf('stage').map((block) => meaningOf('stage', block));
  const mover =
    ourStage === theirStage ? undefined : ourStage === baseStage ? theirs : theirStage === baseStage ? ours : 'both';

  return order.flatMap((field): Segment[] => {
    const [old, mine, others] = versionsOf(field);
    const isInBoth = mine.entry && others.entry;
    const above = mergeAbove(old.above, mine.above, others.above);
    let text = mergeBlock(field, old, mine, others);
    if (field === 'rank')
      text =
        mover === 'both'
          ? mergeValue(undefined, mine.text, others.text)
          : ((mover?.get(field) ?? (mover && ABSENT))?.text ?? text ?? mine.text);
    const conflict = { field: field === 'rank' ? 'stage' : field, ours: mine.text, theirs: others.text };
    return [isInBoth || text !== '' || field === END || above.trim() ? above : '', text ?? conflict];
  });
}
