import { html, nothing, type TemplateResult } from 'lit';
import type { Screen } from '../ext/hosts/session/protocol';
import { setView, view } from './state/view';
import { icon } from './ui/controls';

export const OTHER_SCREENS: Record<Exclude<Screen, 'board'>, TemplateResult> = {
  plans: html`<ab-plans class="screen"></ab-plans>`,
  sprints: html`<ab-sprints class="screen"></ab-sprints>`,
  insights: html`<ab-insights class="screen"></ab-insights>`,
  agents: html`<ab-agents class="screen"></ab-agents>`,
};

/** `item` is the id of the plan, sprint or agent to show there. */
export const showScreen = (screen: Screen, item?: string): void =>
  setView({ screen, screenItem: item, ...(view.isNarrow && { open: undefined, showsChat: false }) });

export const showChat = (showsChat = true): void => setView({ showsChat, ...(view.isNarrow && { open: undefined }) });

export function chatPane(): unknown {
  if (!view.showsChat) return nothing;
  return html`<ab-chat ?inert=${view.isNarrow && view.open !== undefined}></ab-chat>`;
}

const TABS: [Screen, string, string][] = [
  ['board', 'project', 'Board'],
  ['plans', 'type-hierarchy', 'Plans'],
  ['sprints', 'milestone', 'Sprints'],
  ['insights', 'graph-line', 'Insights'],
  ['agents', 'hubot', 'Agents'],
];

/** Where there is room the chat stands beside any screen. Where there is none it is one of them. */
export function navigation(): TemplateResult {
  const isCovered = view.isNarrow && view.showsChat;
  return html`<nav class="screens" aria-label="Screens">
    ${TABS.map(([screen, name, label]) => html`<button type="button" aria-current=${view.screen === screen && !isCovered ? 'page' : nothing} @click=${() => showScreen(screen)}>${icon(name)}${label}</button>`)}
    <button type="button" aria-pressed=${view.showsChat} @click=${() => showChat(view.isNarrow || !view.showsChat)}>${icon('comment-discussion')}Chat</button>
  </nav>`;
}
