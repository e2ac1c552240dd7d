import { html, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import type { ToolCall } from '../../ext/model/agents/conversation';
import { splitBlocks } from '../../ext/model/chat/blocks';
import type { Entry, Versions } from '../../ext/model/chat/thread';
import { problemNotice } from '../advice';
import '../agents/approvals';
import { outcomeRow } from '../agents/run-transcript';
import { openProposal, propose } from '../planning/proposal-state';
import { copy } from '../state/actions';
import { view } from '../state/view';
import { icon, iconButton, linkButton, notice } from '../ui/controls';
import { renderMarkdown } from '../ui/markdown';
import { button } from '../ui/toolkit';
import { edit, loadThread, PAGE, retry, revert } from './actions';
import { sentChip } from './chips';
import { codeFrame } from './code-block';
import { ChatElement, chat, isBusy, running, setChat } from './state';

type Of<Role> = Entry & { role: Role };

/** Colouring more than this again for each word would drop frames. */
const MOST_COLOURED_LIVE = 3000;

const INTRODUCTIONS = {
  vibe: ['Talk first, then build', 'Think an idea through, and turn any answer into tasks.'],
  agile: ['Work from the board', 'The model sees the active sprint and plan, and changes tasks when you approve.'],
};

/** While an answer streams, only its last block is parsed again. */
function markdown({ id, content }: Entry, isLive = false): TemplateResult {
  const blocks = isLive ? splitBlocks(content) : [content];
  const render = (text: string, highlights: boolean): unknown =>
    guard([text, highlights], () =>
      renderMarkdown(text, { highlights, frameCode: (block, node) => codeFrame(block, node, id) }),
    );
  return html`<div class="markdown">${blocks.map((text, at) => render(text, !isLive || at < blocks.length - 1 || text.length < MOST_COLOURED_LIVE))}</div>`;
}

function versionSwitch({ ends, shown }: Versions): TemplateResult {
  const step = (name: string, label: string, end: number | undefined): TemplateResult =>
    iconButton(name, label, () => revert(end as number), { disabled: end === undefined });
  return html`<span class="versions">${step('chevron-left', 'Earlier version', ends[shown - 1])}${shown + 1}/${ends.length}${step('chevron-right', 'Later version', ends[shown + 1])}</span>`;
}

const revertButton = ({ id }: Entry): TemplateResult => iconButton('discard', 'Revert to here', () => revert(id));

const rememberButton = ({ content }: Entry): TemplateResult =>
  iconButton('bookmark', 'Remember', () =>
    setChat({ panel: 'memory', panelText: { memory: String(getSelection()).trim() || content } }),
  );

const question = (entry: Of<'user'>): TemplateResult =>
  html`<article class="said user" aria-label="Your message">
    <div class="bubble"><p>${entry.content}</p>${entry.pieces?.length ? html`<ul class="chips">${entry.pieces.map(sentChip)}</ul>` : nothing}</div>
    <div class="said-actions">${iconButton('edit', 'Edit and resend', () => edit(entry))}${rememberButton(entry)}${revertButton(entry)}</div>
  </article>`;

function reply(entry: Of<'assistant'>, isLive: boolean): unknown {
  const { content, proposal, by, calls } = entry;
  if (!content) return nothing;
  const { backend, model } = chat.thread.settings;
  const toTasks = (): unknown =>
    propose({ requirement: content, backend: backend || undefined, model: model || undefined });
  const actions = html`<div class="said-actions">
    <span class="muted" title=${by ?? nothing}>${entry.isPartial ? 'Unfinished' : by}</span>
    ${iconButton('copy', 'Copy the answer', () => copy(content))}${iconButton('refresh', 'Retry', () => retry(entry))}
    ${proposal ? nothing : iconButton('checklist', 'Turn into tasks', toTasks)}${rememberButton(entry)}${revertButton(entry)}
  </div>`;
  return html`<article class="said assistant" aria-label="Answer" aria-busy=${isLive}>
    ${markdown(entry, isLive)}
    ${proposal ? button('Review the proposal', () => openProposal(proposal), 'primary') : nothing}
    ${entry.isRecalled ? button('Generate anyway', () => retry(entry, true)) : nothing}
    ${isLive || calls ? nothing : actions}
  </article>`;
}

function toolCall({ summary, outcome, content, callId, id }: Of<'tool'>): TemplateResult {
  const calls = chat.thread.entries.flatMap((entry): ToolCall[] =>
    entry.role === 'assistant' && entry.id < id ? (entry.calls ?? []) : [],
  );
  return outcomeRow(
    outcome,
    summary,
    `${calls.findLast((call) => call.id === callId)?.arguments ?? ''}\n\n${content}`.trim(),
  );
}

function entryView(entry: Entry, isLive: boolean): unknown {
  if (entry.role === 'assistant') return reply(entry, isLive);
  if (entry.role === 'tool') return toolCall(entry);
  if (entry.role === 'summary')
    return html`<details class="step condensed" open><summary>${icon('fold')}<span>Summary of the older turns</span></summary>${markdown(entry)}</details>`;
  if (entry.role === 'user' && !entry.isAutomatic) return question(entry);
  return entry.role === 'note' && entry.isError ? problemNotice('error', entry.content) : notice('info', entry.content);
}

/** What follows the last entry: progress, or the way on from a turn that has no answer. */
function ending(): unknown {
  const { id, entries, later } = chat.thread;
  const last = entries.findLast(({ role }) => role !== 'note' && role !== 'summary');
  if (view.activity.questions.some(({ owner }) => owner === id)) return nothing;
  if (isBusy())
    return html`<p class="working muted" role="status">${icon('loading codicon-modifier-spin')}${running.get(id)?.progress ?? 'Working'}</p>`;
  const isAnswered = last?.role === 'assistant' && !last.isPartial && !last.calls;
  return html`${
    later
      ? notice(
          'history',
          'Later messages are kept.',
          linkButton('Bring them back', () => revert(later)),
        )
      : nothing
  }
    ${last && !isAnswered ? html`<div class="actions">${button('Try again', () => retry(last))}</div>` : nothing}`;
}

function introduction(): TemplateResult {
  const [title, text] = INTRODUCTIONS[chat.thread.settings.mode];
  return html`<div class="introduction"><h3>${title}</h3><p>${text}</p>
    <dl class="pairs">
      <dt><code>#file</code></dt><dd>attaches a file or folder</dd>
      <dt><code>#TASK-7</code></dt><dd>attaches a task</dd>
      <dt><code>@reviewer</code></dt><dd>asks one agent</dd>
      <dt><code>/remember</code></dt><dd>keeps a fact for the team</dd>
    </dl>
    <p class="muted">The chips below are all that is sent with your message.</p></div>`;
}

/** The end of the conversation. Its column is reversed, so the browser keeps it scrolled to the newest line. */
@customElement('ab-conversation')
export class Conversation extends ChatElement {
  protected override render(): TemplateResult {
    const { id, entries, earlier, versions, settings } = chat.thread;
    const busy = isBusy();
    const row = (entry: Entry): unknown => {
      const isLive = busy && entry === entries.at(-1) && entry.role === 'assistant' && entry.isPartial === true;
      const forks = versions[entry.id];
      return guard(
        [entry, isLive, forks, settings],
        () => html`${forks ? versionSwitch(forks) : nothing}${entryView(entry, isLive)}`,
      );
    };
    return html`<div class="conversation ${busy ? 'busy' : ''}" role="log" aria-label="Conversation" tabindex="0"><div>
      ${earlier > 0 ? button(`Show earlier (${earlier})`, () => loadThread(id, entries.length + Math.max(PAGE * 2, entries.length))) : nothing}
      ${entries.length === 0 && !busy ? introduction() : repeat(entries, (entry) => `${id} ${entry.id}`, row)}
      <ab-approvals .owner=${id}></ab-approvals>
      ${ending()}
    </div></div>`;
  }
}
