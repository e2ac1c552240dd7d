import * as z from 'zod/mini';
import { today } from '../../model/dates';
import { BoardError } from '../../model/errors';
import { kindOf, type Memory, matchMemories, memoryOf, unknownKind } from '../../model/memory';
import { MEMORY_KINDS, type MemoryKind } from '../../model/memory-kinds';
import { newRecord } from '../../model/record-write';
import { didYouMean, fold, searchable, slug } from '../../model/words';
import { nameFor } from '../../store/location';
import { readMemories } from '../../store/memories';
import { recordFrom } from '../../store/records';
import { change, defineCommand, described, optional } from '../command';

const MOST_CHARACTERS = 8000;

function checkedKind(written: string): MemoryKind {
  const kind = kindOf(written);
  if (!kind) throw new BoardError('invalid', unknownKind(written));
  return kind;
}

export const memories = defineCommand({
  summary: "List the project's memories, or search them by keyword, best match first",
  effect: 'read',
  input: {
    text: optional(z.string(), 'Words to look for'),
    kind: optional(z.string(), `Only this kind: ${MEMORY_KINDS.join(', ')}`),
  },
  cli: { positional: ['text'], examples: ['memory list --kind decision', 'memory search "database migrations"'] },
  async run({ text, kind }, { store }): Promise<Memory[]> {
    const wanted = kind === undefined ? undefined : checkedKind(kind);
    const all = readMemories(store.location).filter((memory) => !wanted || memory.kind === wanted);
    if (!text?.trim()) return all;
    const part = searchable(text.trim());
    const byKeyword = matchMemories(all, text).map(({ memory }) => memory);
    return [...new Set([...byKeyword, ...all.filter((memory) => searchable(memory.text).includes(part))])];
  },
});

export const remember = defineCommand({
  summary: 'Keep a lasting fact about the project, for later chats, runs and teammates',
  effect: 'write',
  input: {
    text: described(z.string(), 'The fact, in a sentence or two that stand alone'),
    kind: optional(z.string(), `${MEMORY_KINDS.join(', ')} (default: knowledge)`),
    tag: optional(z.array(z.string()), 'A further keyword to find it by'),
  },
  cli: { positional: ['text'], examples: ['memory add "Money is stored in cents" --kind decision --tag price'] },
  async run({ text: typed, kind: written = 'knowledge', tag: tags }, context): Promise<Memory> {
    const [text, kind] = [typed.trim(), checkedKind(written)];
    if (!text) throw new BoardError('invalid', 'Say what to remember.');
    if (text.length > MOST_CHARACTERS)
      throw new BoardError(
        'invalid',
        `A memory holds up to ${MOST_CHARACTERS} characters. Put more in a file, and attach that.`,
      );
    const { result } = await change(context, 'remember', (transaction) => {
      const same = readMemories(context.store.location).find((memory) => memory.text === text && memory.kind === kind);
      if (same) return same;
      // The text's hash keeps two branches from giving one name to different memories.
      const name = `${slug(text, 40) || 'memory'}-${nameFor(kind + text).slice(-4)}`;
      let path = `memory/${name}.md`;
      for (let copy = 2; transaction.exists(path); copy++) path = `memory/${name}-${copy}.md`;
      const record = newRecord({ kind, tags, created: today() }, text);
      transaction.create(path, record, (same) => same);
      return memoryOf(recordFrom(path, { text: record }));
    });
    return result;
  },
});

export const forget = defineCommand({
  summary: 'Delete a memory',
  effect: 'write',
  input: { id: described(z.string(), "The memory's id or path") },
  cli: { positional: ['id'], examples: ['memory forget money-is-stored-in-cents-k3x9'] },
  async run({ id }, context): Promise<Memory> {
    const { result } = await change(context, 'forget', (transaction) => {
      const all = readMemories(context.store.location);
      const name = id.replace(/^.*[\\/]|\.md$/gi, '');
      const memory = all.find((other) => other.id === name) ?? all.find((other) => fold(other.id) === fold(name));
      if (!memory)
        throw new BoardError(
          'not-found',
          `There is no memory "${id}".${didYouMean(
            name,
            all.map((other) => other.id),
          )}`,
        );
      transaction.write(memory.path, undefined);
      return memory;
    });
    return result;
  },
});
