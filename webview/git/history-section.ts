import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { HistoryEntry } from '../../ext/commands/git/log';
import { phrasesOf } from '../../ext/model/plan/wording';
import { problemNotice } from '../advice';
import { call } from '../host';
import type { Card } from '../state/cards';
import { setView, view } from '../state/view';
import { icon } from '../ui/controls';
import { LiveElement } from '../ui/element';
import { Loaded } from '../ui/loaded';

const timeFormat = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

function entryRow({ commit, author, date, subject, changes }: HistoryEntry): TemplateResult {
  const phrases = changes.flatMap((change) =>
    change.kind === 'changed' ? phrasesOf(change) : `${change.kind}: ${phrasesOf(change).join(', ')}`,
  );
  return html`<li>
    <span class="muted" title="${commit.slice(0, 7)} ${subject}">${author}, <time datetime=${date}>${timeFormat.format(new Date(date))}</time></span>
    ${(phrases.length > 0 ? phrases : ['reordered']).map((phrase) => html`<div>${phrase}</div>`)}
  </li>`;
}

/** Read when it is unfolded, since git may take a while on a long history. */
@customElement('ab-history')
export class HistorySection extends LiveElement {
  @property({ attribute: false }) card!: Card;
  private readonly log = new Loaded<HistoryEntry[]>(this);

  private entries(): unknown {
    const { value, error } = this.log;
    if (error) return problemNotice('error', error);
    if (!value?.length) return html`<p class="muted">${value ? 'This task is not committed yet.' : 'Reading…'}</p>`;
    return html`<ol class="history">${value.map(entryRow)}</ol>`;
  }

  protected override render(): unknown {
    const { git, showsHistory } = view;
    if (!git || git.problem) return nothing;
    if (showsHistory) this.log.follow(git.version, () => call('log', { id: this.card.path, limit: 200 }));
    return html`<section>
      <h3><button type="button" class="fold" aria-expanded=${showsHistory} @click=${() => setView({ showsHistory: !showsHistory })}>History ${icon(showsHistory ? 'chevron-down' : 'chevron-right')}</button></h3>
      ${showsHistory ? this.entries() : nothing}
    </section>`;
  }
}
