import { html, type TemplateResult } from 'lit';
import { ref } from 'lit/directives/ref.js';
import { setView } from '../state/view';
import { iconButton } from './controls';

export const closeDialog = (): void => document.querySelector('dialog')?.close();

const showModal = (element: Element | undefined): void =>
  queueMicrotask(() => (element as HTMLDialogElement | undefined)?.showModal());

export function dialog(title: string, content: unknown): TemplateResult {
  return html`<dialog ${ref(showModal)} aria-labelledby="dialog-title" @close=${() => setView({ dialog: undefined })}>
    <div class="dialog-head"><h2 id="dialog-title">${title}</h2>${iconButton('close', 'Close (Esc)', closeDialog)}</div>
    ${content}
  </dialog>`;
}
