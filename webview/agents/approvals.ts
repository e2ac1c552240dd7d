import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { OpenQuestion } from '../../ext/hosts/session/protocol';
import type { Answer } from '../../ext/model/approval';
import { patchView } from '../git/git-dialog';
import { askHost } from '../host';
import { attempt } from '../state/actions';
import { cards } from '../state/cards';
import { changed } from '../state/signal';
import { view } from '../state/view';
import { icon, isEnter } from '../ui/controls';
import { LiveElement } from '../ui/element';
import { button } from '../ui/toolkit';

const ICONS = { write: 'edit', shell: 'terminal', mcp: 'plug', fetch: 'globe', trust: 'shield' };
const ALL = { write: 'all writes', shell: 'all commands', mcp: 'all MCP calls', fetch: 'all fetches' };

/** Invisible characters could make one command look like another. */
export const spelledOut = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(/[^\P{C}\n\t]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

/** A board tool's arguments name tasks by id alone. */
function namedTasks(detail: string): unknown {
  const words = new Set(detail.split(/[\s",]+/));
  const lines = cards.all.filter(({ id }) => words.has(id)).map(({ id, title }) => `${id} ${title}`);
  return lines.length > 0
    ? html`<p class="muted named-tasks" tabindex="0">${spelledOut(lines.join('\n'))}</p>`
    : nothing;
}

function approvalCard({ key, kind, title, detail, patch, note }: OpenQuestion): TemplateResult {
  const answer = (decision: Answer['decision']): unknown => {
    const reason = document.querySelector<HTMLInputElement>(`#reason-${key}`)?.value;
    return attempt(askHost({ type: 'answer', key, answer: { decision, reason } }));
  };
  // The second half of a double click would land on the next question.
  const onlyOnce = {
    capture: true,
    handleEvent: (event: MouseEvent) =>
      event.detail > 1 && (event.target as Element).matches('vscode-button') && event.stopPropagation(),
  };
  return html`<div class="approval" @click=${onlyOnce} role="group" aria-label="Approval: ${title}">
    <strong>${icon(ICONS[kind])}<span>${spelledOut(title)}</span></strong>
    ${detail === undefined ? nothing : html`<pre tabindex="0">${spelledOut(detail)}</pre>`}
    ${kind === 'write' && detail ? namedTasks(detail) : nothing}
    ${patch ? patchView(spelledOut(patch)) : nothing}
    ${note ? html`<p class="muted">${note}</p>` : nothing}
    <div class="actions">
      ${button('Approve', () => answer('once'), 'primary')}
      ${kind === 'trust' ? button('Reject', () => answer('reject')) : button(`Allow ${ALL[kind]} in this run`, () => answer('run'))}
    </div>
    ${
      kind === 'trust'
        ? nothing
        : html`<div class="actions one-line">
      <input id="reason-${key}" type="text" aria-label="Reason to reject" placeholder="Reason, for the model" @keydown=${(event: KeyboardEvent) => isEnter(event) && answer('reject')}>
      ${button('Reject', () => answer('reject'))}
    </div>`
    }
  </div>`;
}

const cardsFor = (questions: OpenQuestion[]): unknown => repeat(questions, ({ key }) => key, approvalCard);

const inLine = new Set<Approvals>();

/** The questions of one run or thread, in their place. */
@customElement('ab-approvals')
export class Approvals extends LiveElement {
  @property() owner: string | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    inLine.add(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    inLine.delete(this);
    if (view.activity.questions.length > 0) queueMicrotask(changed);
  }

  protected override updated(properties: Map<string, unknown>): void {
    if (properties.has('owner') && view.activity.questions.length > 0) changed();
  }

  protected override render(): unknown {
    return cardsFor(view.activity.questions.filter(({ owner }) => owner !== undefined && owner === this.owner));
  }
}

/** A question that has no place on this screen. On the board, a run's is pinned on top. */
export function floatingApproval(): unknown {
  const { questions, runs } = view.activity;
  const seesBoard = view.screen === 'board' && !(view.isNarrow && (view.showsChat || view.open));
  const hasPlace = (owner: string): boolean =>
    inLine.values().some((element) => element.owner === owner) || (seesBoard && runs.some(({ id }) => id === owner));
  const first = questions.find(({ owner }) => owner === undefined || !hasPlace(owner));
  const run = runs.find(({ id }) => id === first?.owner);
  if (!first) return nothing;
  return html`<div class="floating" role="alertdialog" aria-label="Approval">${cardsFor([run ? { ...first, title: `${run.id}: ${first.title}` } : first])}</div>`;
}
