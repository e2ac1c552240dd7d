import { PRIORITIES } from '../../ext/model/vocabulary';
import { runCard } from '../agents/run-state';
import { editCards, openFile, openTask, reverse, targetCards, toggleArchived, toggleSelected } from '../state/actions';
import type { Card } from '../state/cards';
import { cursorSpot } from '../state/lanes';
import { setView, view } from '../state/view';
import { focusSoon } from '../ui/element';
import { MODIFIER } from '../ui/platform';
import { type Direction, focusCursor, moveCursor, shiftCards } from './cursor';
import { startAdding } from './quick-add';

const DIRECTIONS: Record<string, Direction> = {
  arrowup: 'up',
  k: 'up',
  arrowdown: 'down',
  j: 'down',
  arrowleft: 'left',
  h: 'left',
  arrowright: 'right',
  l: 'right',
};

export const SHORTCUTS: [keys: string, effect: string][] = [
  ['↑ ↓ ← →', 'Go to another card. Also h, j, k and l'],
  ['Shift+Arrow', 'Move the card, or the selection'],
  ['Home End PgUp PgDn', 'Jump within a stage'],
  ['Space', 'Peek at the task'],
  ['Enter', 'Open the task to edit it'],
  ['o', 'Open its file'],
  ['c', 'Create a task'],
  ['r', 'Run it with an agent'],
  ['1 2 3 4 0', 'Priority, from critical to low, or none'],
  ['x', 'Select or unselect'],
  [`${MODIFIER}+A`, 'Select all in the stage'],
  ['e', 'Archive or restore'],
  ['/', 'Filter and search'],
  ['g', 'Commit, review, switch repository'],
  ['v', 'Switch between board and list'],
  [`${MODIFIER}+Z`, 'Undo. With Shift, redo'],
  ['Esc', 'Close, unselect, or clear the filter'],
  ['?', 'Show this help'],
];

export function closeDetail(): void {
  setView({ open: undefined });
  focusCursor();
}

function stepBack(): void {
  if (view.toast?.isError) setView({ toast: undefined });
  else if (view.open) closeDetail();
  else if (view.selected.size > 0) setView({ selected: new Set() });
  else {
    setView({ filter: '', adding: undefined, review: view.filter || view.adding ? view.review : undefined });
    focusCursor();
  }
}

function archiveAndGoOn(): void {
  const some = targetCards();
  const spot = cursorSpot();
  const stays = (card: Card): boolean => !some.includes(card);
  const next = spot?.cell.cards.slice(spot.index).find(stays) ?? spot?.cell.cards.findLast(stays);
  setView({ cursor: next && { path: next.path, lane: spot?.cell.lane } });
  void toggleArchived(some);
  focusCursor();
}

function undoAction(key: string, event: KeyboardEvent): (() => unknown) | undefined {
  if (!(event.ctrlKey || event.metaKey) || (key !== 'z' && key !== 'y')) return undefined;
  return () => reverse(key === 'z' && !event.shiftKey ? 'undo' : 'redo');
}

/** Keys that work wherever no text is being typed. */
function pageAction(key: string, event: KeyboardEvent): (() => unknown) | undefined {
  if (event.ctrlKey || event.metaKey) return undoAction(key, event);
  return {
    c: () => startAdding(cursorSpot()?.cell.stage?.id),
    '/': () => {
      if (view.isNarrow) setView({ open: undefined });
      queueMicrotask(() => document.querySelector<HTMLInputElement>('.filter input')?.focus());
    },
    g: () => setView({ dialog: { kind: 'git' } }),
    '?': () => setView({ dialog: { kind: 'help' } }),
    v: () => {
      setView({ isList: !view.isList });
      focusCursor();
    },
  }[key];
}

/** Keys that act on the keyboard's card. */
function cardAction(key: string, event: KeyboardEvent): (() => unknown) | undefined {
  const spot = cursorSpot();
  if (event.ctrlKey || event.metaKey)
    return spot && key === 'a'
      ? () => setView({ selected: new Set(spot.cell.cards.map(({ path }) => path)) })
      : undefined;
  const direction = DIRECTIONS[key];
  if (direction) return () => (event.shiftKey ? shiftCards(direction) : moveCursor(direction));
  if (!spot) return undefined;
  if (/^[0-4]$/.test(key)) return () => editCards(targetCards(), { priority: PRIORITIES[Number(key) - 1] ?? '' });
  const { card, cell, index } = spot;
  return {
    home: () => index > 0 && moveCursor('up', index),
    end: () => index < cell.cards.length - 1 && moveCursor('down', cell.cards.length),
    pageup: () => moveCursor('up', 10),
    pagedown: () => moveCursor('down', 10),
    ' ': () => (view.open?.path === card.path ? closeDetail() : openTask(card)),
    enter: () => {
      openTask(card);
      focusSoon('.detail');
    },
    r: () => runCard(card),
    o: () => openFile(card.path),
    x: () => toggleSelected(card),
    e: archiveAndGoOn,
  }[key];
}

function actionFor(event: KeyboardEvent): (() => unknown) | undefined {
  const target = event.target as HTMLElement;
  const key = event.key.toLowerCase();
  if (target.closest('ab-chat')) return undefined;
  const isCovered = view.isNarrow && view.showsChat;
  const showsBoard = view.screen === 'board' && !isCovered;
  if (key === 'escape') return showsBoard || view.open ? stepBack : undefined;
  if (isCovered || target.matches('input, textarea, select')) return undefined;
  // A proposal is not on the board yet, so undoing there would change something out of sight.
  if (!showsBoard) return document.querySelector('.proposal') ? undefined : undoAction(key, event);
  const isPressingControl = (key === ' ' || key === 'enter') && target.matches('button, a, vscode-button');
  const isOnBoard = !isPressingControl && !target.closest('.detail');
  return pageAction(key, event) ?? (isOnBoard ? cardAction(key, event) : undefined);
}

export function onKeyDown(event: KeyboardEvent): void {
  if (event.isComposing || event.altKey || view.dialog) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  // VS Code listens on the window, and would run its own command for the key too.
  event.stopPropagation();
  action();
}
