import { html, nothing, type TemplateResult } from 'lit';
import { today } from '../../ext/model/dates';
import { firstError, type Progress } from '../../ext/model/task';
import type { Priority } from '../../ext/model/vocabulary';
import { claimFact, runButton, runFact } from '../agents/run-facts';
import { branchFacts, reviewFact } from '../git/facts';
import { type Card, cards, parentsById } from '../state/cards';
import { view } from '../state/view';
import { fact } from '../ui/controls';
import './card-menu';

const PRIORITY_ICONS: Record<Priority, string> = {
  critical: 'flame',
  high: 'arrow-up',
  medium: 'grabber',
  low: 'arrow-down',
};

export const priorityFact = ({ priority }: Card, text = ''): unknown =>
  priority ? fact(`priority-${priority}`, PRIORITY_ICONS[priority], text, `${priority} priority`) : nothing;

function progressFact(progress: Progress | null, iconName: string, noun: string): unknown {
  if (!progress) return nothing;
  const { done, total } = progress;
  return fact(done === total ? 'complete' : '', iconName, `${done}/${total}`, `${done} of ${total} ${noun} done`);
}

/** Made at first use, since it would delay the first card. */
let dayFormat: Intl.DateTimeFormat | undefined;

export function dueFact(card: Card): unknown {
  if (!card.due) return nothing;
  dayFormat ??= new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });
  const now = today();
  const isLate = card.due < now && cards.isOpen(card);
  const day = card.due.slice(0, 4) === now.slice(0, 4) ? dayFormat.format(new Date(card.due)) : card.due;
  return fact(isLate ? 'late' : '', 'calendar', day, `${isLate ? 'Was due' : 'Due'} ${card.due}`);
}

/** The one thing that stands in the task's way. */
export function obstacleFact(card: Card): unknown {
  const error = firstError(card);
  if (error)
    return fact(
      'error shrinks',
      'error',
      `Line ${error.line}: ${error.message}`,
      `Line ${error.line}: ${error.message}`,
    );
  const blockers = card.blockedBy.join(', ');
  if (blockers && cards.isOpen(card)) return fact('blocked shrinks', 'lock', blockers, `Blocked by ${blockers}`);
  const warning = cards.isOpen(card) ? card.problems.find((problem) => problem.code !== 'needs-quotes') : undefined;
  return warning ? fact('warning', 'warning', '', warning.message) : nothing;
}

function initialsOf(name: string): string {
  const [first = '', second] = name.split(/[\s._-]+/).filter(Boolean);
  return (second ? [[...first][0], [...second][0]] : [...first].slice(0, 2)).join('').toUpperCase();
}

function people({ assignees }: Card): unknown {
  if (assignees.length === 0) return nothing;
  const shown =
    assignees.length > 2 ? [initialsOf(assignees[0] as string), `+${assignees.length - 1}`] : assignees.map(initialsOf);
  const names = assignees.join(', ');
  return html`<span class="people" role="img" title=${names} aria-label="Assigned to ${names}">${shown.map((text) => html`<span>${text}</span>`)}</span>`;
}

function parentFact({ parent }: Card): unknown {
  if (!parent) return nothing;
  const progress = parentsById().get(parent)?.subtaskProgress;
  const fraction = progress ? ` ${progress.done}/${progress.total}` : '';
  return fact(
    'shrinks',
    'type-hierarchy-super',
    parent + fraction,
    `Subtask of ${parent}${fraction && `,${fraction} done`}`,
  );
}

const footFacts = (card: Card): TemplateResult =>
  html`${obstacleFact(card)}${claimFact(card)}${branchFacts(card)}${dueFact(card)}${parentFact(card)}${card.labels.slice(0, (view.git?.branches[card.path] ?? view.git?.advanced[card.path]) ? 0 : 4).map((label) => html`<span class="label">${label}</span>`)}`;

export function cardContent(card: Card): TemplateResult {
  return html`<div class="card-head">
      <span class="card-id">${card.id}</span>
      ${priorityFact(card)}
      ${card.points === null ? nothing : fact('points', undefined, String(card.points), `${card.points} points`)}
      ${progressFact(card.criteriaProgress, 'checklist', 'criteria')}
      ${progressFact(card.subtaskProgress, 'type-hierarchy-sub', 'subtasks')}
    </div>
    ${people(card)}
    <div class="card-title" data-path=${card.path} dir="auto" title=${card.title}>${card.title}</div>
    <div class="card-foot">${reviewFact(card) ?? runFact(card) ?? footFacts(card)}</div>${runButton(card)}`;
}
