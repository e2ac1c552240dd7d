import type { ToolCall, ToolMessage } from '../agents/conversation';
import { addTo } from '../collections';
import type { Proposal } from '../planning/proposal';
import type { Piece, Source } from './pieces';

export const MODES = ['vibe', 'agile'] as const;
export type Mode = (typeof MODES)[number];

export interface ThreadSettings {
  title: string;
  mode: Mode;
  /** Empty for the mode's own prompt, and for the usual backend and model. */
  agent: string;
  backend: string;
  model: string;
  coach: boolean;
  pinned: Source[];
  /** Ids of chips that stay out. */
  removed: string[];
}

export const NEW_THREAD: ThreadSettings = {
  title: '',
  mode: 'vibe',
  agent: '',
  backend: '',
  model: '',
  coach: false,
  pinned: [],
  removed: [],
};

export type Said =
  /** `content` is what was typed, `pieces` went with it and `removed` did not. The coach writes an automatic one. */
  | { role: 'user'; content: string; pieces?: Piece[]; removed?: string[]; isAutomatic?: true }
  | {
      role: 'assistant';
      content: string;
      calls?: ToolCall[];
      by?: string;
      isPartial?: true;
      isRecalled?: true;
      proposal?: Proposal;
    }
  | ToolMessage
  /** It stands in for the entries before `keepsFrom`, or for all before itself. */
  | { role: 'summary'; content: string; keepsFrom?: number }
  /** For the user alone. */
  | { role: 'note'; content: string; isError?: true };

/** Entries form a tree, so that a revert or an edit loses nothing. The first has the parent 0. */
export type Entry = Said & { id: number; parent: number };

/** One line of a thread's file. An entry with a known id replaces that one. */
export type ThreadLine =
  { settings: Partial<ThreadSettings> } | { entry: Entry } | { id: number; more: string } | { head: number };

/** Another way that the conversation went, by its last entry. */
export interface Versions {
  ends: number[];
  shown: number;
}

export const newThreadId = (): string =>
  `${new Date().toISOString().slice(0, 10)}-${Math.random().toString(36).slice(2, 8)}`;

export class Thread {
  settings = NEW_THREAD;
  readonly entries = new Map<number, Entry>();
  /** The entry that the next one follows. */
  head = 0;
  lastId = 0;

  /** A line that a crash cut short, or that is not ours, is passed over. */
  static read(text: string): Thread {
    const thread = new Thread();
    for (const line of text.split('\n')) {
      try {
        if (line) thread.apply(JSON.parse(line.trim()));
      } catch {}
    }
    return thread;
  }

  apply(line: ThreadLine): void {
    if ('settings' in line) this.settings = { ...this.settings, ...line.settings };
    else if ('head' in line) this.head = this.entries.has(line.head) ? line.head : this.head;
    else if ('more' in line) {
      const entry = this.entries.get(line.id);
      if (entry) this.entries.set(line.id, { ...entry, content: entry.content + line.more });
    } else if (typeof line.entry.content === 'string' && line.entry.parent < line.entry.id) {
      const { entry } = line;
      const isOrphan = entry.parent > 0 && !this.entries.has(entry.parent);
      const known = this.entries.get(entry.id);
      const parent = known?.parent ?? (this.lastId < entry.id ? this.lastId : 0);
      if (!known) [this.lastId, this.head] = [Math.max(this.lastId, entry.id), entry.id];
      this.entries.set(entry.id, isOrphan ? { ...entry, parent } : entry);
    }
  }

  /** The conversation that leads to an entry. */
  path(end = this.head): Entry[] {
    const path: Entry[] = [];
    for (let entry = this.entries.get(end); entry; entry = this.entries.get(entry.parent)) path.push(entry);
    return path.reverse();
  }

  /** For entries that have siblings, their versions. `later` is where the conversation had got to before a revert. */
  forks(): { versions: Record<number, Versions>; later?: number } {
    const children = new Map<number, number[]>();
    const ends = new Map<number, number>();
    for (const { id, parent } of this.entries.values()) addTo(children, parent, id);
    for (const { id, parent } of [...this.entries.values()].reverse()) {
      ends.set(id, ends.get(id) ?? id);
      ends.set(parent, Math.max(ends.get(parent) ?? 0, ends.get(id) as number));
    }
    const versions: Record<number, Versions> = {};
    for (const { id, parent } of this.path()) {
      const siblings = children.get(parent) ?? [];
      if (siblings.length > 1)
        versions[id] = { ends: siblings.map((other) => ends.get(other) as number), shown: siblings.indexOf(id) };
    }
    return { versions, later: children.has(this.head) ? ends.get(this.head) : undefined };
  }
}
