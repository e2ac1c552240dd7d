import { setFields } from '../planning/fields';
import { blankPlan } from '../planning/plan';
import { blankSprint, DEFAULT_DAYS } from '../planning/sprint';

/** Two clones that create a record of one name mean the same one. This stands in for what both started from. */
export function blankAncestor(path: string): string {
  if (path.startsWith('sprints/')) return setFields(blankSprint(), { status: 'planned', durationDays: DEFAULT_DAYS });
  return path.startsWith('plans/') ? blankPlan() : '';
}
