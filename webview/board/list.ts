import { html, nothing, type TemplateResult } from 'lit';
import { reviewFact } from '../git/facts';
import { type Card, cards } from '../state/cards';
import { type Cell, lanes } from '../state/lanes';
import { type SortField, setView, view } from '../state/view';
import { icon } from '../ui/controls';
import { dueFact, obstacleFact, priorityFact } from './card';
import { cardList } from './cell';

const ROW_HEIGHT = 28;

const COLUMNS: [SortField, string, (card: Card) => unknown][] = [
  ['id', 'Id', (card) => card.id],
  [
    'title',
    'Title',
    (card) =>
      html`<span data-path=${card.path} dir="auto" title=${card.title}>${card.title}</span>${reviewFact(card) ?? obstacleFact(card)}`,
  ],
  ['stage', 'Stage', (card) => cards.stageOf(card)?.name ?? card.stage],
  ['priority', 'Priority', (card) => priorityFact(card, card.priority ?? '')],
  ['points', 'Points', (card) => card.points],
  ['assignees', 'People', (card) => card.assignees.join(', ')],
  ['labels', 'Labels', (card) => card.labels.join(', ')],
  ['due', 'Due', dueFact],
];

function heading(field: SortField, title: string): TemplateResult {
  const isSorted = view.sort.field === field;
  const { descending } = view.sort;
  const state = isSorted ? `, now ${descending ? 'descending' : 'ascending'}` : '';
  return html`<button type="button" class="column-${field}" aria-label="Sort by ${title}${state}" @click=${() => setView({ sort: { field, descending: isSorted && !descending } })}>
    ${title}${isSorted ? icon(descending ? 'arrow-small-down' : 'arrow-small-up') : nothing}
  </button>`;
}

const rowContent = (card: Card): unknown =>
  COLUMNS.map(([field, , content]) => html`<span class="column-${field}">${content(card)}</span>`);

export function taskList(): TemplateResult {
  const cell = lanes()[0]?.cells[0] as Cell;
  return html`<div class="list">
    <div class="list-head">${COLUMNS.map(([field, title]) => heading(field, title))}</div>
    ${cardList(cell, { label: 'Tasks', rowHeight: ROW_HEIGHT, className: 'list-row', content: rowContent })}
  </div>`;
}
