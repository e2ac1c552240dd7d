import './planning.css';
import { html, nothing, type TemplateResult } from 'lit';
import type { Group } from '../../ext/model/planning/groups';
import type { Progress } from '../../ext/model/task';
import { problemNotice } from '../advice';
import { STAGE_ICONS } from '../board/columns';
import { conflictPicker } from '../git/conflict-picker';
import { openFile, reverse, showToast } from '../state/actions';
import { type Card, cards } from '../state/cards';
import { fact, icon, linkButton } from '../ui/controls';
import { spinner } from '../ui/toolkit';

export const loading = (label: string): TemplateResult => html`<main class="welcome">${spinner(label)}</main>`;

export const emptyState = (title: string, text: string, actions: unknown): TemplateResult =>
  html`<main class="welcome"><h1>${title}</h1><p>${text}</p><div class="actions">${actions}</div></main>`;

export function meter({ done, total }: Progress, label: string, kind = ''): TemplateResult {
  const share = total > 0 ? Math.min(1, done / total) : 0;
  return html`<div class="meter ${kind}"><span>${label}</span><div aria-hidden="true"><div .style=${`width:${share * 100}%`}></div></div></div>`;
}

export function stageIcon(card: Card): TemplateResult {
  const { kind = 'done', name = card.stage } = cards.stageOf(card) ?? {};
  return html`<span class="kind-${kind}" role="img" title=${name} aria-label=${name}>${icon(STAGE_ICONS[kind])}</span>`;
}

export const pointsFact = ({ points }: Pick<Card, 'points'>): unknown =>
  points === null ? nothing : fact('points', undefined, String(points), `${points} points`);

const problemNotices = (problems: Group['problems']): unknown =>
  problems.map(({ path, line, severity, message }) =>
    problemNotice(
      severity,
      message,
      linkButton(`Open line ${line}`, () => openFile(path, line)),
    ),
  );

/** What is wrong with a plan's or a sprint's file, and the way to mend it. */
export const fileNotices = (group: Group, problems = group.problems): unknown =>
  conflictPicker(group) ?? problemNotices(problems);

export const offerUndo = (text: string): void =>
  showToast({ text, action: { label: 'Undo', run: () => reverse('undo') } });
