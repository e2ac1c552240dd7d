import type { Preview } from '../../ext/commands/chat/preview';
import type { ThreadView } from '../../ext/commands/chat/threads';
import type { Source } from '../../ext/model/chat/pieces';
import { NEW_THREAD, newThreadId, type ThreadLine, type ThreadSettings } from '../../ext/model/chat/thread';
import { setView, view } from '../state/view';
import { LiveElement } from '../ui/element';

export type Panel = 'threads' | 'memory' | 'tools';

/** What goes with the message that is being typed. */
export interface Draft {
  text: string;
  attach: Source[];
  /** Chips that are out for this message alone. */
  removed: string[];
  /** The earlier message that this is an edit of. */
  replaces?: number;
}

interface ChatState {
  thread: ThreadView;
  draft: Draft;
  preview: Preview | undefined;
  isPreviewing: boolean;
  error: string | undefined;
  panel: Panel | undefined;
  /** Typed into the panel when it opens. */
  panelText: { search?: string; memory?: string };
}

export const EMPTY_DRAFT: Draft = { text: '', attach: [], removed: [] };

export const emptyThread = (settings: ThreadSettings = NEW_THREAD): ThreadView => ({
  id: newThreadId(),
  settings,
  entries: [],
  earlier: 0,
  versions: {},
  isAnswering: false,
});

export const chat: Readonly<ChatState> = {
  thread: emptyThread(),
  draft: { ...EMPTY_DRAFT, text: view.chat.draft ?? '' },
  preview: undefined,
  isPreviewing: false,
  error: undefined,
  panel: undefined,
  panelText: {},
};

/** What this page is waiting for, by thread. An answer goes on while another thread is shown. */
export const running = new Map<string, { stop: AbortController; progress?: string }>();

export const isBusy = (): boolean => running.has(chat.thread.id) || chat.thread.isAnswering;

/** A thread has a file from its first message on. */
export const isSaved = (): boolean => chat.thread.entries.length > 0;

const elements = new Set<ChatElement>();
let saving: number | undefined;

function save(): void {
  const kept = { thread: isSaved() ? chat.thread.id : undefined, draft: chat.draft.text };
  if (kept.thread !== view.chat.thread || kept.draft !== view.chat.draft) setView({ chat: kept });
}

/** Apart from the page's own signal, so that a streaming answer does not render the board again. */
export function setChat(update: Partial<ChatState> = {}): void {
  Object.assign(chat, update);
  for (const element of elements) element.requestUpdate();
  if (update.thread && update.thread.id !== view.chat.thread) save();
  if (!update.draft) return;
  clearTimeout(saving);
  saving = window.setTimeout(save, update.draft.text ? 400 : 0);
}

let awaitsFrame = false;

/** Only the conversation renders, and once a frame however fast the words come. */
export function streamInto(thread: ThreadView): void {
  Object.assign(chat, { thread });
  if (awaitsFrame) return;
  awaitsFrame = true;
  requestAnimationFrame(() => {
    awaitsFrame = false;
    document.querySelector<ChatElement>('ab-conversation')?.requestUpdate();
  });
}

export const setDraft = (update: Partial<Draft>): void =>
  setChat({ draft: { ...chat.draft, ...update }, error: undefined });

export class ChatElement extends LiveElement {
  override connectedCallback(): void {
    super.connectedCallback();
    elements.add(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    elements.delete(this);
  }
}

/** The shown end of a thread after its file got one more line. */
export function withLine(thread: ThreadView, line: ThreadLine): ThreadView {
  const { entries, settings } = thread;
  if ('settings' in line) return { ...thread, settings: { ...settings, ...line.settings } };
  if ('more' in line)
    return {
      ...thread,
      entries: entries.map((entry) =>
        entry.id === line.id ? { ...entry, content: entry.content + line.more } : entry,
      ),
    };
  if (!('entry' in line)) return thread;
  return { ...thread, later: undefined, entries: [...entries.filter(({ id }) => id <= line.entry.parent), line.entry] };
}
