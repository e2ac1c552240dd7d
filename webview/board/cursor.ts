import { moveCards, openTask, targetCards } from '../state/actions';
import { type Card, cards } from '../state/cards';
import { type Cell, cursorSpot, lanes, type Spot } from '../state/lanes';
import { setView, view } from '../state/view';
import { afterRender } from '../ui/element';

export type Direction = 'up' | 'down' | 'left' | 'right';

const cursorElement = (): HTMLElement | null => document.querySelector('#cursor');

export const revealCursor = (): void =>
  afterRender(() => cursorElement()?.scrollIntoView({ block: 'nearest', inline: 'nearest' }));

export function focusCursor(): void {
  revealCursor();
  afterRender(() => {
    const list =
      cursorElement()?.closest<HTMLElement>('[role=listbox]') ?? document.querySelector<HTMLElement>('[role=listbox]');
    // The user may have gone on to type somewhere by now.
    if (!document.activeElement?.matches('.quick-add input, dialog *')) list?.focus({ preventScroll: true });
  });
}

const hasCards = (cell: Cell): boolean => !cell.isCollapsed && cell.cards.length > 0;

function nextWithCards(cells: Cell[], from: Cell, step: number): Cell | undefined {
  const at = cells.indexOf(from);
  return step > 0 ? cells.slice(at + 1).find(hasCards) : cells.slice(0, at).findLast(hasCards);
}

function neighbourOf({ cell, index }: Spot, direction: Direction, distance: number): [Cell | undefined, number] {
  const step = direction === 'up' || direction === 'left' ? -1 : 1;
  const all = lanes().flatMap((lane) => lane.cells);
  if (direction === 'left' || direction === 'right') {
    return [
      nextWithCards(
        all.filter((other) => other.lane === cell.lane),
        cell,
        step,
      ),
      view.isNarrow ? 0 : index,
    ];
  }
  if (cell.cards[index + step]) return [cell, index + step * distance];
  const column = view.isNarrow ? all : all.filter((other) => other.stage === cell.stage);
  return [nextWithCards(column, cell, step), step > 0 ? 0 : Number.POSITIVE_INFINITY];
}

export function moveCursor(direction: Direction, distance = 1): void {
  const spot = cursorSpot();
  const [cell, index] = spot
    ? neighbourOf(spot, direction, distance)
    : [
        lanes()
          .flatMap((lane) => lane.cells)
          .find(hasCards),
        0,
      ];
  const card = cell?.cards[Math.max(0, Math.min(index, cell.cards.length - 1))];
  if (cell && card) {
    setView({ cursor: { path: card.path, lane: cell.lane } });
    if (view.open) openTask(card);
  }
  focusCursor();
}

/** Moves the selection, or the keyboard's card, one place or one stage. */
export function shiftCards(direction: Direction): void {
  const spot = cursorSpot();
  const some = targetCards();
  const own = spot && cards.stageOf(spot.card);
  if (!spot || !own || spot.card.archived) return;
  const { cell, index } = spot;
  const step = direction === 'up' || direction === 'left' ? -1 : 1;
  const stays = (card: Card): boolean => !some.includes(card);
  const stage = cards.stages[cards.stages.indexOf(own) + step];
  const cellThere = lanes()
    .find((lane) => lane.value === cell.lane)
    ?.cells.find((other) => other.stage === stage);
  const there = cellThere?.cards.filter(stays) ?? [];

  if (direction === 'left' || direction === 'right') {
    if (stage) void moveCards(some, { stage, before: there[index] });
  } else if (cell.stage) {
    const passed = step > 0 ? cell.cards.slice(index + 1).find(stays) : cell.cards.slice(0, index).findLast(stays);
    if (passed) void moveCards(some, { stage: own, [step > 0 ? 'after' : 'before']: passed });
    // Stacked stages read as one list, so a card goes on into the next.
    else if (view.isNarrow && stage) void moveCards(some, { stage, before: step > 0 ? there[0] : undefined });
  }
  focusCursor();
}
