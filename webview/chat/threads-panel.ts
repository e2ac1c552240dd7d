import { html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { ThreadSummary } from '../../ext/commands/chat/threads';
import { plural, titleCase } from '../../ext/model/words';
import { problemNotice } from '../advice';
import { call } from '../host';
import { attempt, openFile, showToast } from '../state/actions';
import { cards } from '../state/cards';
import { type Choice, iconButton, isEnter, valueOfEvent } from '../ui/controls';
import { focusSoon, PlainElement } from '../ui/element';
import { Loaded } from '../ui/loaded';
import '../ui/text-field';
import { button } from '../ui/toolkit';
import { openThread, reloadThread } from './actions';
import { chat } from './state';

type Action = 'rename' | 'attach' | 'delete';

const MOST_SUGGESTED = 20;

const tasksLike = (typed: string): Choice[] =>
  cards.all
    .filter(({ id, title }) => `${id} ${title}`.toLowerCase().includes(typed.toLowerCase()))
    .slice(0, MOST_SUGGESTED)
    .map(({ id, title }) => [id, title]);

@customElement('ab-threads')
export class ThreadsPanel extends PlainElement {
  @state() private text = '';
  @state() private changes = 0;
  @state() private open: { id: string; action: Action } | undefined;
  @state() private suggested = tasksLike('');
  private readonly threads = new Loaded<ThreadSummary[]>(this);

  private async change(id: string, request: Promise<unknown>): Promise<boolean> {
    if (!(await attempt(request))) return false;
    this.open = undefined;
    this.changes++;
    if (id === chat.thread.id) await reloadThread();
    return true;
  }

  private async attach(id: string, task: string): Promise<boolean> {
    const request = call('attachThread', { id, task }).then((done) => {
      showToast({
        text: `Saved as a session log of ${done.task}`,
        action: { label: 'Open the task', run: () => openFile(done.taskPath) },
      });
      return done;
    });
    return this.change(id, request);
  }

  private suggest(event: Event): void {
    this.suggested = tasksLike(valueOfEvent(event));
  }

  private form({ id, title }: ThreadSummary): unknown {
    const action = this.open?.id === id && this.open.action;
    if (action === 'rename')
      return html`<ab-field label="Title" .value=${title} .save=${(typed: string) => this.change(id, call('editThread', { id, title: typed }))}></ab-field>`;
    if (action === 'attach')
      return html`<input type="text" list="thread-tasks" aria-label="Task" placeholder="A task's id, then Enter" @input=${this.suggest} @keydown=${(event: KeyboardEvent) => isEnter(event) && this.attach(id, valueOfEvent(event))}>
        <datalist id="thread-tasks">${this.suggested.map(([value, label]) => html`<option value=${value}>${label}</option>`)}</datalist>
        <p class="muted">The log goes in the repository, without attached files or tool output.</p>`;
    return action
      ? html`<div class="actions">${button('Delete for good', () => this.change(id, call('deleteThread', { id })), 'primary')}</div>`
      : nothing;
  }

  private row(thread: ThreadSummary): TemplateResult {
    const { id, title, mode, agent, messages, updated, excerpt } = thread;
    const toggle = (name: string, label: string, action: Action): TemplateResult => {
      const isOpen = this.open?.id === id && this.open.action === action;
      const onClick = (): void => {
        this.open = isOpen ? undefined : { id, action };
        focusSoon('ab-threads .rows input');
      };
      return iconButton(name, label, onClick, { pressed: isOpen });
    };
    const facts = [
      titleCase(mode),
      agent,
      plural(messages, 'message'),
      new Date(updated).toLocaleDateString(undefined, { month: 'short', day: 'numeric' }),
    ];
    return html`<li>
      <button type="button" class="title" aria-current=${id === chat.thread.id} @click=${() => openThread(id)}>${title}</button>
      ${excerpt && excerpt !== title ? html`<p class="muted">${excerpt}</p>` : nothing}
      <div class="row-line"><small>${facts.filter(Boolean).join(' · ')}</small>${toggle('edit', 'Rename', 'rename')}${toggle('link', 'Attach to a task', 'attach')}${toggle('trash', 'Delete', 'delete')}</div>
      ${this.form(thread)}
    </li>`;
  }

  protected override render(): TemplateResult {
    const { text } = this;
    this.threads.follow(`${this.changes} ${text}`, () => call('threads', { text }));
    const { value, error } = this.threads;
    const search = (event: Event): void => {
      this.text = valueOfEvent(event);
    };
    return html`<input type="search" aria-label="Search threads" placeholder="Search titles and messages" @input=${search}>
      ${error ? problemNotice('error', error) : nothing}
      ${value?.length === 0 ? html`<p class="muted">${text ? 'No thread has those words.' : 'No threads yet. Each one saves itself from its first message.'}</p>` : nothing}
      <ul class="rows">${value?.map((thread) => this.row(thread))}</ul>`;
  }
}
