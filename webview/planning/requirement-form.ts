import { html, nothing, type TemplateResult } from 'lit';
import type { ProposalRequest } from '../../ext/commands/planning/auto-plan';
import { problemNotice } from '../advice';
import { modelPicker } from '../agents/model-picker';
import { call } from '../host';
import { attempt } from '../state/actions';
import { cards } from '../state/cards';
import { setView } from '../state/view';
import { isEnter, linkButton, valueOfEvent } from '../ui/controls';
import { button, spinner } from '../ui/toolkit';
import { askPlanner, drafting, setDrafting } from './proposal-state';

async function showPrompt({ requirement, spec, planId, taskId }: ProposalRequest): Promise<void> {
  const sent = await attempt(call('plannerPrompt', { requirement, spec, planId, taskId }));
  if (!sent) return;
  const content = (): TemplateResult =>
    html`<div class="report" tabindex="0"><h3>Instructions</h3><pre>${sent.system}</pre><h3>Message</h3><pre>${sent.prompt}</pre></div>`;
  setView({ dialog: { kind: 'own', title: 'What the model is sent', content } });
}

/** Asks what to plan, and stays while the model works, so that nothing typed is lost to a failure. */
export function requirementForm(request: ProposalRequest): TemplateResult {
  const { running, error } = drafting;
  const { taskId, requirement = '', spec = '', backend, model } = request;
  const card = cards.at(taskId);
  const change = (changes: ProposalRequest): void => setDrafting({ request: { ...request, ...changes } });
  const submit = (): unknown => askPlanner(drafting.request ?? request);
  const onKey = (event: KeyboardEvent): unknown => isEnter(event) && (event.ctrlKey || event.metaKey) && submit();
  const fields = taskId
    ? html`<p dir="auto">${card?.title}</p>`
    : html`<label>Requirement<textarea rows="7" placeholder="People can sign in with email and password, and reset a forgotten one." ?disabled=${running}
          .value=${requirement} @input=${(event: Event) => change({ requirement: valueOfEvent(event) })} @keydown=${onKey}></textarea></label>
        <label>Spec to attach (optional)<input type="text" placeholder="docs/login.md" ?disabled=${running}
          .value=${spec} @input=${(event: Event) => change({ spec: valueOfEvent(event) })} @keydown=${onKey}></label>`;
  const picker = modelPicker({ backend, model }, (picked) => change({ backend: picked.backend, model: picked.model }));
  return html`<main class="sheet">
    <h1>${taskId ? `Split ${card?.id ?? taskId}` : 'Auto-plan'}</h1>
    ${fields}
    <p class="muted">The model also sees the project's stack and the related tasks. Nothing is written until you accept its proposal. ${linkButton('Show the request', () => showPrompt(request))}</p>
    <div role="status">${running ? html`<div class="actions">${spinner('Working')}${running.text}…</div>` : error ? problemNotice('error', error) : nothing}</div>
    <div class="actions">
      ${running ? button('Cancel', () => change({})) : html`${button(error ? 'Try again' : 'Propose tasks', submit, 'primary')}${button('Close', () => setDrafting({}))}${picker}`}
    </div>
  </main>`;
}
