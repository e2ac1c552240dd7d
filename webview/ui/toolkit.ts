// The toolkit is no longer maintained, so only this module knows it.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeProgressRing,
} from '@vscode/webview-ui-toolkit';
import { html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeCheckbox(), vsCodeProgressRing());

export function button(
  label: string,
  onClick: () => unknown,
  appearance: 'primary' | 'secondary' = 'secondary',
): TemplateResult {
  return html`<vscode-button appearance=${appearance} @click=${onClick}>${label}</vscode-button>`;
}

export function checkbox(label: unknown, checked: boolean, onToggle: (checked: boolean) => unknown): TemplateResult {
  // It also fires when we set `checked` ourselves.
  const onChange = (event: Event): unknown =>
    (event.target as HTMLInputElement).checked !== checked && onToggle(!checked);
  return html`<vscode-checkbox @change=${onChange} .checked=${live(checked)}>${label}</vscode-checkbox>`;
}

export const spinner = (label: string): TemplateResult =>
  html`<vscode-progress-ring aria-label=${label}></vscode-progress-ring>`;
