import { messageOf } from '../../ext/model/errors';
import { call } from '../host';
import { cards } from './cards';
import { derived, onChanged } from './signal';
import { setView, view } from './view';

/** By path, while a review is on. */
export const reviewedChanges = derived(
  () => [view.review?.plan],
  (plan) =>
    plan && new Map(plan.changes.filter(({ kind }) => kind !== 'removed').map((change) => [change.path, change])),
);

/** With no branch named, against the base. */
export const startReview = (base?: string): void => setView({ review: { base }, open: undefined, dialog: undefined });

/** Keeps the review true while the board or a branch changes. */
export function followReview(): void {
  let asked: unknown[] = [];
  onChanged(async () => {
    const { review } = view;
    const inputs = review ? [review.base, cards.info, view.git?.version] : [];
    if (inputs.length === asked.length && inputs.every((input, index) => input === asked[index])) return;
    asked = inputs;
    if (!review) return;
    const { base } = review;
    const outcome = await Promise.all([call('diff', { base }), call('branchNames', {})]).then(
      ([plan, branches]) => ({ plan, branches }),
      (error: unknown) => ({ branches: review.branches, error: messageOf(error) }),
    );
    if (asked === inputs) setView({ review: { base, ...outcome } });
  });
}
