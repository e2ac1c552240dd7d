import { html, type TemplateResult } from 'lit';
import { ref } from 'lit/directives/ref.js';
import { setView } from '../state/view';
import { iconButton } from './controls';
import { button } from './toolkit';

export const closeDialog = (): void => document.querySelector('dialog')?.close();

const showModal = (element: Element | undefined): void =>
  queueMicrotask(() => (element as HTMLDialogElement | undefined)?.showModal());

export function dialog(title: string, content: unknown): TemplateResult {
  return html`<dialog ${ref(showModal)} aria-labelledby="dialog-title" @close=${() => setView({ dialog: undefined })}>
    <div class="dialog-head"><h2 id="dialog-title">${title}</h2>${iconButton('close', 'Close (Esc)', closeDialog)}</div>
    ${content}
  </dialog>`;
}

export function confirmAction(title: string, text: string, label: string, act: () => unknown): void {
  const agree = (): void => {
    closeDialog();
    act();
  };
  const content = (): unknown =>
    html`<p>${text}</p><div class="actions">${button(label, agree, 'primary')}${button('Cancel', closeDialog)}</div>`;
  setView({ dialog: { kind: 'own', title, content } });
}
