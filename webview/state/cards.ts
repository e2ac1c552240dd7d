import type { BoardInfo, Changes } from '../../ext/hosts/session/protocol';
import { idKey } from '../../ext/model/ids';
import { compareRanked, type Ranked, sortValue } from '../../ext/model/rank';
import { isFinished, type Stage } from '../../ext/model/stages';
import type { Task } from '../../ext/model/task';
import type { Choice } from '../ui/controls';
import { changed, derived } from './signal';

export type Card = Task & Ranked;

/** What a change is expected to do to each card, by path. */
export type Guess = Map<string, Partial<Task>>;

/** The host's tasks, with our own unconfirmed changes laid over them. */
class Cards {
  info: BoardInfo | undefined;
  /** By rank. Replaced, never changed, so that what is derived from it can tell. */
  all: readonly Card[] = [];
  private number = 0;
  private readonly confirmed = new Map<string, Task>();
  private readonly shown = new Map<string, Card>();
  private readonly guesses = new Set<Guess>();

  at(path: string | undefined): Card | undefined {
    return path === undefined ? undefined : this.shown.get(path);
  }

  withId(id: string): Card | undefined {
    return this.all.find((card) => card.id === id && !card.archived) ?? this.all.find((card) => card.id === id);
  }

  get stages(): readonly Stage[] {
    return this.info?.stages ?? [];
  }

  stageOf(card: Card): Stage | undefined {
    return this.stages.find((stage) => stage.id === card.stage);
  }

  isOpen(card: Card): boolean {
    return !isFinished(this.stageOf(card)?.kind ?? 'done');
  }

  get stageChoices(): Choice[] {
    return this.stages.map(({ id, name }) => [id, name]);
  }

  /** False if a change was missed, so that the page must start over. */
  receive({ number, info, changed: tasks, removed }: Changes): boolean {
    if (number !== 1 && number !== this.number + 1) return false;
    const isReordered = number === 1 || info.numericRanks !== this.info?.numericRanks;
    const touched = [...(isReordered ? this.confirmed.keys() : []), ...removed, ...tasks.map((task) => task.path)];
    if (number === 1) this.confirmed.clear();
    for (const path of removed) this.confirmed.delete(path);
    for (const task of tasks) this.confirmed.set(task.path, task);
    [this.number, this.info] = [number, info];
    this.update(new Set(touched));
    return true;
  }

  /** Paints `guess` at once. By the time `request` settles the host has sent the truth, so a refusal rolls back. */
  async expecting<T>(guess: Guess, request: Promise<T>): Promise<T> {
    this.guesses.add(guess);
    this.update(new Set(guess.keys()));
    try {
      return await request;
    } finally {
      this.guesses.delete(guess);
      this.update(new Set(guess.keys()));
    }
  }

  private update(paths: Set<string>): void {
    const cards = this.all.filter((card) => !paths.has(card.path));
    for (const path of paths) {
      const task = this.confirmed.get(path);
      this.shown.delete(path);
      if (!task) continue;
      const card: Card = { ...task, key: idKey(task.id), order: 0 };
      for (const guess of this.guesses) Object.assign(card, guess.get(path));
      card.order = sortValue(card.rank, this.info?.numericRanks ?? false);
      this.shown.set(path, card);
      cards.push(card);
    }
    // All but the last few are in order already, which the sort sees in one pass.
    this.all = cards.sort(compareRanked);
    changed();
  }
}

export const cards = new Cards();

export const parentsById = derived(
  () => [cards.all],
  (all) => new Map(all.filter((card) => card.subtaskProgress).map((card) => [card.id, card])),
);
