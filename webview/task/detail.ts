import { html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { TaskDetail } from '../../ext/commands/show';
import { closeDetail } from '../board/keyboard';
import { notice } from '../board/notices';
import { call } from '../host';
import { editCards, openFile, toggleArchived } from '../state/actions';
import { type Card, cards } from '../state/cards';
import { view } from '../state/view';
import { iconButton, linkButton } from '../ui/controls';
import { LiveElement } from '../ui/element';
import './body';
import { criteria } from './criteria';
import { fields } from './fields';
import { links } from './links';

/** One task beside the board. The page makes a new one for each task that is opened. */
@customElement('ab-detail')
export class Detail extends LiveElement {
  @state() private detail: TaskDetail | undefined;
  /** Kept when the file goes, as in a branch switch, so that the fields and what is typed in them stay. */
  private card: Card | undefined;
  private isGone = false;
  private loadedFor: unknown;

  protected override willUpdate(): void {
    const card = view.open && (cards.at(view.open.path) ?? cards.withId(view.open.id));
    [this.card, this.isGone] = [card ?? this.card, !card];
    const version = cards.info;
    if (!card || this.loadedFor === version) return;
    this.loadedFor = version;
    call('show', { id: card.path }).then(
      (detail) => {
        if (this.loadedFor === version) this.detail = detail;
      },
      // The change that says why is on its way.
      () => {},
    );
  }

  private content(card: Card): TemplateResult {
    const { detail } = this;
    const saveTitle = (title: string): Promise<boolean> => editCards([card], { title });
    return html`<ab-field class="detail-title" wraps label="Title" .value=${card.title} .save=${saveTitle}></ab-field>
      ${card.problems.map(({ severity, line, message }) =>
        notice(
          severity,
          message,
          linkButton(`Open line ${line}`, () => openFile(card.path, line)),
        ),
      )}
      ${detail && !detail.unreadable ? criteria(card, detail.criteria) : nothing}
      ${detail?.unreadable ? html`<pre>${detail.body.slice(0, 20_000)}</pre>` : nothing}
      <div ?hidden=${detail?.unreadable}>${fields(card)}</div>
      ${detail && (!detail.unreadable || view.drafts[card.id]) ? html`<ab-body .task=${detail}></ab-body>` : nothing}
      ${detail && !detail.unreadable ? links(card, detail) : nothing}`;
  }

  protected override render(): TemplateResult {
    const { card, isGone } = this;
    return html`<aside class="detail" tabindex="-1" aria-label="Task detail">
      <div class="detail-head">
        ${view.isNarrow ? iconButton('arrow-left', 'Back to the board (Esc)', closeDetail) : nothing}
        <h2>${view.open?.id}${card?.archived ? ' (archived)' : ''}</h2>
        ${card && !isGone ? iconButton('go-to-file', 'Open file', () => openFile(card.path)) : nothing}
        ${card && !isGone ? iconButton(card.archived ? 'reply' : 'archive', card.archived ? 'Restore' : 'Archive', () => toggleArchived([card])) : nothing}
        ${view.isNarrow ? nothing : iconButton('close', 'Close (Esc)', closeDetail)}
      </div>
      ${isGone ? notice('warning', `${view.open?.path} is no longer in the folder.`) : nothing}
      ${card ? this.content(card) : nothing}
    </aside>`;
  }
}
