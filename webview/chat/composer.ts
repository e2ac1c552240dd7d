import { html, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import type { Completion } from '../../ext/commands/chat/complete';
import type { Preview } from '../../ext/commands/chat/preview';
import type { ResultOf } from '../../ext/commands/table';
import { mentionAtEnd, mentionOf } from '../../ext/model/chat/mentions';
import { messageOf } from '../../ext/model/errors';
import { problemNotice } from '../advice';
import { modelPicker } from '../agents/model-picker';
import { askHost, call } from '../host';
import { showScreen } from '../screens';
import { cards } from '../state/cards';
import { view } from '../state/view';
import { type Choice, icon, iconButton, isEnter, linkButton, notice, select, valueOfEvent } from '../ui/controls';
import { Loaded } from '../ui/loaded';
import { changeSettings, inputFor, send, stop } from './actions';
import { contextChips, KIND_ICONS, remove, usageBar } from './chips';
import { ChatElement, chat, type Draft, EMPTY_DRAFT, isBusy, setChat, setDraft } from './state';

const PAUSE_MS = 150;
const UNSETTLED_MS = 700;

/** Where a message is typed, with everything that will go with it. */
@customElement('ab-composer')
export class Composer extends ChatElement {
  @query('textarea') private box!: HTMLTextAreaElement;
  @state() private completions: Completion[] = [];
  @state() private chosen = 0;
  private readonly agents = new Loaded<ResultOf<'agents'>>(this);
  private previewed: unknown[] = [];
  private timer: number | undefined;
  private asked = { preview: 0, completion: 0 };

  /** So that the list of files is ready before the first `#`. */
  protected override firstUpdated(): void {
    askHost({ type: 'completeMention', sigil: '#', query: '' }).catch(() => {});
  }

  private preview(delay = PAUSE_MS): void {
    const turn = ++this.asked.preview;
    const settle = (update: Parameters<typeof setChat>[0]): void => {
      if (turn !== this.asked.preview) return;
      setChat({ ...update, isPreviewing: false });
      if (update?.preview?.isUnsettled && this.isConnected) this.preview(UNSETTLED_MS);
    };
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => {
      setChat({ isPreviewing: true });
      askHost<Preview>({ type: 'previewChat', input: inputFor(chat.draft) }).then(
        (preview) => settle({ preview }),
        (error: unknown) => settle({ preview: undefined, error: messageOf(error) }),
      );
    }, delay);
  }

  protected override willUpdate(): void {
    const { draft, thread } = chat;
    const inputs = [
      draft,
      thread.settings,
      isBusy(),
      view.recordsVersion,
      thread.settings.mode === 'agile' && cards.all,
    ];
    const isTyping = draft.text !== (this.previewed[0] as Draft | undefined)?.text && chat.preview !== undefined;
    if (inputs.some((input, at) => input !== this.previewed[at])) this.preview(isTyping ? PAUSE_MS : 0);
    this.previewed = inputs;
    this.agents.follow(view.recordsVersion, () => call('agents', {}));
  }

  private mention(): ReturnType<typeof mentionAtEnd> {
    return mentionAtEnd(this.box.value.slice(0, this.box.selectionStart));
  }

  private closeCompletions(): void {
    this.asked.completion++;
    this.completions = [];
  }

  private async onInput(event: Event): Promise<void> {
    setDraft({ text: valueOfEvent(event) });
    const mention = this.mention();
    if (!mention) return this.closeCompletions();
    const turn = ++this.asked.completion;
    const found = await askHost<Completion[]>({ type: 'completeMention', ...mention }).catch(() => []);
    if (turn === this.asked.completion) [this.completions, this.chosen] = [found, 0];
  }

  private complete({ kind, name }: Completion): void {
    const mention = this.mention();
    this.closeCompletions();
    if (!mention) return;
    this.box.setRangeText(
      `${mentionOf(kind === 'agent' ? '@' : mention.sigil, name)} `,
      mention.start,
      this.box.selectionStart,
      'end',
    );
    setDraft({ text: this.box.value });
  }

  private onKey(event: KeyboardEvent): void {
    const { completions, chosen } = this;
    const [completion, step] = [completions[chosen], { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    const isSubmit = isEnter(event) && !event.shiftKey;
    // `#123` is text, so Enter sends it as it is. So it does a name that is complete.
    const isAsTyped = (): boolean =>
      /^\d+$/.test(this.mention()?.query ?? '') || completion?.name === this.mention()?.query;
    if (event.isComposing) return;
    if (completion && step) this.chosen = (chosen + step + completions.length) % completions.length;
    else if (completion && (event.key === 'Tab' || (isSubmit && (chosen > 0 || !isAsTyped()))))
      this.complete(completion);
    else if (event.key === 'Escape' && completion) this.closeCompletions();
    else if (event.key === 'Escape' && chat.draft.replaces) setChat({ draft: EMPTY_DRAFT });
    else if (isSubmit) {
      this.closeCompletions();
      void send();
    } else return;
    event.preventDefault();
  }

  protected override updated(): void {
    if (this.completions.length > 0) this.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: 'nearest' });
  }

  private completionList(): unknown {
    const option = (completion: Completion, at: number): TemplateResult => {
      const { kind, name, detail } = completion;
      const split = detail === undefined ? name.lastIndexOf('/', name.length - 2) + 1 : 0;
      return html`<li id="completion-${at}" role="option" aria-selected=${at === this.chosen} title=${detail ?? name} @click=${() => this.complete(completion)}>
        ${icon(KIND_ICONS[kind] as string)}<span>${name.slice(split)}</span><small>${detail ?? name.slice(0, split)}</small></li>`;
    };
    if (this.completions.length === 0) return nothing;
    return html`<ul id="completions" class="completions" role="listbox" tabindex="0" aria-label="Suggestions" @mousedown=${(event: Event) => event.preventDefault()}>${this.completions.map(option)}</ul>`;
  }

  private notices(): TemplateResult {
    const { preview, error, draft } = chat;
    // A name that is still being typed is no mistake yet.
    const obstacles = this.completions.length > 0 ? [] : (preview?.obstacles ?? []);
    const isRepeat = obstacles.some(({ message }) => error?.includes(message));
    return html`<div class="composer-notices" role="status">
      ${
        draft.replaces
          ? notice(
              'edit',
              'Editing an earlier message.',
              linkButton('Cancel', () => setChat({ draft: EMPTY_DRAFT })),
            )
          : nothing
      }
      ${obstacles.map(({ id, message }) => notice(isRepeat ? 'error' : 'warning', message, id ? linkButton(id.startsWith('mention:') ? 'Keep as text' : 'Remove', () => remove(id)) : nothing))}
      ${
        error && !isRepeat
          ? problemNotice('error', error)
          : preview?.backendProblem
            ? problemNotice(
                'warning',
                preview.backendProblem.split('\n')[0] as string,
                linkButton('Set up a model', () => showScreen('agents')),
              )
            : nothing
      }
      ${
        preview?.idleServers.length
          ? notice(
              'plug',
              `Not running: ${preview.idleServers.join(', ')}.`,
              linkButton('See MCP servers', () => setChat({ panel: 'tools' })),
            )
          : nothing
      }
      ${preview?.coaching ? notice('mortar-board', preview.coaching) : nothing}
    </div>`;
  }

  protected override render(): TemplateResult {
    const { agent, backend, model, coach } = chat.thread.settings;
    const agents = (this.agents.value ?? []).map(({ id, name }): Choice => [id, name]);
    const isOpen = this.completions.length > 0;
    return html`<div class="composer">
      ${this.notices()}${contextChips()}
      <div class="typing">
        ${this.completionList()}
        <textarea rows="2" aria-label="Message" placeholder="Message, #file or @agent" aria-autocomplete="list" aria-controls=${isOpen ? 'completions' : nothing} aria-activedescendant=${isOpen ? `completion-${this.chosen}` : nothing}
          .value=${live(chat.draft.text)} @input=${this.onInput} @keydown=${this.onKey} @focus=${() => this.preview()} @blur=${this.closeCompletions} @click=${this.closeCompletions}></textarea>
      </div>
      <div class="pickers">
        ${select('Agent', [['', 'No agent'], ...agents], agent, (id) => changeSettings({ agent: id }))}
        ${modelPicker({ backend: backend || undefined, model: model || undefined }, (picked) => changeSettings({ backend: picked.backend ?? '', model: picked.model ?? '' }))}
        ${iconButton('mortar-board', 'Coach', () => changeSettings({ coach: !coach }), { pressed: coach })}
        ${isBusy() ? iconButton('debug-stop', 'Stop', stop) : iconButton('send', 'Send (Enter)', send, { disabled: !chat.draft.text.trim() })}
      </div>
      ${usageBar()}
    </div>`;
  }
}
