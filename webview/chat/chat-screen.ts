import { html, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { ChatIntent } from '../../ext/hosts/session/chat-requests';
import { sourceId } from '../../ext/model/chat/pieces';
import { MODES } from '../../ext/model/chat/thread';
import { titleCase } from '../../ext/model/words';
import { cards } from '../state/cards';
import { view } from '../state/view';
import '../styles/chat.css';
import { iconButton } from '../ui/controls';
import { changeSettings, focusComposer, loadThread, newThread, reloadThread, switchMode } from './actions';
import './composer';
import './memory-panel';
import { ChatElement, chat, isBusy, isSaved, type Panel, setChat, setDraft } from './state';
import './threads-panel';
import './tools-panel';
import './conversation';

const PANELS: Record<Panel, [icon: string, title: string, element: TemplateResult]> = {
  threads: ['history', 'Threads', html`<ab-threads class="chat-panel"></ab-threads>`],
  memory: ['bookmark', 'Memory', html`<ab-memory class="chat-panel"></ab-memory>`],
  tools: ['tools', 'Tools', html`<ab-tools class="chat-panel"></ab-tools>`],
};

let folder: string | undefined;
let restored: Promise<unknown> | undefined;

/** Waits until the chat is first wanted, since the page starts before it has a board. */
function restore(): Promise<unknown> {
  folder ??= cards.info?.folder;
  restored ??= Promise.resolve(view.chat.thread && loadThread(view.chat.thread));
  return restored;
}

/** The other page or a terminal may have written to the thread meanwhile. */
function catchUp(): void {
  if (isSaved() && !isBusy()) void reloadThread();
}
window.addEventListener('focus', catchUp);

@customElement('ab-chat')
export class ChatScreen extends ChatElement {
  override connectedCallback(): void {
    super.connectedCallback();
    Object.assign(this, { role: 'complementary', ariaLabel: 'Chat' });
    if (document.hasFocus()) focusComposer();
    catchUp();
    void restore();
  }

  protected override willUpdate(): void {
    if (folder === cards.info?.folder) return;
    folder = cards.info?.folder;
    newThread();
    setDraft({ attach: [] });
  }

  protected override render(): TemplateResult {
    const { panel, thread } = chat;
    const { mode, title } = thread.settings;
    const panelButton = (name: Panel): TemplateResult =>
      iconButton(
        PANELS[name][0],
        PANELS[name][1],
        () => setChat({ panel: panel === name ? undefined : name, panelText: {} }),
        { pressed: panel === name },
      );
    return html`<header class="chat-head">
        ${
          panel
            ? html`${iconButton('arrow-left', 'Back to the chat', () => setChat({ panel: undefined }))}<h2>${PANELS[panel][1]}</h2>`
            : html`<div class="modes" role="group" aria-label="Mode">${MODES.map((one) => html`<button type="button" aria-pressed=${one === mode} @click=${() => switchMode(one)}>${titleCase(one)}</button>`)}</div><h2 title=${title}>${title || 'Chat'}</h2>`
        }
        ${iconButton('add', 'New thread', () => newThread())}${(Object.keys(PANELS) as Panel[]).map(panelButton)}
      </header>
      ${panel ? PANELS[panel][2] : html`<ab-conversation></ab-conversation><ab-composer></ab-composer>`}`;
  }
}

/** What Explain, Fix or the like filled in last. Untouched, it gives way to the next. */
let stockText: string | undefined;

/** Fills the message in, after anything that is typed already. The user sends it. */
export async function followChatIntent({ text, attach = [], coach, mode }: ChatIntent): Promise<void> {
  await restore();
  if (mode) switchMode(mode);
  if (coach) changeSettings({ coach });
  const { draft } = chat;
  const ids = attach.map(sourceId);
  const typed = text && draft.text === stockText ? '' : draft.text;
  if (text && attach.length > 0) stockText = text;
  setChat({ panel: undefined });
  setDraft({
    text: [typed, text !== typed && text].filter(Boolean).join('\n\n'),
    attach: [...draft.attach.filter((source) => !ids.includes(sourceId(source))), ...attach],
    removed: draft.removed.filter((id) => !ids.includes(id)),
  });
  focusComposer();
}
