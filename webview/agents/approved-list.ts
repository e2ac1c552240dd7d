import { html, nothing } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { Trust } from '../../ext/commands/trust';
import { advised } from '../advice';
import { call } from '../host';
import { attempt } from '../state/actions';
import { cards } from '../state/cards';
import { derived } from '../state/signal';
import { setView, view } from '../state/view';
import { icon } from '../ui/controls';
import { LiveElement } from '../ui/element';
import { Loaded } from '../ui/loaded';
import { button } from '../ui/toolkit';
import { spelledOut } from './approvals';

/** A new value whenever a file may name something else, or a question has been answered. */
const version = derived(
  () => [view.recordsVersion, view.activity.questions, cards.info],
  (...inputs) => inputs,
);

/** The commands, backends and folders that the repository names, to approve or to take back. */
@customElement('ab-approved')
export class ApprovedList extends LiveElement {
  private readonly trust = new Loaded<Trust>(this);

  private async set(value: string, revoke: boolean): Promise<void> {
    await attempt(call('trust', { value, revoke }));
    // An approved folder may hold agents.
    setView({ recordsVersion: view.recordsVersion + 1 });
  }

  protected override render(): unknown {
    this.trust.follow(version(), () => call('trust', {}));
    const { waiting = [], approved = [], uses = {} } = this.trust.value ?? {};
    const { error } = this.trust;
    if (waiting.length + approved.length === 0 && !error) return nothing;
    const row = (value: string, isApproved: boolean): unknown =>
      html`<div class="row ${isApproved ? 'complete' : 'warning'}" role="group" aria-label=${value}>${icon(isApproved ? 'pass' : 'shield')}
        <div><code>${spelledOut(value)}</code><p class="muted">${isApproved ? 'Approved for this repository.' : `The board names it as ${uses[value]}.`}</p></div>
        ${button(isApproved ? 'Revoke' : 'Approve', () => this.set(value, isApproved))}
      </div>`;
    return html`<section><header><h2>Approvals</h2></header>${error ? html`<p>${advised(error)}</p>` : nothing}
      ${waiting.map((value) => row(value, false))}${approved.map((value) => row(value, true))}</section>`;
  }
}
