import { html, type TemplateResult } from 'lit';
import type { Conflict, Side } from '../../ext/model/merge/segments';
import type { Card } from '../state/cards';
import { view } from '../state/view';
import { notice } from '../ui/controls';
import { button } from '../ui/toolkit';
import { resolveConflicts } from './actions';

/** The value without its key, and the stage without its rank. */
function shownSide({ field, ...sides }: Conflict, side: Side): string {
  const isKey = !/^(description|criteria|file)\b/.test(field);
  const lines = field === 'stage' ? (sides[side].split('\n')[0] ?? '') : sides[side];
  return (
    (isKey ? lines.slice(lines.indexOf(':') + 1) : lines).trim().slice(0, 4000) ||
    (field === 'file' ? 'Deleted' : 'Nothing')
  );
}

/** Both sides of each field in conflict, with one click to pick. Undefined if git has no conflict in this file. */
export function conflictPicker(card: Pick<Card, 'path'>): TemplateResult | undefined {
  const merging = view.git?.merging;
  const file = merging?.conflicts.find(({ path }) => path === card.path);
  if (!merging || !file) return undefined;
  const resolveAll = (label: string): TemplateResult =>
    html`<div class="actions">${button(label, () => resolveConflicts(), 'primary')}</div>`;
  const sides = (conflict: Conflict, pick?: (side: Side) => unknown): TemplateResult =>
    html`<div class="sides">${(['ours', 'theirs'] as const).map((side) => {
      const content = html`<span class="muted">${pick ? 'Take from ' : ''}${merging.names[side]}</span><span class="side-value">${shownSide(conflict, side)}</span>`;
      return pick
        ? html`<button type="button" class="side" @click=${() => pick(side)}>${content}</button>`
        : html`<div class="side">${content}</div>`;
    })}</div>`;

  if (file.isTwoTasks) {
    return html`<section>${notice('error', `Two different tasks were given the id ${file.id}. The one that is not yet upstream will get a new id.`)}${resolveAll('Keep both')}${file.fields.map((conflict) => sides(conflict))}</section>`;
  }
  if (file.fields.length === 0)
    return html`<section>${notice('info', 'The two sides fit together, so there is nothing to pick.')}${resolveAll('Resolve')}</section>`;
  return html`${notice('error', 'Both sides changed the same thing. Pick one for each; the rest is merged.')}${file.fields.map(
    (conflict) =>
      html`<section><h3>${conflict.field}</h3>${sides(conflict, (side) => resolveConflicts({ id: card.path, [side]: [conflict.field] }))}</section>`,
  )}`;
}
