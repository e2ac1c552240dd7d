import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { ResultOf } from '../../ext/commands/table';
import type { Planning } from '../../ext/model/planning/planning';
import {
  type ActionItem,
  earlierActions,
  isOpenAction,
  RETRO_SECTIONS,
  type RetroSection,
} from '../../ext/model/planning/retrospective';
import { sectionTitle } from '../../ext/model/planning/sections';
import type { Outcome, Sprint } from '../../ext/model/planning/sprint';
import { plural } from '../../ext/model/words';
import { call } from '../host';
import { attempt, openTask } from '../state/actions';
import type { Card } from '../state/cards';
import { iconButton, linkButton } from '../ui/controls';
import { PlainElement } from '../ui/element';
import { Loaded } from '../ui/loaded';
import '../ui/text-field';
import { checkbox } from '../ui/toolkit';

const MOST_LISTED = 100;

/** A sprint's three lists, the action items that earlier ones left open, and the facts to talk about. */
@customElement('ab-retrospective')
export class RetrospectiveView extends PlainElement {
  @property({ attribute: false }) sprint!: Sprint;
  @property({ attribute: false }) planning!: Planning<Card>;
  private readonly facts = new Loaded<ResultOf<'retroFacts'>>(this);

  protected override willUpdate(): void {
    this.facts.follow(this.planning, () => call('retroFacts', { sprintId: this.sprint.path }));
  }

  private taskLink(id: string, label: unknown = id): unknown {
    const card = this.planning.withId(id);
    return card ? linkButton(label, () => openTask(card)) : html`<span>${label}</span>`;
  }

  private action(action: ActionItem, sprintId: string, from?: string): TemplateResult {
    const { text, task } = action;
    const isOpen = isOpenAction(action, this.planning);
    const tick = (done: boolean): unknown =>
      attempt(call('editRetrospective', { sprintId, [done ? 'check' : 'uncheck']: text }));
    const makeTask = (): unknown => attempt(call('actionToTask', { sprintId, item: text }));
    return html`${checkbox(html`<bdi>${text}</bdi>${from ? html` <span class="muted">(${from})</span>` : nothing}`, !isOpen, tick)}
      ${task && this.planning.withId(task) ? this.taskLink(task) : isOpen ? linkButton('Make a task', makeTask) : nothing}`;
  }

  private list(section: RetroSection): TemplateResult {
    const { path: sprintId, retrospective } = this.sprint;
    const title = sectionTitle(section);
    const add = async (text: string): Promise<boolean> =>
      (await attempt(call('addRetrospective', { sprintId, [section]: [text] }))) !== undefined;
    const rows = retrospective[section].map((item) => {
      const text = typeof item === 'string' ? item : item.text;
      const remove = (): unknown => attempt(call('editRetrospective', { sprintId, remove: text, from: section }));
      return html`<li>${typeof item === 'string' ? html`<bdi>${text}</bdi>` : this.action(item, sprintId)}${iconButton('close', `Remove "${text}"`, remove)}</li>`;
    });
    return html`<section class="box"><h2>${title}</h2><ul>${rows}</ul><ab-field label="Add to ${title}" placeholder="Add…" .save=${add}></ab-field></section>`;
  }

  private outcomes(title: string, some: readonly Outcome[], figure: (outcome: Outcome) => string): unknown {
    if (some.length === 0) return nothing;
    const row = (task: Outcome): TemplateResult =>
      html`<li><span>${this.taskLink(task.id)} <bdi>${task.title}</bdi></span><span class="muted figure">${figure(task)}</span></li>`;
    return html`<section class="box"><h2>${title}</h2><ul>${some.slice(0, MOST_LISTED).map(row)}</ul>
      ${some.length > MOST_LISTED ? html`<p class="muted">And ${some.length - MOST_LISTED} more.</p>` : nothing}</section>`;
  }

  protected override render(): TemplateResult {
    const earlier = earlierActions(this.sprint, this.planning);
    const facts = this.facts.value;
    const points = (task: Outcome): string => plural(task.points, 'point');
    return html`<div class="boxes">${RETRO_SECTIONS.map((section) => this.list(section))}</div>
      ${earlier.length > 0 ? html`<section class="box"><h2>Still open from earlier sprints</h2><ul>${earlier.map((item) => html`<li>${this.action(item, item.sprintId, item.sprintName)}</li>`)}</ul></section>` : nothing}
      <div class="boxes">
        ${this.outcomes('Done', facts?.done ?? [], points)}
        ${this.outcomes(this.sprint.status === 'completed' ? 'Carried over' : 'Not done yet', facts?.carriedOver ?? [], points)}
        ${this.outcomes('Slowest', facts?.slowest ?? [], ({ days }) => plural(days ?? 0, 'day'))}
      </div>`;
  }
}
