import { html, nothing, type TemplateResult } from 'lit';
import { firstError } from '../../ext/model/task';
import { openFile, openTask, toggleSelected } from '../state/actions';
import type { Card } from '../state/cards';
import { type Cell, cursorSpot } from '../state/lanes';
import { setView, view } from '../state/view';
import type { Rows } from '../ui/virtual-stack';
import '../ui/virtual-stack';
import { revealCursor } from './cursor';
import { endDrag, onDragOver, onDrop, startDrag } from './drag';

const CURSOR_ID = 'cursor';

function onCardClick(event: MouseEvent, cell: Cell, index: number): void {
  const card = cell.cards[index] as Card;
  const from = cursorSpot();
  if (event.shiftKey && from?.cell === cell) {
    const range = cell.cards.slice(Math.min(from.index, index), Math.max(from.index, index) + 1);
    setView({ selected: new Set([...view.selected, ...range.map(({ path }) => path)]) });
  } else if (event.ctrlKey || event.metaKey || event.shiftKey) toggleSelected(card);
  else {
    setView({ selected: new Set() });
    openTask(card);
  }
  setView({ cursor: { path: card.path, lane: cell.lane } });
  // The detail may have opened over the card. The wait lets a double click land on it first.
  setTimeout(revealCursor, 300);
}

/** Tabbing into a list puts the keyboard on its first card. */
function onListFocus(event: FocusEvent, cell: Cell): void {
  const [first] = cell.cards;
  if (first && cursorSpot()?.cell.key !== cell.key && (event.target as HTMLElement).matches(':focus-visible')) {
    setView({ cursor: { path: first.path, lane: cell.lane } });
  }
}

export interface CellLook {
  label: string;
  rowHeight: number;
  className: string;
  content(card: Card): unknown;
}

/** A list of cards that keeps the focus itself, so scrolling a card out of the page never loses it. */
export function cardList(cell: Cell, { label, rowHeight, className, content }: CellLook): TemplateResult {
  const spot = cursorSpot();
  const cursor = spot?.cell === cell ? spot.index : -1;
  const rows: Rows = {
    count: cell.isCollapsed ? 0 : cell.cards.length,
    height: rowHeight,
    keep: cursor,
    key: (index) => (cell.cards[index] as Card).path,
    render(index) {
      const card = cell.cards[index] as Card;
      return html`<div class="${className} ${view.open?.path === card.path ? 'is-open' : ''} ${firstError(card) ? 'is-broken' : ''}"
        id=${index === cursor ? CURSOR_ID : nothing} data-task-id=${card.id} role="option" draggable=${Boolean(cell.stage)}
        aria-selected=${view.selected.has(card.path)} aria-posinset=${index + 1} aria-setsize=${cell.cards.length}
        @click=${(event: MouseEvent) => onCardClick(event, cell, index)} @dblclick=${() => openFile(card.path, firstError(card)?.line)}
        @dragstart=${(event: DragEvent) => startDrag(event, cell, card)} @dragend=${endDrag}>${content(card)}</div>`;
    },
  };
  const isEmpty = rows.count === 0;
  return html`<ab-stack .rows=${rows} role=${isEmpty ? nothing : 'listbox'} aria-label=${isEmpty ? nothing : label} aria-multiselectable=${isEmpty ? nothing : 'true'}
    tabindex=${isEmpty ? nothing : 0} aria-activedescendant=${cursor < 0 ? nothing : CURSOR_ID} @focus=${(event: FocusEvent) => onListFocus(event, cell)}></ab-stack>`;
}

/** A stage's place on the page, all of which takes a drop. */
export function dropZone(cell: Cell, rowHeight: number, content: unknown): TemplateResult {
  const over = (event: DragEvent): void => onDragOver(event, cell, rowHeight);
  return html`<div class="cell" data-stage=${cell.stage?.id ?? nothing} @dragenter=${over} @dragover=${over} @drop=${(event: DragEvent) => onDrop(event, cell, rowHeight)}>${content}</div>`;
}
