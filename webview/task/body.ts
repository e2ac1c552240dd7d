import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { live } from 'lit/directives/live.js';
import { outline, withoutCriteria } from '../../ext/model/body';
import { BoardError, messageOf } from '../../ext/model/errors';
import { fold } from '../../ext/model/words';
import { problemNotice } from '../advice';
import { call } from '../host';
import { cards } from '../state/cards';
import { type Draft, setView, view } from '../state/view';
import { iconButton, isEnter, linkButton, notice, valueOfEvent } from '../ui/controls';
import { focusSoon, LiveElement } from '../ui/element';
import { renderMarkdown } from '../ui/markdown';
import { MODIFIER } from '../ui/platform';
import { button } from '../ui/toolkit';
import { fileLink } from './file-link';

/** A longer text is folded, so that the fields below it stay near. */
const [FOLDED_CHARACTERS, FOLDED_LINES] = [900, 16];

export const draftKey = (id: string): string => `${cards.info?.folder} ${id}`;

/** The body without what the pane shows elsewhere: the criteria, and headings that repeat ours. */
function prose(body: string, title: string): string {
  const parts = outline(body, 0);
  const repeated = parts.headings
    .slice(0, 2)
    .filter((heading) => [fold(title), 'description'].includes(fold(heading.title)));
  return withoutCriteria(body, parts, repeated);
}

/** A task's text, and its editor. A draft lives outside this element, so nothing that happens to the file or the pane loses it. */
@customElement('ab-body')
export class TaskBody extends LiveElement {
  @property({ attribute: false }) task!: { id: string; path: string; title: string; body: string };
  @state() private failure: unknown;
  @state() private isUnfolded = false;

  private get draft(): Draft | undefined {
    return view.drafts[draftKey(this.task.id)];
  }

  private setDraft(draft: Draft | undefined): void {
    setView({ drafts: { ...view.drafts, [draftKey(this.task.id)]: draft } });
    if (!draft) this.failure = undefined;
  }

  private startEditing(): void {
    this.setDraft({ base: this.task.body, text: this.task.body });
    focusSoon('.body-editor');
  }

  private async save({ base, text }: Draft): Promise<void> {
    try {
      await call('edit', { id: this.task.path, body: text, baseBody: base });
      const { draft } = this;
      this.setDraft(draft && draft.text !== text ? { base: text, text: draft.text } : undefined);
      if (!this.draft) focusSoon('.detail');
    } catch (error) {
      this.failure = error;
    }
  }

  private failureNotice(draft: Draft): unknown {
    const { failure, task } = this;
    if (!(failure instanceof BoardError && failure.code === 'stale'))
      return failure ? problemNotice('error', messageOf(failure)) : nothing;
    return html`${notice(
      'error',
      `${failure.message} Work the file's text, below, into yours.`,
      linkButton('Save mine over it', () => this.save({ ...draft, base: task.body })),
    )}
      <pre>${task.body.trim()}</pre>`;
  }

  private editor(draft: Draft): TemplateResult {
    const onKey = (event: KeyboardEvent): unknown =>
      isEnter(event) && (event.ctrlKey || event.metaKey) && this.save(draft);
    const hasMoved = draft.base !== this.task.body && !this.failure;
    return html`<textarea class="body-editor" aria-label="Text of the task, in Markdown" .value=${live(draft.text)} @keydown=${onKey}
        @input=${(event: Event) => this.setDraft({ ...draft, text: valueOfEvent(event) })}></textarea>
      <div role="status">${hasMoved ? notice('info', 'The file has changed since you began. Saving keeps both changes.') : this.failureNotice(draft)}</div>
      <div class="actions">${button('Save', () => this.save(draft), 'primary')}${button('Discard', () => this.setDraft(undefined))}<span class="muted">${MODIFIER}+Enter saves</span></div>`;
  }

  private rendered(): unknown {
    const text = prose(this.task.body, this.task.title);
    const shown = text.replace(/<!--.*?-->/g, '').trim();
    if (!shown) return linkButton('Say what and why', () => this.startEditing());
    const isLong = shown.length > FOLDED_CHARACTERS || shown.split('\n', FOLDED_LINES + 1).length > FOLDED_LINES;
    const { isUnfolded } = this;
    const toggle = linkButton(isUnfolded ? 'Show less' : 'Show all', () =>
      Object.assign(this, { isUnfolded: !isUnfolded }),
    );
    return html`<div class="markdown ${isLong && !isUnfolded ? 'is-folded' : ''}" dir="auto">${renderMarkdown(text, { localLink: (url, content) => fileLink(this.task.path, url, content) })}</div>${isLong ? toggle : nothing}`;
  }

  protected override render(): TemplateResult {
    const { draft, task } = this;
    return html`<section>
      <div class="section-head"><h3>Description</h3>${draft ? nothing : iconButton('edit', 'Edit the text', () => this.startEditing())}</div>
      ${draft ? this.editor(draft) : guard([task.body, task.title, this.isUnfolded], () => this.rendered())}
    </section>`;
  }
}
