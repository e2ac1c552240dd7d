import { type Fields, moveCards, selectedCards } from '../state/actions';
import { type Card, cards } from '../state/cards';
import type { Cell } from '../state/lanes';
import { setView, view } from '../state/view';

let dragged: { paths: string[]; lane: string } | undefined;
let marked: HTMLElement | undefined;

export function startDrag(event: DragEvent, cell: Cell, card: Card): void {
  const some = view.selected.has(card.path) ? selectedCards() : [card];
  dragged = { paths: some.map(({ path }) => path), lane: cell.lane };
  event.dataTransfer?.setData('application/x-agent-board', some.map(({ id }) => id).join(', '));
  if (event.dataTransfer) event.dataTransfer.effectAllowed = 'move';
  setView({ cursor: { path: card.path, lane: cell.lane }, isDragging: true });
}

function unmark(): void {
  marked?.classList.remove('is-target');
  marked = undefined;
}

export function endDrag(): void {
  dragged = undefined;
  unmark();
  setView({ isDragging: false });
}

/** The gap nearest to the pointer, worked out from the row height because most rows are not in the page. */
function gapAt(event: DragEvent, cell: Cell, rowHeight: number): number {
  const stack = (event.currentTarget as HTMLElement).querySelector('ab-stack');
  if (!stack || cell.isCollapsed) return cell.cards.length;
  return Math.max(
    0,
    Math.min(cell.cards.length, Math.round((event.clientY - stack.getBoundingClientRect().top) / rowHeight)),
  );
}

export function onDragOver(event: DragEvent, cell: Cell, rowHeight: number): void {
  if (!dragged) return;
  event.preventDefault();
  // VS Code shields a webview from any drag that it hears of, which would swallow the drop.
  event.stopPropagation();
  if (marked !== event.currentTarget) unmark();
  marked = event.currentTarget as HTMLElement;
  marked.classList.add('is-target');
  marked.style.setProperty('--gap-top', `${cell.isCollapsed ? 0 : gapAt(event, cell, rowHeight) * rowHeight}px`);
}

/** What makes a card belong to another lane. */
function laneChange(from: string, to: string): Fields | undefined {
  if (from === to) return undefined;
  const [removed, added] = [from ? [from] : [], to ? [to] : []];
  if (view.grouping === 'assignee') return { removeAssignee: removed, assignee: added };
  if (view.grouping === 'label') return { removeLabel: removed, label: added };
  return view.grouping === 'priority' ? { priority: to } : { parent: to };
}

export function onDrop(event: DragEvent, cell: Cell, rowHeight: number): void {
  if (!dragged || !cell.stage) return;
  event.preventDefault();
  const some = dragged.paths.flatMap((path) => cards.at(path) ?? []);
  const fields = laneChange(dragged.lane, cell.lane);
  endDrag();

  const gap = gapAt(event, cell, rowHeight);
  const moving = new Set(some);
  const above = cell.cards.slice(0, gap).filter((card) => !moving.has(card));
  const below = cell.cards.slice(gap).filter((card) => !moving.has(card));
  if (!fields && [...above, ...some, ...below].every((card, index) => card === cell.cards[index])) return;
  if (view.cursor) setView({ cursor: { path: view.cursor.path, lane: cell.lane } });
  void moveCards(some, { stage: cell.stage, fields, ...(below[0] ? { before: below[0] } : { after: above.at(-1) }) });
}
