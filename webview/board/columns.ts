import { html, nothing, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { limitOf, type Stage } from '../../ext/model/stages';
import type { StageKind } from '../../ext/model/vocabulary';
import { plural } from '../../ext/model/words';
import { cards } from '../state/cards';
import { type Cell, cursorSpot, type Lane, laneKey, lanes, stageTotals } from '../state/lanes';
import { setView, toggleCollapsed, view } from '../state/view';
import { fact, icon, iconButton } from '../ui/controls';
import type { Rows } from '../ui/virtual-stack';
import { cardContent } from './card';
import { cardList, dropZone } from './cell';
import { startAdding } from './quick-add';

// Rows are laid out by number, so board.css takes these heights as given.
const CARD_HEIGHT = 84;
const ROW_HEIGHT = 44;
const HEAD_HEIGHT = 28;

export const STAGE_ICONS: Record<StageKind, string> = {
  backlog: 'circle-large',
  active: 'play-circle',
  review: 'eye',
  done: 'pass',
  cancelled: 'circle-slash',
};

/** The limit and the points are the whole stage's, so they show only with all of its cards. */
function stageCount(stage: Stage, shown: number, isInLane: boolean): TemplateResult {
  const { count, points } = stageTotals().get(stage.id) ?? { count: 0, points: 0 };
  if (isInLane || shown < count) return html`<span class="count">${shown}${isInLane ? '' : ` of ${count}`}</span>`;
  const limit = limitOf(stage, cards.info?.maxTasksPerStage ?? null);
  const isOver = limit ? count > limit : false;
  const note = limit ? `${count} tasks, ${isOver ? 'over' : 'within'} the limit of ${limit}` : nothing;
  return html`<span class="count ${isOver ? 'is-over' : ''}" title=${note}>${isOver ? icon('warning') : nothing}${count}${limit ? `/${limit}` : ''}</span>
    ${points > 0 ? html`<span class="stage-points">${plural(Number(points.toFixed(2)), 'pt')}</span>` : nothing}`;
}

function stageHead(stage: Stage, shown: number, foldable?: Cell): TemplateResult {
  const name = html`<span class="kind-${stage.kind}">${icon(STAGE_ICONS[stage.kind])}</span><span class="stage-name" dir="auto">${stage.name}</span>${stageCount(stage, shown, foldable !== undefined && view.grouping !== 'none')}${stage.agent ? fact('', 'hubot', '', `Moving a task here ${stage.approval ? 'offers to start' : 'starts'} ${stage.agent}`) : nothing}`;
  return html`<div class="stage-head">
    ${
      foldable
        ? html`<button type="button" class="stage-title" aria-expanded=${!foldable.isCollapsed} @click=${() => toggleCollapsed(foldable.key)}>${icon(foldable.isCollapsed ? 'chevron-right' : 'chevron-down')}${name}</button>`
        : html`<h2 class="stage-title">${name}</h2>`
    }
    ${iconButton('add', `Add a task to ${stage.name}`, () => startAdding(stage.id))}
    ${iconButton('ellipsis', `Edit the stage ${stage.name}`, () => setView({ dialog: { kind: 'stage', id: stage.id } }))}
  </div>`;
}

function stageCell(cell: Cell, hasHead: boolean): TemplateResult {
  const stage = cell.stage as Stage;
  const rowHeight = view.isNarrow ? ROW_HEIGHT : CARD_HEIGHT;
  const list = cardList(cell, {
    label: `${cell.lane} ${stage.name}`.trim(),
    rowHeight,
    className: 'card',
    content: cardContent,
  });
  const head = hasHead ? stageHead(stage, cell.cards.length, view.isNarrow ? cell : undefined) : nothing;
  return dropZone(cell, rowHeight, html`${head}<div class="cell-cards">${list}</div>`);
}

const addStageButton = (): TemplateResult =>
  html`<button type="button" class="add-stage" @click=${() => setView({ dialog: { kind: 'stage' } })}>${icon('add')} Add stage</button>`;

function laneHeight({ cells, isCollapsed }: Lane): number {
  if (isCollapsed) return HEAD_HEIGHT;
  if (view.isNarrow)
    return cells.reduce(
      (sum, cell) => sum + HEAD_HEIGHT + (cell.isCollapsed ? 0 : cell.cards.length * ROW_HEIGHT),
      HEAD_HEIGHT,
    );
  return HEAD_HEIGHT + 16 + CARD_HEIGHT * Math.max(1, ...cells.map((cell) => cell.cards.length));
}

function swimlane(lane: Lane): TemplateResult {
  return html`<div class="lane">
    <div class="lane-head"><button type="button" aria-expanded=${!lane.isCollapsed} @click=${() => toggleCollapsed(laneKey(lane.value))}>
      ${icon(lane.isCollapsed ? 'chevron-right' : 'chevron-down')}<span class="stage-name" dir="auto">${lane.title}</span><span class="count">${lane.count}</span>
    </button></div>
    ${lane.isCollapsed ? nothing : html`<div class="cells">${lane.cells.map((cell) => stageCell(cell, view.isNarrow))}</div>`}
  </div>`;
}

function swimlanes(all: Lane[]): TemplateResult {
  const rows: Rows = {
    count: all.length,
    height: (index) => laneHeight(all[index] as Lane),
    key: (index) => (all[index] as Lane).value,
    render: (index) => swimlane(all[index] as Lane),
    keep: all.findIndex((lane) => lane.value === cursorSpot()?.cell.lane),
  };
  const shownIn = (column: number): number => new Set(all.flatMap((lane) => lane.cells[column]?.cards ?? [])).size;
  const heads = html`<div class="cells lane-stages">${cards.stages.map((stage, column) => html`<div class="cell">${stageHead(stage, shownIn(column))}</div>`)}</div>`;
  return html`<div class="board has-lanes"><div class="lanes">${view.isNarrow ? nothing : heads}<ab-stack .rows=${rows}></ab-stack></div></div>`;
}

/** Where stages are stacked, the one to drop on may be hundreds of rows away. */
export function dropShelf(): unknown {
  const board = document.querySelector('.board');
  const lane = lanes().find(({ value }) => value === view.cursor?.lane);
  if (!view.isDragging || !view.isNarrow || !lane || !board || board.scrollHeight <= board.clientHeight) return nothing;
  return html`<div class="drop-shelf">${lane.cells.map((cell) => dropZone(cell, ROW_HEIGHT, cell.stage?.name))}</div>`;
}

/** Stages side by side, or stacked where the page is narrow. */
export function columns(): TemplateResult {
  const all = lanes();
  if (view.grouping !== 'none') return swimlanes(all);
  return html`<div class="board"><div class="cells">${repeat(
    all[0]?.cells ?? [],
    (cell) => cell.key,
    (cell) => stageCell(cell, true),
  )}${addStageButton()}</div></div>`;
}
