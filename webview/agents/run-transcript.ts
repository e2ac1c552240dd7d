import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import type { ToolOutcome } from '../../ext/model/agents/conversation';
import { isLive, type RunEntry, type RunState } from '../../ext/model/agents/run';
import { icon, notice } from '../ui/controls';
import { LiveElement } from '../ui/element';
import { renderMarkdown } from '../ui/markdown';
import { transcript } from './run-state';

const OUTCOMES: Record<ToolOutcome | 'passed' | 'skipped', [kind: string, icon: string]> = {
  done: ['complete', 'check'],
  passed: ['complete', 'check'],
  failed: ['error', 'error'],
  rejected: ['warning', 'circle-slash'],
  refused: ['warning', 'shield'],
  skipped: ['warning', 'debug-step-over'],
};

const folded = (label: unknown, text: string, kind = ''): TemplateResult =>
  html`<details class="step"><summary class=${kind}>${label}</summary><pre tabindex="0">${text}</pre></details>`;

export function outcomeRow(outcome: keyof typeof OUTCOMES, label: string, text: string): TemplateResult {
  const [kind, name] = OUTCOMES[outcome];
  return folded(html`${icon(name)}<span>${label}${kind === 'complete' ? '' : ` (${outcome})`}</span>`, text, kind);
}

function entryView(entry: RunEntry): unknown {
  if (entry.type === 'notice') return notice('info', entry.text);
  if (entry.type === 'check')
    return outcomeRow(entry.outcome, `${entry.name}: ${entry.command}`, entry.output || entry.detail);
  if (entry.type === 'context') {
    const total = entry.pieces.reduce((sum, { tokens }) => sum + tokens, 0);
    return html`<details class="step"><summary>${icon('eye')}<span>What the model was sent, about ${total} tokens</span></summary>
      ${entry.pieces.map(({ kind, path, tokens, text }) => folded(html`<span>${kind} ${path ?? ''}</span><span class="muted">${tokens}</span>`, text))}</details>`;
  }
  const { message } = entry;
  if (message.role === 'tool') return outcomeRow(message.outcome, message.summary, message.content);
  if (message.role === 'user')
    return folded(html`${icon('comment')}<span>${message.content.split('\n')[0]}</span>`, message.content);
  return message.content.trim() ? html`<div class="markdown">${renderMarkdown(message.content)}</div>` : nothing;
}

/** A run's steps, and the answer that is on its way. It follows the end unless the user has scrolled up. */
@customElement('ab-transcript')
export class Transcript extends LiveElement {
  @property({ attribute: false }) run!: RunState;
  private followsEnd = true;

  protected override willUpdate(): void {
    transcript.follow(this.run);
    transcript.onText = () => this.requestUpdate();
  }

  protected override updated(): void {
    const box = this.firstElementChild;
    if (box && this.followsEnd) requestAnimationFrame(() => box.scrollTo(0, box.scrollHeight));
  }

  private noteScroll({ target }: Event): void {
    const { scrollTop, clientHeight, scrollHeight } = target as HTMLElement;
    this.followsEnd = scrollTop + clientHeight > scrollHeight - 40;
  }

  protected override render(): unknown {
    const { entries } = transcript;
    const partial = isLive(this.run) ? transcript.partial.get(this.run.id) : undefined;
    if (entries.length === 0 && !partial) return nothing;
    const leave = (): void => {
      this.followsEnd = false;
    };
    return html`<div class="transcript" role="group" aria-label="Steps of the run" tabindex="0" @scroll=${this.noteScroll} @click=${leave}>
      ${guard([entries], () =>
        repeat(
          entries,
          (entry) => entry,
          (entry) => guard([entry], () => entryView(entry)),
        ),
      )}
      ${partial ? html`<p class="streaming">${partial}</p>` : nothing}
    </div>`;
  }
}
