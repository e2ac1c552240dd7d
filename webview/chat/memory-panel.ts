import { html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import type { Memory } from '../../ext/model/memory';
import { MEMORY_KINDS } from '../../ext/model/memory-kinds';
import { titleCase } from '../../ext/model/words';
import { problemNotice } from '../advice';
import { call } from '../host';
import { openFile } from '../state/actions';
import { view } from '../state/view';
import { type Choice, iconButton, notice, select, valueOfEvent } from '../ui/controls';
import { LiveElement } from '../ui/element';
import { Loaded } from '../ui/loaded';
import { button } from '../ui/toolkit';
import { forget, remember } from './actions';
import { chat } from './state';

const MOST_SHOWN = 100;
const KINDS = MEMORY_KINDS.map((kind): Choice => [kind, titleCase(kind)]);

const row = ({ id, path, kind, text, tags, problems }: Memory): TemplateResult =>
  html`<li>
    <p class="clamped">${text}</p>
    ${problems.map(({ severity, line, message }) => notice(severity, `Line ${line}: ${message}`))}
    <div class="row-line"><small>${[titleCase(kind), ...tags].join(' · ')}</small>${iconButton('go-to-file', 'Open the file', () => openFile(path))}${iconButton('trash', 'Forget', () => forget(id))}</div>
  </li>`;

@customElement('ab-memory')
export class MemoryPanel extends LiveElement {
  @state() private fields = { search: '', memory: '', kind: 'knowledge', ...chat.panelText };
  private readonly memories = new Loaded<Memory[]>(this);

  private set(update: Partial<typeof this.fields>): void {
    this.fields = { ...this.fields, ...update };
  }

  private async add(): Promise<void> {
    if (await remember(this.fields.memory, this.fields.kind)) this.set({ memory: '', search: '' });
  }

  protected override render(): TemplateResult {
    const { search, memory, kind } = this.fields;
    this.memories.follow(`${view.recordsVersion} ${search}`, () => call('memories', { text: search }));
    const { value, error } = this.memories;
    return html`<textarea aria-label="What to remember" placeholder="A fact for later chats, runs and teammates" .value=${live(memory)} @input=${(event: Event) => this.set({ memory: valueOfEvent(event) })}></textarea>
      <div class="row-line">${select('Kind', KINDS, kind, (picked) => this.set({ kind: picked }))}${button('Remember', () => this.add(), 'primary')}</div>
      <input type="search" aria-label="Search memories" placeholder="Search memories" .value=${live(search)} @input=${(event: Event) => this.set({ search: valueOfEvent(event) })}>
      ${error ? problemNotice('error', error) : nothing}
      ${value?.length === 0 ? html`<p class="muted">${search ? 'No memory has those words.' : 'Nothing yet. Each memory is a file that the team shares by git, and is sent only where its words match.'}</p>` : nothing}
      <ul class="rows">${value?.slice(0, MOST_SHOWN).map(row)}</ul>
      ${value && value.length > MOST_SHOWN ? html`<p class="muted">${value.length - MOST_SHOWN} more. Search to find them.</p>` : nothing}`;
  }
}
