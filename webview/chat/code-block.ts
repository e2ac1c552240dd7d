import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { Code } from 'mdast';
import type { applyCode, CodeChange } from '../../ext/commands/chat/apply-code';
import type { Source } from '../../ext/model/chat/pieces';
import type { Place } from '../../ext/model/chat/place-code';
import { problemNotice } from '../advice';
import { patchView } from '../git/git-dialog';
import { askHost, surface } from '../host';
import { attempt, copy, showToast } from '../state/actions';
import { setView } from '../state/view';
import { type Choice, iconButton, notice, select, valueOfEvent } from '../ui/controls';
import { closeDialog } from '../ui/dialog';
import { PlainElement } from '../ui/element';
import { Loaded } from '../ui/loaded';
import { button } from '../ui/toolkit';
import { chat } from './state';

type Applied = Awaited<ReturnType<typeof applyCode>>;

const PLACES: (Choice & [Place, string])[] = [
  ['match', 'The matching part'],
  ['file', 'The whole file'],
  ['end', 'The end of the file'],
];

/** Shows what a block of code would change in a file, and writes just that. */
@customElement('ab-apply')
export class ApplyCode extends PlainElement {
  @property({ attribute: false }) change!: CodeChange;
  @state() private tries = 0;
  private readonly result = new Loaded<Applied>(this);

  private async accept({ patch, path }: Applied): Promise<void> {
    const done = await attempt(askHost({ type: 'applyCode', change: { ...this.change, accepted: patch } }));
    this.tries++;
    if (!done) return;
    closeDialog();
    showToast({ text: `Changed ${path}` });
  }

  protected override render(): TemplateResult {
    const { change } = this;
    const set = (update: Partial<CodeChange>): void => {
      this.change = { ...change, ...update };
    };
    if (change.path)
      this.result.follow(JSON.stringify([change, this.tries]), () => askHost({ type: 'applyCode', change }));
    const { value, error } = change.path ? this.result : {};
    return html`<div class="form">
        <label>File <input type="text" placeholder="src/app.ts" .value=${change.path} @input=${(event: Event) => set({ path: valueOfEvent(event).trim(), lines: undefined })}></label>
        <label>Where ${select('Where', PLACES, change.place, (place) => set({ place: place as Place }))}</label>
      </div>
      ${change.path ? nothing : notice('info', 'Name the file that this code is for.')}
      ${error ? problemNotice('error', error) : value?.patch === '' ? notice('info', 'The file is like that already.') : nothing}
      ${value?.patch && !error ? html`${patchView(value.patch)}<div class="actions">${button(value.isNew ? 'Create the file' : 'Apply', () => this.accept(value), 'primary')}${button('Cancel', closeDialog)}</div>` : nothing}`;
  }
}

/** The file that the block names, or else the one that was asked about, or else the one in the editor. */
async function offerToApply(code: string, named: string | undefined, entryId: number): Promise<void> {
  const asked = chat.thread.entries
    .flatMap((entry) => (entry.role === 'user' && entry.id < entryId ? (entry.pieces ?? []).toReversed() : []))
    .findLast(
      ({ source }) => (source?.kind === 'file' || source?.kind === 'selection') && (!named || source.name === named),
    )?.source;
  const source = asked ?? (named ? undefined : await attempt(askHost<Source | undefined>({ type: 'activeSource' })));
  const change: CodeChange = { path: named ?? source?.name ?? '', code, place: 'match', lines: source?.lines };
  setView({
    dialog: { kind: 'own', title: 'Apply code', content: () => html`<ab-apply .change=${change}></ab-apply>` },
  });
}

export function codeFrame(block: unknown, { value, lang, meta }: Code, entryId: number): TemplateResult {
  const info = `${lang ?? ''} ${meta ?? ''}`.slice(0, 300);
  const path =
    /(?:^|[\s:="])([^\s:="]+\.[a-z]\w*)(?=[\s":]|$)/i.exec(info)?.[1] ?? /^\+\+\+ (?:b\/)?(\S+)/m.exec(value)?.[1];
  return html`<div class="code-block">
    <div class="code-head">
      <span class="muted" title=${path ?? nothing}>${path ?? lang}</span>
      ${iconButton('copy', 'Copy the code', () => copy(value))}
      ${surface === 'browser' ? nothing : iconButton('insert', 'Insert at the cursor', () => attempt(askHost({ type: 'insertCode', code: value })))}
      ${iconButton('diff', 'Apply through a diff', () => offerToApply(value, path, entryId))}
    </div>
    ${block}
  </div>`;
}
