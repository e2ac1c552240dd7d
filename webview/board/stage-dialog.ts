import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { messageOf } from '../../ext/model/errors';
import { STAGE_KINDS, type StageKind } from '../../ext/model/vocabulary';
import { problemNotice } from '../advice';
import { call } from '../host';
import { cards } from '../state/cards';
import { type Choice, isEnter, select, valueOfEvent } from '../ui/controls';
import { closeDialog, dialog } from '../ui/dialog';
import { PlainElement } from '../ui/element';
import { button } from '../ui/toolkit';

const KIND_LABELS: Record<StageKind, string> = {
  backlog: 'Backlog: not started',
  active: 'Active: being worked on',
  review: 'Review: waits for a check',
  done: 'Done: blocks nothing',
  cancelled: 'Cancelled: blocks nothing',
};

/** Adds a stage, or renames, limits, reorders or removes one. */
@customElement('ab-stage-dialog')
export class StageDialog extends PlainElement {
  @property({ attribute: false }) stageId: string | undefined;
  @state() private error = '';
  /** Only what the user changed is sent. */
  private readonly edits: { name?: string; kind?: StageKind; limit?: number; position?: number } = {};

  private async send(request: Promise<unknown>): Promise<void> {
    try {
      await request;
      closeDialog();
    } catch (error) {
      this.error = messageOf(error);
    }
  }

  private save(): Promise<void> {
    const { stageId: stage, edits } = this;
    return this.send(
      stage === undefined ? call('addStage', { name: '', ...edits }) : call('editStage', { stage, ...edits }),
    );
  }

  protected override render(): TemplateResult {
    const stage = cards.stages.find(({ id }) => id === this.stageId);
    const others = cards.stages.filter((other) => other !== stage);
    const automatic: Choice[] = stage ? [] : [['', 'Going by its name']];
    const positions: Choice[] = [
      ...automatic,
      ['1', 'First'],
      ...others.map(({ name }, index): Choice => [String(index + 2), `After ${name}`]),
    ];
    const kinds: Choice[] = [...automatic, ...STAGE_KINDS.map((kind): Choice => [kind, KIND_LABELS[kind]])];
    const set = (edit: StageDialog['edits']): unknown => Object.assign(this.edits, edit);
    const onKey = (event: KeyboardEvent): unknown => isEnter(event) && this.save();
    const position = this.edits.position ?? (stage ? cards.stages.indexOf(stage) + 1 : '');
    return dialog(
      stage ? 'Edit stage' : 'Add stage',
      html`<div class="form">
          <label>Name <input type="text" autofocus .value=${stage?.name ?? ''} @input=${(event: Event) => set({ name: valueOfEvent(event) })} @keydown=${onKey}></label>
          <label>Kind ${select('Kind', kinds, this.edits.kind ?? stage?.kind ?? '', (kind) => set({ kind: (kind as StageKind) || undefined }))}</label>
          <label>Position ${select('Position', positions, String(position), (place) => set({ position: Number(place) || undefined }))}</label>
          <label>Limit <input type="number" min="0" placeholder="None" .value=${String(stage?.limit ?? '')} @input=${(event: Event) => set({ limit: Number(valueOfEvent(event)) })} @keydown=${onKey}></label>
        </div>
        <div role="alert">${this.error ? problemNotice('error', this.error) : nothing}</div>
        <div class="actions">${button('Save', () => this.save(), 'primary')}${stage ? button('Remove', () => this.send(call('removeStage', { stage: stage.id }))) : nothing}</div>`,
    );
  }
}
