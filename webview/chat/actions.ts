import type { ChatInput } from '../../ext/commands/chat/input';
import type { LiveEvent } from '../../ext/commands/events';
import { findMentions } from '../../ext/model/chat/mentions';
import type { Source } from '../../ext/model/chat/pieces';
import { type Entry, type Mode, NEW_THREAD, type ThreadSettings } from '../../ext/model/chat/thread';
import { BoardError, messageOf } from '../../ext/model/errors';
import { askHost, call } from '../host';
import { attempt, showToast } from '../state/actions';
import { focusSoon } from '../ui/element';
import {
  chat,
  type Draft,
  EMPTY_DRAFT,
  emptyThread,
  isBusy,
  isSaved,
  running,
  setChat,
  setDraft,
  streamInto,
  withLine,
} from './state';

/** How many entries are read and rendered at a time. */
export const PAGE = 20;
const POLL_MS = 400;

export const focusComposer = (): void => focusSoon('.composer textarea');

let loads = 0;

/** Reads a thread from its file. One that is being answered elsewhere is read again until that ends. */
export async function loadThread(id = chat.thread.id, limit = PAGE): Promise<void> {
  const load = ++loads;
  try {
    const thread = await call('getThread', { id, limit });
    if (load !== loads) return;
    thread.isAnswering &&= !running.has(id);
    setChat({ thread });
    if (thread.isAnswering) setTimeout(() => load === loads && loadThread(id, limit), POLL_MS);
  } catch (error) {
    if (load !== loads) return;
    if (!(error instanceof BoardError && error.code === 'not-found')) setChat({ error: messageOf(error) });
    else if (isSaved() || id !== chat.thread.id) setChat({ thread: emptyThread() });
  }
}

export const reloadThread = (): Promise<void> => loadThread(chat.thread.id, Math.max(PAGE, chat.thread.entries.length));

export async function openThread(id: string): Promise<void> {
  await loadThread(id);
  setChat({ panel: undefined });
  setDraft({ replaces: undefined });
  focusComposer();
}

/** The model and the coach carry over, and so does what is typed. */
export function newThread(mode: Mode = chat.thread.settings.mode): void {
  const { backend, model, coach } = chat.thread.settings;
  loads++;
  setChat({ thread: emptyThread({ ...NEW_THREAD, mode, backend, model, coach }), panel: undefined });
  setDraft({ replaces: undefined });
  focusComposer();
}

export function switchMode(mode: Mode): void {
  if (mode === chat.thread.settings.mode) return;
  if (isSaved() || isBusy()) newThread(mode);
  else setChat({ thread: { ...chat.thread, settings: { ...chat.thread.settings, mode } }, panel: undefined });
}

export function changeSettings(update: Partial<Omit<ThreadSettings, 'mode'>>): void {
  const { thread } = chat;
  setChat({ thread: { ...thread, settings: { ...thread.settings, ...update } }, error: undefined });
  const { pinned: pin, removed: remove, ...others } = update;
  if (isSaved()) void attempt(call('editThread', { id: thread.id, ...others, pin, remove }));
}

export function inputFor({ text, attach, removed, replaces }: Draft): ChatInput & { thread: string } {
  const { mode, agent, backend, model, coach, pinned, removed: forThread } = chat.thread.settings;
  return {
    message: text,
    thread: chat.thread.id,
    mode,
    agent,
    backend,
    model,
    coach,
    attach,
    pin: pinned,
    remove: [...forThread, ...removed],
    replaces,
  };
}

/** Runs a long command in the shown thread. Gives its failure, if it has one. */
async function work(
  start: (live: { signal: AbortSignal; onEvent(event: LiveEvent): void }) => Promise<unknown>,
): Promise<{ error?: string } | undefined> {
  const { id } = chat.thread;
  const run: { stop: AbortController; progress?: string } = { stop: new AbortController() };
  const onEvent = (event: LiveEvent): void => {
    run.progress =
      event.type === 'progress' ? event.text + (event.total ? ` ${event.done}/${event.total}` : '') : undefined;
    if (chat.thread.id !== id) return;
    if (event.type !== 'chat') setChat();
    else if ('more' in event.line) streamInto(withLine(chat.thread, event.line));
    else setChat({ thread: withLine(chat.thread, event.line) });
  };
  running.set(id, run);
  setChat({ error: undefined });
  const failure = await start({ signal: run.stop.signal, onEvent }).then(
    () => undefined,
    (error: unknown) => ({ error: run.stop.signal.aborted ? undefined : messageOf(error) }),
  );
  running.delete(id);
  if (chat.thread.id === id) await loadThread(id, Math.min(Math.max(PAGE, chat.thread.entries.length), PAGE * 4));
  setChat(failure);
  return failure;
}

export async function remember(text: string, kind?: string): Promise<boolean> {
  const memory = await attempt(call('remember', { text, kind }));
  if (memory)
    showToast({ text: 'Remembered', action: { label: 'Undo', run: () => attempt(call('forget', { id: memory.id })) } });
  return memory !== undefined;
}

export async function forget(id: string): Promise<void> {
  if (await attempt(call('forget', { id })))
    showToast({ text: 'Forgotten', action: { label: 'Undo', run: () => attempt(call('undo', {})) } });
}

export async function send(): Promise<void> {
  const { draft } = chat;
  const [, command, words = ''] = /^\s*\/(remember|forget)(?:\s+(.*))?$/s.exec(draft.text) ?? [];
  if (command) {
    if (command === 'forget' || !words.trim()) setChat({ panel: 'memory', panelText: { search: words.trim() } });
    else if (!(await remember(words))) return;
    return setDraft({ text: '' });
  }
  if (!draft.text.trim() || isBusy()) return;
  const input = inputFor(draft);
  setChat({ draft: EMPTY_DRAFT });
  document.querySelector('.conversation')?.scrollTo(0, 0);
  const failure = await work((live) => call('chat', input, live));
  // What was not sent is not lost.
  if (failure && !chat.draft.text) setChat({ draft });
}

type Question = Entry & { role: 'user' };

/** What the text itself does not attach, so that taking a mention out of it takes the file out too. */
function attachedTo({ pieces = [], content }: Question): Source[] {
  const mentioned = findMentions(content).map(({ name }) => name.toLowerCase());
  const isMentioned = ({ kind, name }: Source): boolean =>
    kind !== 'selection' && mentioned.some((typed) => `/${name.toLowerCase()}`.endsWith(`/${typed}`));
  return pieces.flatMap(({ kind, source }) => (source && kind !== 'snippet' && !isMentioned(source) ? source : []));
}

const draftOf = (question: Question): Draft => ({
  text: question.content,
  attach: attachedTo(question),
  removed: question.removed ?? [],
  replaces: question.id,
});

export function edit(question: Question): void {
  setDraft(draftOf(question));
  focusComposer();
}

/** Asks again what led to an entry. The earlier answer stays as another version. */
export async function retry({ id }: Entry, generateAnyway = false): Promise<void> {
  const find = (): Question | undefined =>
    chat.thread.entries.findLast(
      (entry): entry is Question => entry.role === 'user' && !entry.isAutomatic && entry.id <= id,
    );
  if (!find()) await loadThread(chat.thread.id, chat.thread.entries.length + chat.thread.earlier);
  const question = find();
  if (question) await work((live) => call('chat', { ...inputFor(draftOf(question)), generateAnyway }, live));
}

export function stop(): void {
  const { id } = chat.thread;
  if (running.has(id)) running.get(id)?.stop.abort();
  else void attempt(askHost({ type: 'stopAnswer', thread: id }));
}

export const summarise = (): Promise<unknown> => work((live) => call('compactThread', { id: chat.thread.id }, live));

export async function revert(to: number): Promise<void> {
  if (await attempt(call('revertThread', { id: chat.thread.id, to }))) await reloadThread();
}
