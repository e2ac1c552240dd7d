import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { BACKEND_IDS, type BackendId } from '../../ext/model/agents/conversation';
import { valueOfEvent } from '../ui/controls';
import { backendReports, checkBackends } from './backend-status';

/** With no backend, the agent's and the board's settings decide. */
export interface PickedModel {
  backend?: string;
  model?: string;
}

const keyOf = ({ backend, model }: PickedModel): string => JSON.stringify({ backend, model });

/** Backends are asked only once the user reaches for it, since that starts programs. Render it in a `LiveElement`. */
export function modelPicker(picked: PickedModel, onPick: (picked: PickedModel) => unknown): TemplateResult {
  const option = (choice: PickedModel, label: string): TemplateResult =>
    html`<option value=${keyOf(choice)} .selected=${live(keyOf(choice) === keyOf(picked))}>${label}</option>`;
  const group = (backend: BackendId): TemplateResult => {
    const report = backendReports.get(backend);
    const status = !report ? 'checking…' : report.problem ? 'not available' : 'ready';
    const models = report?.models ?? [];
    const unlisted = picked.backend === backend && picked.model && !models.some(({ id }) => id === picked.model);
    return html`<optgroup label="${report?.name ?? backend}: ${status}">
      ${option({ backend }, `${backend}, usual model`)}
      ${unlisted ? option(picked, picked.model as string) : nothing}
      ${models.map(({ id, name }) => option({ backend, model: id }, name))}
    </optgroup>`;
  };
  return html`<select class="model-picker" aria-label="Backend and model" title="Backend and model" @pointerenter=${checkBackends} @focus=${checkBackends}
    @change=${(event: Event) => onPick(JSON.parse(valueOfEvent(event)))}>${option({}, 'Default model')}${BACKEND_IDS.map(group)}</select>`;
}

/** Why the picked backend cannot be used, and the fix. */
export const pickedProblem = ({ backend }: PickedModel): string | undefined =>
  backendReports.get(backend as BackendId)?.problem ?? undefined;
