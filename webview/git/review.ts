import { html, nothing } from 'lit';
import { criteriaChange } from '../../ext/model/plan/diff';
import { planComment } from '../../ext/model/plan/markdown';
import { phrasesOf, reorderLine, summaryLine } from '../../ext/model/plan/wording';
import { problemNotice } from '../advice';
import { copy } from '../state/actions';
import type { Card } from '../state/cards';
import { reviewedChanges, startReview } from '../state/review';
import { setView, view } from '../state/view';
import { icon, iconButton, notice, select } from '../ui/controls';

const MOST_SHOWN = 50;

/** Above a board that shows only what changed: what has no card, and what a reviewer would miss. */
export function reviewBar(): unknown {
  if (!view.review) return nothing;
  const { base, plan, branches = [], error } = view.review;
  const shown = base ?? plan?.base ?? '';
  const offBoard =
    plan?.changes.filter(({ kind, fields, record }) => !record && (kind === 'removed' || fields.archived?.to)) ?? [];
  const records = plan?.changes.filter(({ record }) => record).slice(0, MOST_SHOWN) ?? [];
  const reordered = plan && reorderLine(plan);
  return html`<section class="review" aria-label="Plan review">
    <div class="review-head">
      ${icon('git-compare')}<span>Changes against</span>
      ${select(
        'Branch to compare with',
        [...new Set([shown, ...branches])].map((name) => [name, name]),
        shown,
        startReview,
      )}
      <strong role="status">${plan ? summaryLine(plan) : error ? '' : 'Comparing…'}</strong>
      ${plan ? iconButton('copy', 'Copy as a pull request comment', () => copy(planComment(plan))) : nothing}
      ${iconButton('close', 'End the review', () => setView({ review: undefined }))}
    </div>
    <div class="review-notes" tabindex="0" role="group" aria-label="Notes on the changes">${error ? problemNotice('error', error) : nothing}${plan?.warnings.slice(0, MOST_SHOWN).map((warning) => notice('warning', warning))}${offBoard
      .slice(0, MOST_SHOWN)
      .map(({ id, title, kind }) =>
        notice('diff-removed', `${kind === 'removed' ? 'Removed' : 'Archived'} ${id}: ${title}`),
      )}${records.map((change) => notice(`diff-${change.kind === 'changed' ? 'modified' : change.kind}`, `${change.title}: ${phrasesOf(change).join('; ')}`))}${reordered ? notice('list-ordered', reordered) : nothing}</div>
  </section>`;
}

/** In a review, all that changed in this task. */
export function reviewedChange(card: Card): unknown {
  const change = reviewedChanges()?.get(card.path);
  if (!change) return nothing;
  const { criteria: _, ...fields } = change.fields;
  const criteria = Object.entries(criteriaChange(change)).flatMap(([verb, texts]) =>
    texts.map((text) => `${verb} criterion: ${text}`),
  );
  const before = change.fields.description?.from;
  return html`<section>
    <h3>Against ${view.review?.plan?.base}</h3>
    ${change.kind === 'added' ? notice('diff-added', 'Added') : [...phrasesOf({ ...change, fields }), ...criteria].map((phrase) => notice('diff-modified', phrase))}
    ${before ? html`<details><summary>The description before</summary><pre>${before}</pre></details>` : nothing}
  </section>`;
}
