import { html, nothing, type PropertyValues, svg, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { criticalPath } from '../../ext/model/planning/dependencies';
import { layOut, type Place } from '../../ext/model/planning/layout';
import { openTask } from '../state/actions';
import { type Card, cards } from '../state/cards';
import { icon, iconButton, notice } from '../ui/controls';
import { PlainElement } from '../ui/element';
import { leftToRight, topToBottom } from './graph-drawing';
import { pointsFact } from './parts';

const MARGINS = 36;
const MOST_NODES = 1500;

const STATES = {
  ready: ['circle-large', 'Ready'],
  blocked: ['lock', 'Blocked'],
  started: ['play-circle', 'Under way'],
  done: ['pass-filled', 'Done'],
} as const;

const stateOf = (card: Card): keyof typeof STATES =>
  !cards.isOpen(card) ? 'done' : card.blockedBy.length > 0 ? 'blocked' : card.ready ? 'ready' : 'started';

/** Tasks in the order in which they can be done. */
@customElement('ab-graph')
export class Graph extends PlainElement {
  @property({ attribute: false }) tasks: readonly Card[] = [];
  @property({ attribute: false }) isStacked = false;

  @state() private hidesDone = false;
  @state() private isFitted = false;

  /** Most changes on a board leave a plan's own cards as they were. */
  protected override shouldUpdate(changes: PropertyValues<this>): boolean {
    const before = changes.get('tasks');
    return (
      !this.hasUpdated ||
      changes.size > Number(changes.has('tasks')) ||
      before?.length !== this.tasks.length ||
      before.some((card, index) => card !== this.tasks[index])
    );
  }

  private node(card: Card, box: string, isCritical: boolean): TemplateResult {
    const status = stateOf(card);
    const [iconName, word] = STATES[status];
    const label =
      status === 'blocked'
        ? `Blocked by ${card.blockedBy.join(', ')}`
        : status === 'started'
          ? cards.stageOf(card)?.name
          : word;
    const full = `${card.id} ${card.title}. ${label}${isCritical ? '. On the critical path' : ''}`;
    return html`<button type="button" class="node is-${status} ${isCritical ? 'is-critical' : ''}" data-task-id=${card.id} title=${full}
      .style=${box} @click=${() => openTask(card)}>
      <span class="node-head">${icon(iconName)}<span>${card.id} · ${word}</span>${pointsFact(card)}</span><span class="node-title" dir="auto">${card.title}</span>${isCritical ? html`<span class="unseen">On the critical path</span>` : nothing}
    </button>`;
  }

  protected override render(): TemplateResult {
    const open = this.tasks.filter((card) => cards.isOpen(card));
    const shown = this.hidesDone || this.tasks.length > MOST_NODES ? open.slice(0, MOST_NODES) : this.tasks;
    const layout = layOut(shown);
    const { places, edges } = layout;
    const { width, height, boxOf, edgePath } = (this.isStacked ? topToBottom : leftToRight)(layout);
    const path = criticalPath(open);
    const steps = new Map(path.map((card, index) => [card, index]));
    const isCritical = ([from, to]: [Card, Card]): boolean => steps.get(to) === (steps.get(from) ?? -2) + 1;
    const drawn = (some: [Card, Card][]): string =>
      some.map(([from, to]) => edgePath(places.get(from) as Place, places.get(to) as Place)).join('');

    return html`<div class="legend">
        ${Object.entries(STATES).map(([status, [iconName, word]]) => html`<span class="is-${status}">${icon(iconName)}${this.tasks.filter((card) => stateOf(card) === status).length} ${word.toLowerCase()}</span>`)}
        ${path.length > 0 ? html`<span><i class="swatch is-critical"></i>Critical path: ${path.length} tasks</span>` : nothing}
        <span class="tools">
          ${iconButton('eye-closed', 'Hide done tasks', () => Object.assign(this, { hidesDone: !this.hidesDone }), { pressed: this.hidesDone })}
          ${iconButton('screen-normal', 'Fit to the width', () => Object.assign(this, { isFitted: !this.isFitted }), { pressed: this.isFitted })}
        </span>
      </div>
      ${shown.length < this.tasks.length ? notice('info', `The graph shows ${shown.length} open tasks of the ${this.tasks.length}.`) : nothing}
      <div class="graph-scroll"><div class="graph" role="group" aria-label="Dependency graph" .style=${`width:${width}px;height:${height}px;zoom:${this.isFitted ? Math.min(1, (this.clientWidth - MARGINS) / width) : 1}`}>
        <svg width=${width} height=${height} aria-hidden="true">${svg`<path d=${drawn(edges.filter((edge) => !isCritical(edge)))}></path><path class="is-critical" d=${drawn(edges.filter(isCritical))}></path>`}</svg>
        ${[...places].map(([card, place]) => this.node(card, boxOf(place), steps.has(card)))}
      </div></div>`;
  }
}
