import { html, nothing, type TemplateResult } from 'lit';
import type { ShownRequest } from '../../ext/commands/chat/preview';
import { estimateTokens } from '../../ext/model/agents/conversation';
import { type Chip, isRecurring, type Piece, sourceId } from '../../ext/model/chat/pieces';
import { askHost, call, surface } from '../host';
import { attempt, copy, openFile } from '../state/actions';
import { setView } from '../state/view';
import { icon, iconButton, notice } from '../ui/controls';
import { closeDialog } from '../ui/dialog';
import { button } from '../ui/toolkit';
import { changeSettings, forget, inputFor, summarise } from './actions';
import { chat, isBusy, setChat, setDraft } from './state';

export const KIND_ICONS: Record<string, string> = {
  system: 'settings',
  stack: 'layers',
  tools: 'tools',
  history: 'history',
  summary: 'fold',
  memory: 'bookmark',
  sprint: 'milestone',
  plan: 'type-hierarchy',
  task: 'issues',
  file: 'file',
  folder: 'folder',
  selection: 'selection',
  snippet: 'code',
  coaching: 'mortar-board',
  route: 'arrow-swap',
  diagnostics: 'warning',
  terminal: 'terminal',
  agent: 'hubot',
};

const short = (tokens: number): string =>
  tokens < 1000 ? String(tokens) : `${Number((tokens / 1000).toFixed(tokens < 10_000 ? 1 : 0))}k`;

const shortLabel = ({ kind, label }: Pick<Piece, 'kind' | 'label'>): string =>
  kind === 'history'
    ? 'History'
    : ['file', 'selection', 'snippet'].includes(kind)
      ? label.slice(label.lastIndexOf('/') + 1)
      : label;

const showDialog = (title: string, content: TemplateResult): void =>
  setView({ dialog: { kind: 'own', title, content: () => content } });

const closing = (work: () => unknown) => (): void => {
  closeDialog();
  work();
};

function openPiece({ kind, label, text, path, source, cut }: Piece): void {
  const isOnBoard = ['task', 'memory', 'sprint', 'plan'].includes(kind);
  const canOpen = path && kind !== 'folder' && (isOnBoard || surface !== 'browser');
  const open = (file: string): unknown =>
    isOnBoard ? openFile(file) : attempt(askHost({ type: 'openSource', path: file, line: source?.lines?.[0] }));
  showDialog(
    label,
    html`${cut ? notice('warning', `This is cut: ${cut}.`) : nothing}
      ${text ? html`<pre class="sent" tabindex="0">${text}</pre>` : html`<p>This step adds no text.</p>`}
      <div class="actions">
        ${
          canOpen
            ? button(
                'Open the file',
                closing(() => open(path)),
              )
            : nothing
        }
        ${
          kind === 'tools'
            ? button(
                'Turn tools on and off',
                closing(() => setChat({ panel: 'tools' })),
              )
            : nothing
        }
        ${
          source?.kind === 'memory'
            ? button(
                'Forget',
                closing(() => forget(source.name)),
              )
            : nothing
        }
      </div>`,
  );
}

const face = (piece: Piece, tokens: number): TemplateResult =>
  html`<button type="button" class="face" title="${piece.label}: about ${tokens} tokens" @click=${() => openPiece(piece)}>
    ${icon(KIND_ICONS[piece.kind] ?? 'note')}<span>${shortLabel(piece)}</span>${piece.cut ? html`<strong>cut</strong>` : nothing}<small>${short(tokens)}</small></button>`;

export const sentChip = (piece: Piece): TemplateResult =>
  html`<li class="context-chip">${face(piece, estimateTokens(piece.text))}</li>`;

export function remove(id: string): void {
  const { pinned, removed } = chat.thread.settings;
  const attach = chat.draft.attach.filter((source) => sourceId(source) !== id);
  if (pinned.some((source) => sourceId(source) === id))
    changeSettings({ pinned: pinned.filter((source) => sourceId(source) !== id) });
  if (isRecurring(id)) changeSettings({ removed: [...removed, id] });
  else setDraft({ attach, removed: [...chat.draft.removed, id] });
}

function restore({ id, kind }: ShownRequest['removed'][number]): void {
  const without = (ids: string[]): string[] => ids.filter((other) => other !== id && other !== kind);
  changeSettings({ removed: without(chat.thread.settings.removed) });
  setDraft({ removed: without(chat.draft.removed) });
}

function togglePin({ source, isPinned }: Chip): void {
  if (!source) return;
  const others = chat.thread.settings.pinned.filter((pinned) => sourceId(pinned) !== sourceId(source));
  changeSettings({ pinned: isPinned ? others : [...others, source] });
  if (isPinned && source.kind !== 'memory') setDraft({ attach: [...chat.draft.attach, source] });
}

const chipView = (chip: Chip): TemplateResult =>
  html`<li class="context-chip ${chip.cut ? 'cut' : ''}" data-kind=${chip.kind}>${face(chip, chip.tokens)}
    ${chip.source ? iconButton(chip.isPinned ? 'pinned' : 'pin', `Pin ${chip.label}`, () => togglePin(chip), { pressed: chip.isPinned === true }) : nothing}
    ${iconButton('close', `Remove ${chip.label}`, () => remove(chip.id))}</li>`;

const removedView = (chip: ShownRequest['removed'][number]): TemplateResult =>
  html`<li class="context-chip out"><button type="button" class="face" title="Left out. Click to put it back" aria-label="Put back ${chip.label}" @click=${() => restore(chip)}>${icon('add')}<span>${shortLabel(chip)}</span></button></li>`;

export const contextChips = (): TemplateResult =>
  html`<ul class="chips" aria-label="Context" aria-busy=${chat.isPreviewing}>${chat.preview?.request.context.map(chipView)}${chat.preview?.request.removed.map(removedView)}</ul>`;

function requestView({ messages, tools, notes, backend, model, tokens }: ShownRequest): TemplateResult {
  const part = (heading: string, text: string): TemplateResult => html`<h3>${heading}</h3><pre>${text}</pre>`;
  return html`<p class="muted">About ${tokens} tokens${backend ? `, to ${model} on ${backend}` : ''}.</p>
    ${notes.map((note) => notice('info', note))}
    <div class="sent" tabindex="0">
      ${messages.map(({ role, content, calls }) => part(role, calls ? `${content}\n${JSON.stringify(calls, undefined, 2)}`.trim() : content))}
      ${tools.length > 0 ? part('tools', tools.map((tool) => JSON.stringify(tool)).join('\n\n')) : nothing}
    </div>
    <div class="actions">${button('Copy as JSON', () => copy(JSON.stringify({ messages, tools }, undefined, 2)))}</div>`;
}

/** The same dry run as on the command line, with everything read anew. */
async function showRequest(): Promise<void> {
  const request = await attempt(call('chat', { ...inputFor(chat.draft), dryRun: true }));
  if (request) showDialog('The request', requestView(request));
}

export function usageBar(): TemplateResult {
  const { request, needsSummary, backendProblem } = chat.preview ?? {};
  const { tokens = 0, window = 1, context = [] } = request ?? {};
  const label = `About ${tokens} of ${window} tokens${needsSummary ? '. Older turns will be summarised' : ''}`;
  const canSummarise = !isBusy() && context.some(({ kind }) => kind === 'history');
  return html`<div class="usage ${needsSummary ? 'full' : ''}">
    <div class="bar" role="meter" aria-label="Context window" title=${label} aria-valuenow=${Math.min(tokens, window)} aria-valuemax=${window} aria-valuetext=${label}><div .style=${`width:${Math.min(100, (100 * tokens) / window)}%`}></div></div>
    <span class="muted">${chat.preview ? `${short(tokens)}${backendProblem ? '' : ` / ${short(window)}`}` : chat.error ? '' : 'Reading the context'}</span>
    ${iconButton('fold', 'Summarise older turns', summarise, { disabled: !canSummarise })}
    <button type="button" class="link" @click=${showRequest}>Show request</button>
  </div>`;
}
