import { html, nothing, type TemplateResult } from 'lit';
import type { Screen } from '../ext/hosts/session/protocol';
import { setView, view } from './state/view';
import { icon } from './ui/controls';

/** Each screen's code runs when it is first shown, so that the board's first paint does not wait for it. */
const SCREENS: Record<Exclude<Screen, 'board'>, [load: () => Promise<unknown>, element: TemplateResult]> = {
  plans: [() => import('./planning/plans-screen'), html`<ab-plans class="screen"></ab-plans>`],
  sprints: [() => import('./planning/sprints-screen'), html`<ab-sprints class="screen"></ab-sprints>`],
  insights: [() => import('./planning/insights-screen'), html`<ab-insights class="screen"></ab-insights>`],
  agents: [() => import('./agents/agents-screen'), html`<ab-agents class="screen"></ab-agents>`],
};

export const loadChat = (): Promise<typeof import('./chat/chat-screen')> => import('./chat/chat-screen');

/** `item` is the id of the plan, sprint or agent to show there. */
export const showScreen = (screen: Screen, item?: string): void =>
  setView({ screen, screenItem: item, ...(view.isNarrow && { open: undefined, showsChat: false }) });

export const showChat = (showsChat = true): void => setView({ showsChat, ...(view.isNarrow && { open: undefined }) });

export function otherScreen(screen: Exclude<Screen, 'board'>): TemplateResult {
  const [load, element] = SCREENS[screen];
  void load();
  return element;
}

export function chatPane(): unknown {
  if (!view.showsChat) return nothing;
  void loadChat();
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
