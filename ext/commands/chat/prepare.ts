import type { ModelChoice } from '../../ai/agent-loop';
import type { CoachedTurn } from '../../ai/coach/pipeline';
import { buildRequest, type ChatRequest, type Materials } from '../../ai/context/request';
import type { Agent } from '../../model/agents/agent';
import { messagesOf, sinceSummary } from '../../model/chat/history';
import { findMentions, type Mention } from '../../model/chat/mentions';
import { isRecurring, type Piece, sourceId } from '../../model/chat/pieces';
import type { Thread, ThreadSettings } from '../../model/chat/thread';
import type { CoachPiece } from '../../model/coach/types';
import { BoardError } from '../../model/errors';
import { findAgent, readAgents, requireAgent } from '../../store/agents';
import type { Wanted } from '../agents/choose-model';
import type { Context } from '../command';
import { asMention, type ChatInput, checkedMode } from './input';
import { type Obstacle, offeredTools, readAttachments, standingPieces, systemPiece } from './materials';

/** Where no backend answers, so that the context can still be looked at. */
const ASSUMED_WINDOW = 32_768;
const MOST_CHARACTERS = 1024 ** 2;

/** One message, ready to be shown or sent. */
export interface Prepared {
  settings: ThreadSettings;
  agent?: Agent;
  /** It is for `@planner`, whose answer is a proposal. */
  isPlan: boolean;
  choice?: ModelChoice;
  coached?: CoachedTurn;
  window: number;
  /** The entry that it follows. */
  parent: number;
  obstacles: Obstacle[];
  /** With the history up to that entry. */
  requestAfter(head: number): ChatRequest;
}

export interface Preparation {
  /** False while the user types, when a file list that is some seconds old will do. */
  isExact: boolean;
  /** Gives nothing where a backend that is down should not stop the work. */
  choose(wanted: Wanted): Promise<ModelChoice | undefined>;
}

function parentFor(thread: Thread, replaces: number | undefined): number {
  const entry = replaces === undefined ? undefined : thread.entries.get(replaces);
  if (replaces !== undefined && entry?.role !== 'user')
    throw new BoardError('not-found', `This thread has no message ${replaces} of yours.`);
  return entry?.parent ?? thread.head;
}

async function plannerPieces(context: Context, typed: string, agent: Agent): Promise<Piece[]> {
  const { system, pieces } = await (await import('../planning/plan-request')).planRequest(context, typed);
  return [
    systemPiece(system, agent),
    ...pieces.map((piece) => ({ id: piece.kind === 'stack' ? 'stack' : 'related', ...piece })),
  ];
}

async function coach(
  context: Context,
  { message, generateAnyway }: ChatInput,
  routes: ModelChoice | undefined,
): Promise<CoachedTurn> {
  const { prepareTurn } = await import('../../ai/coach/pipeline');
  return prepareTurn({
    ...context.coachOptions?.(),
    store: context.store,
    prompt: message,
    models: await routes?.backend.models(),
    generateAnyway,
    signal: context.signal,
    onProgress: (text) => context.emit?.({ type: 'progress', text }),
  });
}

/** Retrieved code can be pinned, as those lines of its file. */
function coachPiece({ id, kind, label, text, path, lines }: CoachPiece): Piece {
  const source = kind === 'snippet' && path ? ({ kind: 'file', name: path, lines } as const) : undefined;
  return { id: `coach:${id}`, kind, label, text, path, source };
}

/** Gathers everything for one message. The chips, "Show request", a dry run and the real request all come from here. */
export async function prepareChat(
  context: Context,
  thread: Thread,
  input: ChatInput,
  { isExact, choose }: Preparation,
): Promise<Prepared> {
  const { store } = context;
  const { message: typed, attach = [] } = input;
  if (typed.length > MOST_CHARACTERS)
    throw new BoardError('invalid', 'A message can be 1 MB at most. Put the text in a file, and attach that.');
  const saved = thread.settings;
  const {
    agent: ownAgent = saved.agent,
    backend = saved.backend,
    coach: isCoached = saved.coach,
    remove = saved.removed,
    pin = saved.pinned,
  } = input;
  const model = input.model ?? (backend === saved.backend ? saved.model : '');
  const mode = input.mode === undefined ? saved.mode : checkedMode(input.mode);
  const parent = parentFor(thread, input.replaces);

  const mentions = findMentions(typed);
  const agents = mentions.some(({ sigil }) => sigil === '@') ? readAgents(store) : [];
  const isAgent = ({ sigil, name, looksLikePath }: Mention): boolean =>
    sigil === '@' && !looksLikePath && findAgent(agents, name) !== undefined;
  const addressed = mentions.find(isAgent)?.name;
  const agent = addressed || ownAgent ? requireAgent(store, addressed ?? ownAgent) : undefined;
  const isPlan = addressed !== undefined && agent?.id === 'planner';

  const pinned = await readAttachments(context, pin.map(asMention), isExact, { arePinned: true });
  const named = await readAttachments(
    context,
    [...attach.map(asMention), ...mentions.filter((mention) => !isAgent(mention))],
    isExact,
  );
  const obstacles = [...pinned.obstacles, ...named.obstacles].filter(({ id }) => !id || !remove.includes(id));
  const isUnpinned = ({ id }: { id: string }): boolean => !pinned.pieces.some((piece) => piece.id === id);
  const given = [...pinned.pieces, ...named.pieces].filter(
    ({ id, kind }) => !remove.includes(id) && !remove.includes(kind),
  );

  // Nobody is asked to confirm a backend for a message that cannot go.
  let choice =
    isExact && obstacles.length > 0 ? undefined : await choose({ backend, model, agent, owner: input.thread });
  const coached =
    isCoached && !isPlan && typed.trim()
      ? await coach(context, input, choice?.isNamed ? undefined : choice)
      : undefined;
  const route = coached?.route;
  if (choice && route && !remove.includes('route'))
    choice = { ...choice, model: await choice.backend.model(route.model) };
  const coaching: Piece[] = [
    ...(coached?.pieces ?? [])
      .map(coachPiece)
      .filter(({ id, source }) => isUnpinned({ id: source ? sourceId(source) : id })),
    ...(route ? [{ id: 'route', kind: 'route', label: route.reason, text: '' }] : []),
  ];

  const topic = [typed, ...given.map(({ label }) => label.replace(/\.\w+(:[\d-]+)?$/, ''))].join('\n');
  const standing = isPlan
    ? await plannerPieces(context, typed, agent)
    : await standingPieces(context, mode, agent, topic);
  const materials: Omit<Materials, 'history'> = {
    typed,
    standing: standing.filter(isUnpinned),
    pinned: pinned.pieces,
    attached: [...named.pieces.filter(isUnpinned), ...coaching],
    tools: isPlan ? new Map() : await offeredTools(context, mode, agent, given),
  };
  const window = choice?.model.window ?? ASSUMED_WINDOW;
  return {
    settings: {
      title: saved.title,
      mode,
      agent: ownAgent,
      backend,
      model,
      coach: isCoached,
      pinned: pinned.pieces.flatMap(({ source }) => source ?? []),
      removed: remove.filter(isRecurring),
    },
    agent,
    isPlan,
    choice,
    coached,
    window,
    parent,
    obstacles,
    requestAfter(head) {
      const { summary, entries } = sinceSummary(thread.path(head));
      return buildRequest({ ...materials, summary, history: messagesOf(entries) }, remove, window);
    },
  };
}
