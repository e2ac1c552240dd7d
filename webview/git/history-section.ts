import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { HistoryEntry } from '../../ext/commands/git/log';
import type { TaskChange } from '../../ext/model/plan/diff';
import { phrasesOf } from '../../ext/model/plan/wording';
import { problemNotice } from '../advice';
import { call } from '../host';
import type { Card } from '../state/cards';
import { setView, view } from '../state/view';
import { icon } from '../ui/controls';
import { LiveElement } from '../ui/element';
import { Loaded } from '../ui/loaded';

const timeOf = (date: string): string =>
  new Date(date).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

const MOST_PER_COMMIT = 20;

const ownPhrases = (change: TaskChange): string[] =>
  change.kind === 'changed' ? phrasesOf(change) : [`${change.kind}: ${phrasesOf(change).join(', ')}`];

const namedPhrases = (change: TaskChange): TemplateResult[] => [
  html`${change.record ? '' : change.id} ${change.title} <div class="muted small">${ownPhrases(change).join('; ')}</div>`,
];

function entryRow(
  { commit, author, date, subject, changes, unlisted }: HistoryEntry,
  isOfBoard: boolean,
): TemplateResult {
  const phrases = changes.slice(0, MOST_PER_COMMIT).flatMap<unknown>(isOfBoard ? namedPhrases : ownPhrases);
  if (unlisted) phrases.push(`${subject}: ${unlisted} files changed.`);
  if (changes.length > MOST_PER_COMMIT) phrases.push(`And ${changes.length - MOST_PER_COMMIT} more.`);
  return html`<li>
    <span class="muted" title="${commit.slice(0, 7)} ${subject}">${author}, <time datetime=${date}>${timeOf(date)}</time></span>
    ${(phrases.length > 0 ? phrases : ['reordered']).map((phrase) => html`<div>${phrase}</div>`)}
  </li>`;
}

/** A task's history, or with no card the board's. A task's is read when it is unfolded, since git may take a while on a long history. */
@customElement('ab-history')
export class HistorySection extends LiveElement {
  @property({ attribute: false }) card: Card | undefined;
  private readonly log = new Loaded<HistoryEntry[]>(this);

  private entries(): unknown {
    const { value, error } = this.log;
    if (error) return problemNotice('error', error);
    if (!value?.length)
      return html`<p class="muted">${value ? `${this.card ? 'This task' : 'The board'} is not committed yet.` : 'Reading…'}</p>`;
    return html`<ol class="history">${value.map((entry) => entryRow(entry, !this.card))}</ol>`;
  }

  protected override render(): unknown {
    const { git, showsHistory } = view;
    if (!git || git.problem) return nothing;
    const { card } = this;
    if (showsHistory || !card)
      this.log.follow(git.version, () => call('log', card ? { id: card.path, limit: 200 } : {}));
    if (!card) return this.entries();
    return html`<section>
      <h3><button type="button" class="fold" aria-expanded=${showsHistory} @click=${() => setView({ showsHistory: !showsHistory })}>History ${icon(showsHistory ? 'chevron-down' : 'chevron-right')}</button></h3>
      ${showsHistory ? this.entries() : nothing}
    </section>`;
  }
}
