import { html, nothing, type TemplateResult } from 'lit';
import { messageOf } from '../../ext/model/errors';
import { problemNotice } from '../advice';
import { changed } from '../state/signal';
import { setView } from '../state/view';
import { type Choice, isEnter, select, valueOfEvent } from '../ui/controls';
import { closeDialog } from '../ui/dialog';
import { button } from '../ui/toolkit';

interface FormField {
  label: string;
  value: string;
  type?: 'number' | 'date';
  placeholder?: string;
  choices?: Choice[];
}

interface Form<Key extends string> {
  title: string;
  intro?: string;
  fields: Partial<Record<Key, FormField>>;
  submit: string;
  /** Gets the values that the user changed. A refusal is shown in the dialog. */
  save(changes: Partial<Record<Key, string>>): Promise<unknown>;
  remove?(): Promise<unknown>;
}

export function openForm<Key extends string>({ title, intro, fields, submit, save, remove }: Form<Key>): void {
  const changes: Partial<Record<Key, string>> = {};
  let error = '';
  let isSending = false;
  const send = async (request: () => Promise<unknown>): Promise<void> => {
    if (isSending) return;
    isSending = true;
    await request().then(closeDialog, (cause: unknown) => {
      error = messageOf(cause);
    });
    isSending = false;
    changed();
  };
  const saveAll = (): Promise<void> => send(() => save(changes));
  const row = ([key, field]: [string, unknown], index: number): TemplateResult => {
    const { label, value, type = 'text', placeholder = '', choices } = field as FormField;
    const set = (text: string): unknown => Object.assign(changes, { [key]: text });
    const control = choices
      ? select(label, choices, changes[key as Key] ?? value, set)
      : html`<input type=${type} ?autofocus=${index === 0} placeholder=${placeholder} .value=${value} @input=${(event: Event) => set(valueOfEvent(event))} @keydown=${(event: KeyboardEvent) => isEnter(event) && saveAll()}>`;
    return html`<label>${label} ${control}</label>`;
  };
  const content = (): TemplateResult =>
    html`<div class="form">${intro ? html`<p>${intro}</p>` : nothing}${Object.entries(fields).map(row)}</div>
      <div role="alert">${error ? problemNotice('error', error) : nothing}</div>
      <div class="actions">${button(submit, saveAll, 'primary')}${remove ? button('Delete', () => send(remove)) : nothing}</div>`;
  setView({ dialog: { kind: 'own', title, content } });
}
