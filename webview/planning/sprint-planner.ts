import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { parseFilter } from '../../ext/model/filter';
import { type Planning, totalPoints } from '../../ext/model/planning/planning';
import type { Sprint } from '../../ext/model/planning/sprint';
import { plural } from '../../ext/model/words';
import { priorityFact } from '../board/card';
import { openTask } from '../state/actions';
import { type Card, cards } from '../state/cards';
import { derived } from '../state/signal';
import { fact, iconButton, notice, valueOfEvent } from '../ui/controls';
import { afterRender, PlainElement } from '../ui/element';
import '../ui/virtual-stack';
import type { Rows } from '../ui/virtual-stack';
import { pointsFact, stageIcon } from './parts';
import { schedule } from './sprint-actions';

const ROW_HEIGHT = 30;
type Side = 'backlog' | 'sprint';

/** The backlog beside one sprint. A card goes across by drag and drop, or by its button. */
@customElement('ab-sprint-planner')
export class SprintPlanner extends PlainElement {
  @property({ attribute: false }) sprint!: Sprint;
  @property({ attribute: false }) planning!: Planning<Card>;
  @state() private query = '';
  @state() private target: Side | undefined;
  private dragged: { card: Card; side: Side } | undefined;

  /** A merge can leave an open task in a completed sprint. It belongs here, or it would be in no list. */
  private readonly backlog = derived(
    () => [this.planning, this.query],
    (planning, query) => {
      const { matchesFields, matchesWords } = parseFilter(query, cards.stages, {
        prefixes: true,
        membership: planning.membership,
      });
      const isFree = (card: Card): boolean =>
        (planning.sprints.named(card.sprint)?.status ?? 'completed') === 'completed';
      return planning.tasks.filter(
        (card) => planning.isOpen(card) && isFree(card) && matchesFields(card) && matchesWords(card),
      );
    },
  );

  private move(card: Card, from: Side): void {
    void schedule(card, from === 'backlog' ? this.sprint : undefined);
  }

  /** The keyboard stays in its list, on the row that moves up. */
  private moveByButton(card: Card, side: Side, index: number): void {
    this.move(card, side);
    const buttonAt = (at: number): HTMLElement | null => this.querySelector(`.${side} [data-row="${at}"] .icon-button`);
    afterRender(() => (buttonAt(index) ?? buttonAt(index - 1))?.focus());
  }

  private row(card: Card, side: Side, index: number, outside: string[] | undefined): TemplateResult {
    const onDragStart = (event: DragEvent): void => {
      this.dragged = { card, side };
      event.dataTransfer?.setData('application/x-agent-board', card.id);
    };
    const onDragEnd = (): void => {
      [this.dragged, this.target] = [undefined, undefined];
    };
    const blockers = (outside ?? card.blockedBy).join(', ');
    const obstacle = outside
      ? fact('warning outside', 'warning', blockers, `Waits for ${blockers}, outside the sprint`)
      : fact('blocked', 'lock', '', `Blocked by ${blockers}`);
    const label = side === 'backlog' ? `Add ${card.id} to the sprint` : `Return ${card.id} to the backlog`;
    return html`<div class="task-row" draggable="true" data-task-id=${card.id} data-row=${index} @dragstart=${onDragStart} @dragend=${onDragEnd}>
      ${stageIcon(card)}
      <button type="button" class="task-name" title=${card.title} @click=${() => openTask(card)}><span class="muted">${card.id}</span> <bdi>${card.title}</bdi></button>
      ${blockers && cards.isOpen(card) ? obstacle : nothing}${priorityFact(card)}${pointsFact(card)}
      ${iconButton(side === 'backlog' ? 'add' : 'remove', label, () => this.moveByButton(card, side, index))}
    </div>`;
  }

  private pane(side: Side, title: string, some: readonly Card[], extra: unknown, empty: string): TemplateResult {
    const outside = side === 'sprint' ? this.planning.blockersOutside(this.sprint) : undefined;
    const at = (index: number): Card => some[index] as Card;
    const rows: Rows = {
      count: some.length,
      height: ROW_HEIGHT,
      key: (index) => at(index).path,
      render: (index) => this.row(at(index), side, index, outside?.get(at(index).path)),
    };
    const onDragOver = (event: DragEvent): void => {
      if (!this.dragged) return;
      // VS Code shields a webview from any drag that it hears of, which would swallow the drop.
      event.stopPropagation();
      this.target = this.dragged.side === side ? undefined : side;
      if (this.target) event.preventDefault();
    };
    const onDrop = (event: DragEvent): void => {
      event.preventDefault();
      if (this.dragged && this.dragged.side !== side) this.move(this.dragged.card, this.dragged.side);
      [this.dragged, this.target] = [undefined, undefined];
    };
    return html`<section class="pane ${side} ${this.target === side ? 'is-target' : ''}" aria-label=${title} @dragenter=${onDragOver} @dragover=${onDragOver} @drop=${onDrop}>
      <div class="pane-head"><h2>${title}</h2><span class="muted">${plural(some.length, 'task')}, ${plural(totalPoints(some), 'point')}</span>${extra}</div>
      ${outside?.size ? notice('warning', `${plural(outside.size, 'task')} ${outside.size === 1 ? 'waits' : 'wait'} for work outside the sprint.`) : nothing}
      <div class="pane-list">${some.length > 0 ? html`<ab-stack .rows=${rows}></ab-stack>` : html`<p class="muted">${empty}</p>`}</div>
    </section>`;
  }

  protected override render(): TemplateResult {
    const onInput = (event: Event): void => {
      this.query = valueOfEvent(event);
    };
    const filter = html`<input type="text" aria-label="Filter the backlog" placeholder="Filter" title="Words, @person, #label, !high, plan:…" @input=${onInput}>`;
    return html`${this.pane('backlog', 'Backlog', this.backlog(), filter, this.query ? 'No task matches.' : 'Every open task is in a sprint.')}
      ${this.pane('sprint', 'In the sprint', this.planning.tasksOf(this.sprint), nothing, 'Drag tasks here from the backlog, or press their + button.')}`;
  }
}
