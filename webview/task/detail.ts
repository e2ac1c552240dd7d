import { html, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { TaskDetail } from '../../ext/commands/show';
import { problemNotice } from '../advice';
import { isAsking, mayRun, revealRun, runCard, runsById } from '../agents/run-state';
import { closeDetail } from '../board/keyboard';
import { call } from '../host';
import { editCards, openFile, toggleArchived } from '../state/actions';
import { type Card, cards } from '../state/cards';
import { view } from '../state/view';
import { iconButton, linkButton, notice } from '../ui/controls';
import { LiveElement } from '../ui/element';
import { draftKey } from './body';
import '../agents/run-section';
import '../git/branch-section';
import '../git/history-section';
import { conflictPicker } from '../git/conflict-picker';
import { reviewedChange } from '../git/review';
import { Loaded } from '../ui/loaded';
import { criteria } from './criteria';
import { fields } from './fields';
import { links } from './links';

/** One task beside the board. The page makes a new one for each task that is opened. */
@customElement('ab-detail')
export class Detail extends LiveElement {
  private readonly detail = new Loaded<TaskDetail>(this);
  /** Kept when the file goes, as in a branch switch, so that the fields and what is typed in them stay. */
  private card: Card | undefined;
  private isGone = false;

  protected override willUpdate(): void {
    const card = view.open && (cards.at(view.open.path) ?? cards.withId(view.open.id));
    [this.card, this.isGone] = [card ?? this.card, !card];
    if (card) this.detail.follow(cards.info, () => call('show', { id: card.path }));
  }

  private content(card: Card): TemplateResult {
    const detail = this.detail.value;
    const picker = conflictPicker(card);
    const readable = detail && !detail.unreadable ? detail : undefined;
    const hasRun = runsById().has(card.id);
    const agent = html`<ab-run .card=${card}></ab-run>`;
    const saveTitle = (title: string): Promise<boolean> => editCards([card], { title });
    const problems = card.problems.map(({ severity, line, message }) =>
      problemNotice(
        severity,
        message,
        linkButton(`Open line ${line}`, () => openFile(card.path, line)),
      ),
    );
    return html`<ab-field class="detail-title" wraps label="Title" .value=${card.title} .save=${saveTitle}></ab-field>
      ${picker ?? problems}${reviewedChange(card)}
      ${hasRun ? agent : nothing}
      ${readable ? criteria(card, readable.criteria) : nothing}
      ${detail?.unreadable && !picker ? html`<pre>${detail.body.slice(0, 20_000)}</pre>` : nothing}
      ${detail && (readable || view.drafts[draftKey(card.id)]) ? html`<ab-body .task=${detail}></ab-body>` : nothing}
      <div ?hidden=${detail?.unreadable}>${fields(card)}${hasRun ? nothing : agent}<ab-branch .card=${card}></ab-branch></div>
      ${readable ? links(card, readable) : nothing}
      <ab-history .card=${card}></ab-history>`;
  }

  protected override render(): TemplateResult {
    const { card, isGone } = this;
    return html`<aside class="detail" tabindex="-1" aria-label="Task detail">
      <div class="detail-head">
        ${view.isNarrow ? iconButton('arrow-left', 'Back to the board (Esc)', closeDetail) : nothing}
        <h2>${view.open?.id}${card?.archived ? ' (archived)' : ''}</h2>
        ${card && isAsking(card.id) ? html`<span class="warning">${iconButton('bell-dot', 'Go to the question', revealRun)}</span>` : nothing}
        ${card && !isGone && mayRun(card) ? iconButton('play', 'Run with an agent (r)', () => runCard(card)) : nothing}
        ${card && !isGone ? iconButton('go-to-file', 'Open file', () => openFile(card.path)) : nothing}
        ${card && !isGone ? iconButton(card.archived ? 'reply' : 'archive', card.archived ? 'Restore' : 'Archive', () => toggleArchived([card])) : nothing}
        ${view.isNarrow ? nothing : iconButton('close', 'Close (Esc)', closeDetail)}
      </div>
      ${isGone ? notice('warning', `${view.open?.path} is no longer in the folder.`) : nothing}
      ${card ? this.content(card) : nothing}
    </aside>`;
  }
}
