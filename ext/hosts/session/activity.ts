import type { LiveEvent } from '../../commands/events';
import type { RunEvent } from '../../model/agents/run';
import type { Answer, Question } from '../../model/approval';
import { Claims } from '../../store/claims';
import type { MarkdownStateManager } from '../../store/markdown-state-manager';
import { RunStates } from '../../store/run-states';
import type { ActivityState, OpenQuestion } from './protocol';

/** For runs and claims of other processes. */
const POLL_MS = 700;

/** The first token goes out at once, and those after it a frame's worth at a time. */
const TEXT_MS = 30;

export type ActivityMessage = { kind: 'activity'; state: ActivityState } | { kind: 'run'; event: RunEvent };

/** What is going on around an open board: runs, claims, and the questions that wait for the user. It outlives any page. */
export class Activity {
  state: ActivityState = { runs: [], claims: [], questions: [] };
  private readonly lifetime = new AbortController();
  private readonly listeners = new Set<(message: ActivityMessage) => void>();
  private readonly waiting = new Map<OpenQuestion, (answer: Answer) => void>();
  private readonly heldText = new Map<string, string>();
  private timer: NodeJS.Timeout | undefined;
  private asked = 0;

  constructor(public store: MarkdownStateManager) {}

  get signal(): AbortSignal {
    return this.lifetime.signal;
  }

  /** The first listener starts the watching. */
  listen(listener: (message: ActivityMessage) => void): () => void {
    this.listeners.add(listener);
    this.timer ??= setInterval(() => void this.check(), POLL_MS).unref();
    return () => this.listeners.delete(listener);
  }

  close(): void {
    clearInterval(this.timer);
    this.lifetime.abort();
  }

  private send(message: ActivityMessage): void {
    for (const listener of this.listeners) listener(message);
  }

  private update(change: Partial<ActivityState>): void {
    const state = { ...this.state, ...change };
    if (
      Object.entries(change).every(
        ([key, value]) => JSON.stringify(value) === JSON.stringify(this.state[key as keyof ActivityState]),
      )
    )
      return;
    this.state = state;
    this.send({ kind: 'activity', state });
  }

  async check(): Promise<void> {
    const { location } = this.store;
    const board = await this.store.refresh([]).catch(() => undefined);
    if (board) this.update({ runs: new RunStates(location).all(), claims: new Claims(location).list(board) });
  }

  private sendHeldText(id: string): void {
    const text = this.heldText.get(id);
    this.heldText.delete(id);
    if (text) this.send({ kind: 'run', event: { type: 'run', id, text } });
  }

  private stream(event: RunEvent & { text: string }): void {
    const held = this.heldText.get(event.id);
    this.heldText.set(event.id, held === undefined ? '' : held + event.text);
    if (held !== undefined) return;
    this.send({ kind: 'run', event });
    setTimeout(() => this.sendHeldText(event.id), TEXT_MS);
  }

  emit(event: LiveEvent): void {
    if (event.type !== 'run') return;
    if ('text' in event) return void this.stream(event);
    this.sendHeldText(event.id);
    const { runs } = this.state;
    if (!('state' in event)) this.send({ kind: 'run', event });
    else {
      // A run keeps its place, and one that has just started is the latest.
      const at = runs.findIndex(({ id, startedAt }) => id === event.id && startedAt === event.state.startedAt);
      this.update({
        runs: at < 0 ? [...runs.filter(({ id }) => id !== event.id), event.state] : runs.with(at, event.state),
      });
    }
  }

  async ask(question: Question, signal: AbortSignal = this.signal): Promise<Answer> {
    signal.throwIfAborted();
    const open = { ...question, key: ++this.asked };
    const withdraw = (): void => this.answer(open.key, { decision: 'reject' });
    signal.addEventListener('abort', withdraw);
    const { promise, resolve } = Promise.withResolvers<Answer>();
    this.waiting.set(open, resolve);
    this.update({ questions: [...this.waiting.keys()] });
    const answer = await promise;
    signal.removeEventListener('abort', withdraw);
    signal.throwIfAborted();
    return answer;
  }

  /** Only a page or a dialog calls this. It is no message of the command table, so no model or script can. */
  answer(key: number, answer: Answer): void {
    const question = this.waiting.keys().find((open) => open.key === key);
    if (!question) return;
    this.waiting.get(question)?.(answer);
    this.waiting.delete(question);
    this.update({ questions: [...this.waiting.keys()] });
  }
}
