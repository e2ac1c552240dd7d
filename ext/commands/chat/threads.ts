import * as z from 'zod/mini';
import { type Entry, type Mode, Thread, type ThreadSettings, type Versions } from '../../model/chat/thread';
import { BoardError } from '../../model/errors';
import { oneLine } from '../../model/lines';
import { searchable } from '../../model/words';
import { ThreadFile } from '../../store/threads';
import { defineCommand, described, optional } from '../command';
import { sourceSchema, THREAD_FIELDS } from './input';

export interface ThreadSummary {
  id: string;
  title: string;
  mode: Mode;
  agent: string;
  messages: number;
  updated: string;
  /** Words around what a search found. */
  excerpt?: string;
}

export interface ThreadView {
  id: string;
  settings: ThreadSettings;
  entries: Entry[];
  /** How many entries come before these. */
  earlier: number;
  versions: Record<number, Versions>;
  /** Where the conversation had got to before a revert. */
  later?: number;
  isAnswering: boolean;
}

export const threadRef = (): z.ZodMiniString<string> => described(z.string(), 'The thread\'s id, or "last"');

const isSpoken = ({ role }: Entry): boolean => role === 'user' || role === 'assistant';

function excerptOf(thread: Thread, words: string[]): string | undefined {
  const texts = [thread.settings.title, ...[...thread.entries.values()].filter(isSpoken).map(({ content }) => content)];
  const plain = texts.map(searchable);
  if (!words.every((word) => plain.some((text) => text.includes(word)))) return undefined;
  const index = plain.findLastIndex((text) => text.includes(words[0] as string));
  const at = (plain[index] as string).indexOf(words[0] as string);
  return oneLine((texts[index] as string).slice(Math.max(0, at - 30), at + 70));
}

export const threads = defineCommand({
  summary: 'List your chat threads, newest first, or search their titles and messages',
  effect: 'read',
  input: {
    text: optional(z.string(), 'Words that must all occur'),
    limit: optional(z.int().check(z.minimum(1)), 'The most threads to give (default: 100)'),
  },
  cli: { positional: ['text'], examples: ['thread list', 'thread list "rate limit"'] },
  async run({ text = '', limit = 100 }, { store: { location } }): Promise<ThreadSummary[]> {
    const words = searchable(text).split(/\s+/).filter(Boolean);
    const found: ThreadSummary[] = [];
    for (const { id } of ThreadFile.all(location)) {
      if (found.length === limit) break;
      // One at a time, so that only one thread is in memory.
      const file = new ThreadFile(location, id);
      const thread = file.isTooLarge ? new Thread() : file.thread;
      const excerpt = words.length > 0 ? excerptOf(thread, words) : undefined;
      if (words.length > 0 && excerpt === undefined) continue;
      const { title, mode, agent } = thread.settings;
      const updated = new Date(file.stats?.mtimeMs ?? 0).toISOString();
      found.push({
        id,
        title: title || id,
        mode,
        agent,
        messages: thread.path().filter(isSpoken).length,
        updated,
        excerpt,
      });
    }
    return found;
  },
});

export const getThread = defineCommand({
  summary: 'Show a chat thread',
  effect: 'read',
  input: { id: threadRef(), limit: optional(z.int().check(z.minimum(1)), 'Only the last so many entries') },
  cli: { positional: ['id'], examples: ['thread show last'] },
  async run({ id, limit }, { store }): Promise<ThreadView> {
    const file = ThreadFile.require(store.location, id);
    // Before the file is read, so that an answer that ends meanwhile is not taken for one that was cut off.
    const { isAnswering, thread } = file;
    const path = thread.path();
    const entries = path.slice(-(limit ?? path.length));
    return {
      id: file.id,
      settings: thread.settings,
      entries,
      earlier: path.length - entries.length,
      ...thread.forks(),
      isAnswering,
    };
  },
});

export const editThread = defineCommand({
  summary: 'Rename a chat thread, or change its settings',
  effect: 'write',
  input: {
    id: threadRef(),
    title: optional(z.string(), 'The new title'),
    ...THREAD_FIELDS,
    pin: optional(z.array(sourceSchema), 'What is sent with every message'),
  },
  cli: { positional: ['id', 'title'], examples: ['thread rename last "Login ideas"'] },
  async run({ id, title, remove: removed, pin: pinned, ...others }, { store }): Promise<ThreadSettings> {
    const file = ThreadFile.require(store.location, id);
    if (title?.trim() === '') throw new BoardError('invalid', 'A title cannot be empty.');
    const given = Object.entries({ ...others, removed, pinned, title: title && oneLine(title) });
    file.write({ settings: Object.fromEntries(given.filter(([, value]) => value !== undefined)) });
    return file.thread.settings;
  },
});

export const revertThread = defineCommand({
  summary:
    'Go back to an earlier message of a thread, or forward again. No message is lost, and no file is changed back',
  effect: 'write',
  input: { id: threadRef(), to: described(z.int(), 'The id of the message to go on from') },
  cli: { positional: ['id'], examples: ['thread revert last --to 2'] },
  run({ id, to }, { store }): Promise<{ head: number; was: number }> {
    const file = ThreadFile.require(store.location, id);
    return file.alone(async () => {
      const { entries, head: was } = file.thread;
      if (!entries.has(to)) throw new BoardError('not-found', `This thread has no message ${to}.`);
      let head = to;
      // A call keeps its results.
      while (entries.get(head + 1)?.role === 'tool' && entries.get(head + 1)?.parent === head) head++;
      file.write({ head });
      return { head, was };
    });
  },
});

export const deleteThread = defineCommand({
  summary: 'Delete a chat thread for good',
  effect: 'write',
  input: { id: threadRef() },
  cli: { positional: ['id'], examples: ['thread delete last'] },
  run({ id }, { store }): Promise<{ id: string }> {
    const file = ThreadFile.require(store.location, id);
    return file.alone(async () => {
      file.remove();
      return { id: file.id };
    });
  },
});
