import type { InputOf } from '../../ext/commands/table';
import { messageOf } from '../../ext/model/errors';
import { place } from '../../ext/model/rank';
import type { Stage } from '../../ext/model/stages';
import { plural } from '../../ext/model/words';
import { askHost, call } from '../host';
import { type Card, cards, type Guess } from './cards';
import { cursorSpot, visibleCards } from './lanes';
import { setView, type Toast, view } from './view';

export type Fields = Omit<InputOf<'edit'>, 'id'>;

const TOAST_MS = 6000;

/** An error stays until it is dismissed. */
export function showToast(toast: Toast): void {
  setView({ toast });
  if (!toast.isError) setTimeout(() => view.toast === toast && setView({ toast: undefined }), TOAST_MS);
}

/** Gives a request's result, or shows its failure and gives undefined. */
export async function attempt<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    const earlier = view.toast;
    const result = await request;
    if (earlier?.isError && view.toast === earlier) setView({ toast: undefined });
    return result;
  } catch (error) {
    showToast({ text: messageOf(error), isError: true });
    return undefined;
  }
}

export const copy = (text: string): Promise<void> =>
  attempt(navigator.clipboard.writeText(text).then(() => showToast({ text: 'Copied' })));

export const nameOf = (some: readonly Card[]): string =>
  some.length === 1 ? (some[0] as Card).id : plural(some.length, 'task');

/** The selected cards that the filter shows. */
export const selectedCards = (): Card[] =>
  view.selected.size > 0 ? visibleCards().filter((card) => view.selected.has(card.path)) : [];

/** What a key acts on: the selection, or else the card that the keyboard is on. */
export function targetCards(): Card[] {
  const selected = selectedCards();
  const spot = cursorSpot();
  return selected.length > 0 ? selected : spot ? [spot.card] : [];
}

export function toggleSelected(card: Card): void {
  const selected = new Set(view.selected);
  if (!selected.delete(card.path)) selected.add(card.path);
  setView({ selected, announcement: `${plural(selected.size, 'task')} selected` });
}

export const openTask = ({ path, id }: Pick<Card, 'path' | 'id'>): void =>
  setView({ open: { path, id }, cursor: view.cursor?.path === path ? view.cursor : { path } });

export const openFile = (path: string, line?: number): Promise<void> =>
  attempt(askHost({ type: 'openFile', path, line }));

export const editCards = async (some: readonly Card[], fields: Fields): Promise<boolean> =>
  (await attempt(call('edit', { id: some.map((card) => card.path), ...fields }))) !== undefined;

export interface Destination {
  stage: Stage;
  before?: Card;
  after?: Card;
  /** For a drop in another swimlane. */
  fields?: Fields;
}

export async function moveCards(some: readonly Card[], { stage, before, after, fields }: Destination): Promise<void> {
  const neighbour = before ?? after;
  const moving = new Set(neighbour || fields ? some : some.filter((card) => card.stage !== stage.id));
  if (moving.size === 0) return;
  const column = cards.all.filter((card) => card.stage === stage.id && !card.archived && !moving.has(card));
  const index = neighbour ? column.findIndex((card) => card.path === neighbour.path) + (before ? 0 : 1) : column.length;
  const { from, ranks } = place(
    column.map((card) => card.order),
    index,
    moving.size,
    cards.info?.numericRanks ?? false,
  );
  const arranged = column.toSpliced(index, 0, ...moving);
  const guess: Guess = new Map(
    ranks.map((rank, offset) => [(arranged[from + offset] as Card).path, { rank, stage: stage.id }]),
  );

  const input = { id: [...moving].map((card) => card.path), stage: stage.id, before: before?.path, after: after?.path };
  setView({ announcement: `${nameOf(some)} moved to ${stage.name}, position ${index + 1} of ${arranged.length}` });
  await attempt(cards.expecting(guess, fields ? call('edit', { ...input, ...fields }) : call('move', input)));
}

export const moveToStage = (some: readonly Card[], id: string): Promise<void> =>
  moveCards(some, { stage: cards.stages.find((stage) => stage.id === id) as Stage });

/** Archives the cards, or restores them if all are archived. */
export async function toggleArchived(some: readonly Card[]): Promise<void> {
  if (some.length === 0) return;
  const archived = !some.every((card) => card.archived);
  const guess: Guess = new Map(some.map((card) => [card.path, { archived }]));
  const isOpen = view.open && guess.has(view.open.path);
  setView({ selected: new Set(), open: isOpen ? undefined : view.open });
  const done = await attempt(cards.expecting(guess, call(archived ? 'archive' : 'restore', { id: [...guess.keys()] })));
  if (done)
    showToast({
      text: `${archived ? 'Archived' : 'Restored'} ${nameOf(some)}`,
      action: { label: 'Undo', run: () => reverse('undo') },
    });
}

export async function reverse(stack: 'undo' | 'redo'): Promise<void> {
  const done = await attempt(call(stack, {}));
  if (done) showToast({ text: `${stack === 'undo' ? 'Undid' : 'Redid'}: ${done.label}` });
}
