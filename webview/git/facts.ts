import { html, nothing } from 'lit';
import { phrasesOf } from '../../ext/model/plan/wording';
import type { TaskBranch } from '../../ext/store/versions/branch-status';
import { type Card, cards } from '../state/cards';
import { reviewedChanges } from '../state/review';
import { view } from '../state/view';
import { fact } from '../ui/controls';

export function standing({ ahead, behind, files, insertions, deletions }: TaskBranch): string {
  return `${ahead} ahead, ${behind} behind${files > 0 ? `; ${files} ${files === 1 ? 'file' : 'files'}, +${insertions} −${deletions}` : ''}`;
}

export const awaitsDone = (card: Card): boolean =>
  Boolean(view.git?.branches[card.path]?.isMerged) && cards.isOpen(card);

/** The branch without the part that repeats the card's id. */
const shortName = (name: string, { id }: Card): string =>
  name.slice(name.indexOf(id) < 0 ? 0 : name.indexOf(id) + id.length + 1) || name;

/** Where the task stands in git, for the foot of its card. */
export function branchFacts(card: Card): unknown {
  const branch = view.git?.branches[card.path];
  const there = view.git?.advanced[card.path];
  if (awaitsDone(card))
    return fact(
      'merged',
      'git-merge',
      'Merged: move to done',
      `${branch?.name} is merged. Open the card to move it to done`,
    );
  const stage =
    there &&
    fact('elsewhere grows', 'git-branch', `${there.stage} on ${there.branch}`, `${there.stage} on ${there.branch}`);
  if (!branch || branch.isMerged) return stage ?? nothing;
  const { name, ahead, behind, insertions, deletions, isCurrent } = branch;
  const figures = `↑${ahead} ↓${behind} +${insertions} −${deletions}`;
  const own = (text: string): unknown =>
    fact(
      `grows ${isCurrent ? 'current' : ''}`,
      'git-branch',
      text,
      `${isCurrent ? 'The current branch' : 'Branch'} ${name}: ${standing(branch)}`,
    );
  // A narrow row has room for one fact, and the name mostly repeats the title.
  if (view.isNarrow) return stage ?? own(`${figures} ${shortName(name, card)}`);
  return html`${stage ?? own(shortName(name, card))}${fact('', undefined, figures, standing(branch))}`;
}

/** In a review, what changed takes the place of the other facts. */
export function reviewFact(card: Card): unknown {
  const change = reviewedChanges()?.get(card.path);
  if (!change) return undefined;
  const text = (
    change.kind === 'added'
      ? ['Added', ...phrasesOf(change).filter((phrase) => phrase.startsWith('depends'))]
      : phrasesOf(change)
  ).join('; ');
  return fact(`${change.kind} grows`, change.kind === 'added' ? 'diff-added' : 'diff-modified', text, text);
}
