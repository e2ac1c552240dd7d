import { html, nothing, type TemplateResult } from 'lit';
import type { ProposalRequest } from '../../ext/commands/planning/auto-plan';
import { modelPicker } from '../agents/model-picker';
import { cards } from '../state/cards';
import { isEnter, notice, valueOfEvent } from '../ui/controls';
import { button, spinner } from '../ui/toolkit';
import { drafting, propose, setDrafting } from './proposal-state';

/** Asks what to plan, and stays while the model works, so that nothing typed is lost to a failure. */
export function requirementForm(request: ProposalRequest): TemplateResult {
  const { running, error } = drafting;
  const card = 'taskId' in request ? cards.at(request.taskId) : undefined;
  const keep = (field: 'requirement' | 'spec') => (event: Event) =>
    Object.assign(request, { [field]: valueOfEvent(event) || undefined });
  const submit = (): unknown =>
    'taskId' in request || request.requirement?.trim() || request.spec
      ? propose(request)
      : setDrafting({ request, error: 'Say what you need, or name a spec.' });
  const onKey = (event: KeyboardEvent): unknown => isEnter(event) && (event.ctrlKey || event.metaKey) && submit();
  const fields =
    'taskId' in request
      ? html`<p dir="auto">${card?.title}</p>`
      : html`<label>Requirement<textarea rows="7" placeholder="People can sign in with email and password, and reset a forgotten one." ?disabled=${running}
            .value=${request.requirement ?? ''} @input=${keep('requirement')} @keydown=${onKey}></textarea></label>
          <label>Spec to attach (optional)<input type="text" placeholder="docs/login.md" ?disabled=${running} .value=${request.spec ?? ''} @input=${keep('spec')} @keydown=${onKey}></label>`;
  return html`<main class="sheet">
    <h1>${'taskId' in request ? `Split ${card?.id ?? request.taskId}` : 'Auto-plan'}</h1>
    ${fields}
    <p class="muted">The model also sees the project's stack and the related tasks. Nothing is written until you accept its proposal.</p>
    <div role="status">${running ? html`<div class="actions">${spinner('Working')}${running.text}…</div>` : error ? notice('error', error) : nothing}</div>
    <div class="actions">
      ${running ? button('Cancel', () => setDrafting({ request })) : html`${button(error ? 'Try again' : 'Propose tasks', submit, 'primary')}${button('Close', () => setDrafting({}))}${modelPicker({ backend: request.backend, model: request.model }, ({ backend, model }) => setDrafting({ request: { ...request, backend, model } }))}`}
    </div>
  </main>`;
}
