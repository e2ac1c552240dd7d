import type { InputOf } from '../../ext/commands/table';
import { isLive, type RunEntry, type RunEvent, type RunState } from '../../ext/model/agents/run';
import { firstError } from '../../ext/model/task';
import { call } from '../host';
import { attempt, openTask } from '../state/actions';
import { type Card, cards } from '../state/cards';
import { changed, derived } from '../state/signal';
import { setView, view } from '../state/view';

export const runsById = derived(
  () => [view.activity.runs],
  (runs) => new Map(runs.map((run) => [run.id, run])),
);

/** Whether to offer a run at a click. One that has finished is reviewed first. */
export function mayRun(card: Card): boolean {
  const run = runsById().get(card.id);
  return !card.archived && cards.isOpen(card) && !firstError(card) && !(run && (isLive(run) || run.state === 'done'));
}

export const isAsking = (id: string): boolean => view.activity.questions.some(({ owner }) => owner === id);

/** What the user last picked for a run. The agent is per task. */
export const picked: Pick<InputOf<'run'>, 'backend' | 'model' | 'coach'> = {};

/** A task's run is at the top of its detail. */
export const revealRun = (): void => document.querySelector('.detail')?.scrollTo({ top: 0 });

export async function runCard(
  card: Pick<Card, 'id' | 'path'>,
  input: Omit<InputOf<'run'>, 'id'> = {},
): Promise<boolean> {
  openTask(card);
  revealRun();
  const result = await attempt(call('run', { id: card.path, ...picked, ...input }));
  // The open task says why it failed.
  if (view.open?.path === card.path && view.toast?.text === runsById().get(card.id)?.text)
    setView({ toast: undefined });
  return result !== undefined;
}

export const stopRun = ({ id }: RunState): Promise<unknown> => attempt(call('stop', { id }));

const MOST_ENTRIES = 200;
/** Laying out more on each token would cost frames. The whole answer shows when it is complete. */
const MOST_PARTIAL = 3000;

/** The transcript of the run that is open. Text streams past the page's state, so that it repaints nothing else. */
class OpenTranscript {
  entries: RunEntry[] = [];
  onText: (() => void) | undefined;
  /** Answers that are on their way, by task. */
  readonly partial = new Map<string, string>();
  private run: RunState | undefined;
  private count = 0;
  private isLoading = false;

  /** A run in another process sends no events, so its count says when to read again. */
  follow(run: RunState): void {
    const isAnother = run.transcript !== this.run?.transcript;
    const isBehind = run.entries > this.count && run.entries !== this.run?.entries;
    if (isAnother) [this.entries, this.count] = [[], 0];
    this.run = run;
    if (run.transcript && (isAnother || isBehind)) void this.load();
  }

  private async load(): Promise<void> {
    const { run } = this;
    if (this.isLoading || !run) return;
    this.isLoading = true;
    const loaded = await attempt(call('transcript', { id: run.id }));
    this.isLoading = false;
    if (!loaded) return;
    if (run.transcript !== this.run?.transcript) return this.load();
    if (loaded.count > this.count) [this.entries, this.count] = [loaded.entries, loaded.count];
    changed();
    if (this.run !== run && (this.run?.entries ?? 0) > this.count) await this.load();
  }

  receive(event: RunEvent): void {
    const isOpen = event.id === this.run?.id;
    if ('text' in event) {
      this.partial.set(event.id, ((this.partial.get(event.id) ?? '') + event.text).slice(-MOST_PARTIAL));
      if (isOpen) this.onText?.();
    } else if ('entry' in event) {
      this.partial.delete(event.id);
      if (!isOpen || event.number <= this.count) return;
      if (event.number !== this.count + 1) return void this.load();
      this.entries = [...this.entries, event.entry].filter(
        ({ type }, index, all) => type === 'context' || index >= all.length - MOST_ENTRIES,
      );
      this.count++;
      changed();
    }
  }
}

export const transcript = new OpenTranscript();
