import { mayRun, runCard } from '../agents/run-state';
import { startTask } from '../git/actions';
import { copy, editCards, moveToStage, nameOf, openFile, selectedCards, toggleArchived } from '../state/actions';
import { type Card, cards } from '../state/cards';
import { planning } from '../state/planning';
import { setView, view } from '../state/view';
import { type MenuItem, showMenu } from '../ui/menu';

function workItems(card: Card): MenuItem[] {
  const mayStart = mayRun(card) && view.git && !view.git.problem && !view.git.branches[card.path];
  return [
    { label: 'Open file', key: 'o', run: () => openFile(card.path) },
    ...(mayRun(card) ? [{ label: 'Run with an agent', key: 'r', run: () => runCard(card) }] : []),
    ...(mayStart ? [{ label: 'Start on a branch', run: () => startTask(card, false) }] : []),
  ];
}

function sprintItems(some: Card[]): MenuItem[] {
  const sprints = planning()?.sprints;
  return (sprints?.all ?? [])
    .filter(({ status, unreadable }) => status !== 'completed' && !unreadable)
    .map((sprint) =>
      some.every((card) => sprints?.named(card.sprint) === sprint)
        ? { label: `Take out of ${sprint.name}`, run: () => editCards(some, { sprint: '' }) }
        : { label: `Add to ${sprint.name}`, run: () => editCards(some, { sprint: sprint.id }) },
    );
}

const itemsFor = (some: Card[]): MenuItem[][] => [
  some.length === 1 ? workItems(some[0] as Card) : [],
  cards.stageChoices
    .filter(([id]) => some.some(({ stage }) => stage !== id))
    .map(([id, name]) => ({ label: `Move to ${name}`, run: () => moveToStage(some, id) })),
  sprintItems(some),
  [
    { label: some.length === 1 ? 'Copy id' : 'Copy ids', run: () => copy(some.map(({ id }) => id).join(', ')) },
    {
      label: some.every(({ archived }) => archived) ? 'Restore' : 'Archive',
      key: 'e',
      run: () => toggleArchived(some),
    },
  ],
];

/** A right click names its card. The menu key comes from the list, and means the keyboard's. */
function onContextMenu(event: MouseEvent): void {
  const target = event.target as Element;
  const clicked = target.closest('[role=option]');
  const element = clicked ?? (target.matches('ab-stack') ? target.querySelector('#cursor') : null);
  const card = cards.at(element?.querySelector<HTMLElement>('[data-path]')?.dataset.path);
  if (!element || !card) return;
  event.preventDefault();
  const selected = selectedCards();
  const some = selected.includes(card) ? selected : [card];
  if (view.cursor?.path !== card.path) setView({ cursor: { path: card.path } });
  const { left, bottom } = element.getBoundingClientRect();
  showMenu(nameOf(some), itemsFor(some), clicked ? event : { x: left + 16, y: bottom });
}

document.addEventListener('contextmenu', onContextMenu);
// The sprints are read when first needed, and a menu cannot wait for them.
document.addEventListener('pointerover', () => cards.info?.exists && planning(), { once: true });
