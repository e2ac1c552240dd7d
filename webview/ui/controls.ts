import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';

export const icon = (name: string): TemplateResult => html`<i class="codicon codicon-${name}" aria-hidden="true"></i>`;

export function iconButton(
  name: string,
  label: string,
  onClick: () => unknown,
  { pressed, disabled }: { pressed?: boolean; disabled?: boolean } = {},
): TemplateResult {
  return html`<button type="button" class="icon-button" title=${label} aria-label=${label} aria-pressed=${pressed ?? nothing} ?disabled=${disabled} @click=${onClick}>${icon(name)}</button>`;
}

export const linkButton = (label: unknown, onClick: () => unknown): TemplateResult =>
  html`<button type="button" class="link" @click=${onClick}>${label}</button>`;

export type Choice = readonly [value: string, label: string];

/** A native select. The toolkit's dropdown shows a wrong value when options and value change together. */
export function select(
  label: string,
  choices: readonly Choice[],
  value: string,
  onPick: (value: string) => unknown,
): TemplateResult {
  return html`<select aria-label=${label} title=${label} @change=${(event: Event) => onPick((event.target as HTMLSelectElement).value)}>
    ${choices.map(([key, text]) => html`<option value=${key} .selected=${live(key === value)}>${text}</option>`)}
  </select>`;
}

/** Enter also ends an input method's composition, which must not submit. Safari marks that only with key code 229. */
export const isEnter = (event: KeyboardEvent): boolean =>
  event.key === 'Enter' && !event.isComposing && event.keyCode !== 229;

export const valueOfEvent = (event: Event): string => (event.target as HTMLInputElement).value;

/** A small fact on a card. `label` is its tooltip, and what a screen reader says. */
export function fact(kind: string, iconName: string | undefined, text: string, label: string): TemplateResult {
  return html`<span class="fact ${kind}" role="img" title=${label} aria-label=${label}>${iconName ? icon(iconName) : nothing}${text ? html`<span>${text}</span>` : nothing}</span>`;
}

export const notice = (kind: string, text: unknown, action: unknown = nothing): TemplateResult =>
  html`<div class="notice ${kind}">${icon(kind)}<span>${text} ${action}</span></div>`;
