import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { type Choice, isEnter, valueOfEvent } from './controls';
import { PlainElement } from './element';

let fieldCount = 0;

/** A line of text that saves on Enter or on leaving. What is typed stays when `value` changes underneath or saving fails. */
@customElement('ab-field')
export class TextField extends PlainElement {
  @property() value = '';
  @property() label = '';
  @property() placeholder = '';
  /** Grows to show a long value whole. */
  @property({ type: Boolean }) wraps = false;
  /** Says whether the text was taken. */
  @property({ attribute: false }) save: (text: string) => Promise<boolean> = async () => true;
  @property({ attribute: false }) suggest: ((typed: string) => Choice[]) | undefined;
  @state() private typed: string | undefined;
  @state() private isRefused = false;
  @state() private hasFocus = false;
  private isSaving = false;
  private readonly listId = `choices-${++fieldCount}`;

  private async commit(): Promise<void> {
    const { typed } = this;
    if (typed === undefined || this.isSaving) return;
    this.isSaving = true;
    this.isRefused = typed.trim() !== this.value && !(await this.save(typed.trim()));
    this.isSaving = false;
    if (this.isRefused) return;
    // In a field that adds to a list, more may have been typed while the last item was saved.
    const since = this.value === '' && this.typed?.startsWith(typed) ? this.typed.slice(typed.length) : this.typed;
    this.typed = this.typed === typed ? undefined : since;
  }

  private onKey(event: KeyboardEvent): void {
    if (isEnter(event)) {
      event.preventDefault();
      void this.commit();
    } else if (event.key === 'Escape' && this.typed !== undefined) {
      event.stopPropagation();
      [this.typed, this.isRefused] = [undefined, false];
    }
  }

  private onInput(event: Event): void {
    [this.typed, this.isRefused] = [valueOfEvent(event), false];
  }

  private onBlur(): void {
    this.hasFocus = false;
    // Leaving for another window, say to copy something, is not the end of typing.
    if (!this.isRefused && (this.value !== '' || document.hasFocus())) void this.commit();
  }

  private onFocus(): void {
    this.hasFocus = true;
  }

  protected override render(): TemplateResult {
    const text = live(this.typed ?? this.value);
    if (this.wraps) {
      return html`<textarea rows="1" aria-label=${this.label} aria-invalid=${this.isRefused} .value=${text} @input=${this.onInput} @keydown=${this.onKey} @blur=${this.onBlur}></textarea>`;
    }
    const choices = this.hasFocus ? this.suggest?.(this.typed ?? '') : undefined;
    return html`<input type="text" autocomplete="off" aria-label=${this.label} aria-invalid=${this.isRefused} placeholder=${this.placeholder}
        list=${this.suggest ? this.listId : nothing} .value=${text} @input=${this.onInput} @keydown=${this.onKey} @focus=${this.onFocus} @blur=${this.onBlur}>
      ${this.suggest ? html`<datalist id=${this.listId}>${choices?.map(([value, label]) => html`<option value=${value}>${label}</option>`)}</datalist>` : nothing}`;
  }
}
