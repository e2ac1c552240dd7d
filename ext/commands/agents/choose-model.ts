import * as z from 'zod/mini';
import { type AgentTurn, type ModelChoice, runAgent } from '../../ai/agent-loop';
import { BackendRegistry } from '../../ai/backend-registry';
import { Permissions } from '../../ai/permissions';
import { settingsFromEnvironment } from '../../ai/user-settings';
import { requireTrust } from '../../git/run';
import { type Agent, backendNamed, unknownBackend } from '../../model/agents/agent';
import { BACKEND_IDS, type BackendId, type Message } from '../../model/agents/conversation';
import type { Question } from '../../model/approval';
import { BoardError } from '../../model/errors';
import { type ApprovalKind, Approvals } from '../../store/approvals';
import { type Context, optional } from '../command';

/** What a command that calls a model takes. */
export const MODEL_FIELDS = {
  backend: optional(z.string(), `${BACKEND_IDS.join(', ')}. On the command line, naming one approves it`),
  model: optional(z.string(), "One of the backend's models"),
};

export interface Wanted {
  backend?: string;
  model?: string;
  agent?: Agent;
  /** The task or thread that a question belongs to. */
  owner?: string;
}

export async function registryOf({ ai }: Context): Promise<BackendRegistry> {
  requireTrust();
  return new BackendRegistry((await ai?.settings()) ?? settingsFromEnvironment(), ai?.backends);
}

/** Asks once for an exact value, and remembers the answer for this repository. */
export async function requireApproval(
  context: Context,
  kind: ApprovalKind,
  value: string,
  question: Omit<Question, 'kind'>,
): Promise<void> {
  const approvals = new Approvals(context.store.location, kind);
  if (approvals.list().includes(value)) return;
  const answer = await context.ask?.({ ...question, kind: 'trust' }, context.signal);
  if (answer && answer.decision !== 'reject') return approvals.set(value, true);
  const quoted = /^[\w./-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`;
  const fix = `${question.title} That needs your approval. ${question.note ?? ''}\nApprove it with: agent-board trust ${quoted}`;
  throw new BoardError('unapproved', answer ? `You did not approve "${value}", so nothing was run.` : fix);
}

function checkedBackend(word: string | null | undefined): BackendId | undefined {
  if (!word || word.toLowerCase() === 'auto') return undefined;
  const id = backendNamed(word);
  if (!id) throw new BoardError('invalid', unknownBackend(word));
  return id;
}

/** `auto` stays with the first backend that was confirmed here. */
export const confirmedBackends = ({ store }: Context): BackendId[] =>
  new Approvals(store.location, 'places').list().flatMap((value) => BACKEND_IDS.find((id) => id === value) ?? []);

/** A model's name means something only to the backend that it was written for. */
const NATIVE_BACKENDS: Partial<Record<Agent['source'], BackendId>> = { claude: 'claude-cli', github: 'copilot-lm' };

/** Where a request would go. It asks nobody, and sends nothing of the project. One that is down is an error, never swapped. */
export async function previewModel(context: Context, { backend, model, agent }: Wanted): Promise<ModelChoice> {
  const registry = await registryOf(context);
  const override = agent && registry.settings.agentOverrides[agent.id];
  const id =
    checkedBackend(backend) ??
    checkedBackend(override?.backend) ??
    agent?.backend ??
    checkedBackend(context.store.settings.read().backend) ??
    confirmedBackends(context)[0] ??
    (await registry.firstAvailable());
  const forThis = (named: string | null | undefined, home: BackendId | null | undefined): string | undefined =>
    (home ?? id) === id ? named || undefined : undefined;
  const wanted =
    model ||
    forThis(override?.model, checkedBackend(override?.backend)) ||
    forThis(agent?.model, agent && (agent.backend ?? NATIVE_BACKENDS[agent.source]));
  const chosen = registry.get(id);
  return {
    backend: chosen,
    model: await chosen.model(wanted),
    isNamed: wanted !== undefined,
    timeoutSeconds: registry.settings.timeoutSeconds,
  };
}

/** Like `previewModel`, and the user has confirmed that backend for this repository. */
export async function chooseModel(context: Context, wanted: Wanted): Promise<ModelChoice> {
  const choice = await previewModel(context, wanted);
  const { id, name, notice } = choice.backend;
  if (context.isCommandLine && checkedBackend(wanted.backend) && !confirmedBackends(context).includes(id)) {
    await new Approvals(context.store.location, 'places').set(id, true);
    context.warn?.(notice);
  }
  await requireApproval(context, 'places', id, {
    title: `Use ${name} in this repository?`,
    note: notice,
    owner: wanted.owner,
  });
  return choice;
}

/** One answer with no tools. Throws if it fails or is stopped. */
export async function askModel(
  { signal }: Context,
  choice: ModelChoice,
  system: string,
  messages: readonly Message[],
  onEvent?: AgentTurn['onEvent'],
): Promise<string> {
  const { state, text, error } = await runAgent({
    choice,
    system,
    messages,
    tools: [],
    permissions: new Permissions([], undefined),
    signal,
    onEvent,
  });
  if (state !== 'done') throw new BoardError(state === 'stopped' ? 'stopped' : 'backend', error ?? 'Stopped.');
  return text;
}
