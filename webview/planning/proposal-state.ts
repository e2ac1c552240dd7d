import type { LiveEvent } from '../../ext/commands/events';
import type { ProposalRequest } from '../../ext/commands/planning/auto-plan';
import { messageOf } from '../../ext/model/errors';
import type { Proposal } from '../../ext/model/planning/proposal';
import { call } from '../host';
import { showScreen } from '../screens';
import { setView, view } from '../state/view';

interface Drafting {
  /** Set while the Plans screen asks for a requirement, or waits for the answer. */
  request?: ProposalRequest;
  running?: { text: string; stop: AbortController };
  proposal?: Proposal;
  error?: string;
}

/** A plan on its way, which only this page has until it is accepted. */
export let drafting: Drafting = view.unaccepted;

export function setDrafting(next: Drafting): void {
  if (drafting.running && drafting.running.stop !== next.running?.stop) drafting.running.stop.abort();
  drafting = next;
  setView({ unaccepted: { request: next.request, proposal: next.proposal } });
}

/** Shows a proposal for the user to edit, trim and accept. */
export function openProposal(proposal: Proposal): void {
  setDrafting({ proposal });
  showScreen('plans');
}

export async function askPlanner(request: ProposalRequest): Promise<void> {
  const { taskId, backend, model } = request;
  const stop = new AbortController();
  const show = (next: Drafting): void => {
    if (!stop.signal.aborted) setDrafting(next);
  };
  const live = {
    signal: stop.signal,
    onEvent: (event: LiveEvent) => event.type === 'progress' && show({ request, running: { text: event.text, stop } }),
  };
  show({ request, running: { text: 'Asking the model', stop } });
  try {
    show({
      proposal: await (taskId ? call('splitTask', { taskId, backend, model }, live) : call('autoPlan', request, live)),
    });
  } catch (error) {
    show({ request, error: messageOf(error) });
  }
}

/** Has a model draft a proposal, and opens it. With nothing to go on, it asks for a requirement. */
export async function propose(request: ProposalRequest): Promise<void> {
  showScreen('plans');
  if (request.taskId || request.requirement || request.spec) await askPlanner(request);
  else setDrafting({ request });
}
