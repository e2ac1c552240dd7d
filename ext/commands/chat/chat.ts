import * as z from 'zod/mini';
import type { ModelChoice } from '../../ai/agent-loop';
import { McpServers } from '../../ai/mcp/servers';
import { Permissions, parsePermissions } from '../../ai/permissions';
import type { Permission } from '../../model/approval';
import { newThreadId } from '../../model/chat/thread';
import { BoardError } from '../../model/errors';
import { oneLine } from '../../model/lines';
import { shorten } from '../../model/plan/wording';
import { requireAgent } from '../../store/agents';
import { ThreadFile } from '../../store/threads';
import { chooseModel, type Wanted } from '../agents/choose-model';
import { type Context, defineCommand, optional } from '../command';
import { answer, type Outcome } from './answer';
import { compact } from './compact';
import { CHAT_FIELDS, type ChatInput, checkedMode, checkRemovable } from './input';
import type { Obstacle } from './materials';
import { prepareChat } from './prepare';
import { coachingOf, previewChat, type ShownRequest, showRequest } from './preview';
import { Recorder } from './recorder';
import { threadRef } from './threads';

export type ChatResult = ShownRequest & Partial<Outcome> & { thread?: string };

/** The most turns that a summary leaves as they are: when it is needed, and when the user asks for one. */
const [KEPT_TURNS, KEPT_ON_REQUEST] = [4, 1];

const answering = new Map<string, AbortController>();

/** For a page that did not send the message itself, as after a reload. Says whether this process was answering. */
export function stopAnswer(thread: string): boolean {
  answering.get(thread)?.abort();
  return answering.has(thread);
}

function inThread<T>(context: Context, file: ThreadFile, work: (context: Context) => Promise<T>): Promise<T> {
  return file.alone(() => {
    const stop = new AbortController();
    answering.set(file.id, stop);
    const signal = AbortSignal.any([stop.signal, ...(context.signal ? [context.signal] : [])]);
    return work({ ...context, signal }).finally(() => answering.delete(file.id));
  });
}

/** A page names its new thread itself. Another mode means another thread. */
function fileFor({ store, isCommandLine }: Context, { thread: id, mode }: ChatInput): ThreadFile {
  const { location } = store;
  const named =
    id === undefined
      ? undefined
      : isCommandLine || id === 'last'
        ? ThreadFile.require(location, id)
        : new ThreadFile(location, id);
  const isSwitch = named?.stats && mode !== undefined && checkedMode(mode) !== named.thread.settings.mode;
  return named && !isSwitch ? named : new ThreadFile(location, newThreadId());
}

/** Only a flag approves a backend. One that a thread's file names may have come with a clone. */
const chooseFor = (context: Context, wanted: Wanted, isGiven: boolean): Promise<ModelChoice> =>
  chooseModel({ ...context, isCommandLine: context.isCommandLine && isGiven }, wanted);

function refuse(obstacles: Obstacle[]): never {
  const hint = obstacles.some(({ id }) => id?.startsWith('mention:'))
    ? ' To send a mention as text, put it in backticks.'
    : '';
  throw new BoardError('invalid', `${obstacles.map(({ message }) => message).join('\n')}\nNothing was sent.${hint}`);
}

async function send(context: Context, file: ThreadFile, input: ChatInput, allowed: Permission[]): Promise<ChatResult> {
  const choose = (wanted: Wanted): Promise<ModelChoice> => chooseFor(context, wanted, input.backend !== undefined);
  const prepared = await prepareChat(context, file.thread, { ...input, thread: file.id }, { isExact: true, choose });
  const { choice, settings, agent } = prepared;
  if (!choice) refuse(prepared.obstacles);
  const recorder = new Recorder(file, context);
  let { parent } = prepared;
  let request = prepared.requestAfter(parent);
  if (request.needsSummary) {
    parent = (await compact(context, recorder, choice, parent, KEPT_TURNS)).id;
    request = prepared.requestAfter(parent);
  }
  if (request.problem) refuse([{ message: request.problem }]);

  recorder.write({
    settings: { ...settings, title: file.thread.settings.title || shorten(oneLine(input.message.slice(0, 500)), 60) },
  });
  const removed = input.remove?.filter((id) => !settings.removed.includes(id));
  recorder.add({ role: 'user', content: input.message, pieces: request.attached, removed }, parent);
  const coaching = coachingOf(prepared);
  if (coaching)
    recorder.note(
      `Coach: ${[coaching, request.attached.find(({ id }) => id === 'route')?.label ?? []].flat().join(' ')}`,
    );
  for (const { label, cut } of request.chips) if (cut) recorder.note(`${label} was cut: ${cut}.`);
  if (context.isCommandLine) for (const problem of McpServers.of(context.store).problems()) context.warn?.(problem);
  recorder.by = [agent?.name, choice.model.name].filter(Boolean).join(' · ');
  const permissions = new Permissions(allowed, context.ask, file.id);
  const outcome = await answer({ context, recorder, choice, request, permissions }, prepared);
  return { ...showRequest(prepared, request), thread: file.id, ...outcome };
}

async function rehearse(context: Context, file: ThreadFile, input: ChatInput): Promise<ChatResult> {
  const { request, obstacles, backendProblem, coaching } = await previewChat(context, file.thread, input, true);
  if (obstacles.length > 0) refuse(obstacles);
  const assumed = backendProblem && `A window of ${request.window} tokens is assumed. ${backendProblem}`;
  return {
    ...request,
    notes: [coaching && `Coach: ${coaching}`, ...request.notes, assumed].filter((note) => note !== undefined),
  };
}

export const chat = defineCommand({
  summary: 'Send a message to a model, with context that you can see and remove',
  effect: 'execute',
  isLong: true,
  input: {
    ...CHAT_FIELDS,
    allow: optional(z.array(z.string()), 'What the model may do unasked: write, shell, mcp, fetch'),
    dryRun: optional(z.boolean(), 'Print the request, and call no model'),
  },
  cli: {
    positional: ['message'],
    examples: [
      'chat "Explain #src/login.ts:10-40" --dry-run',
      'chat "Where do we stand?" --mode agile --backend lm-studio',
      'chat "@reviewer Is #TASK-1 clear enough?" --thread last --remove stack',
    ],
  },
  hasFailed: ({ state }: ChatResult) => state === 'failed' || state === 'stopped',
  async run({ allow, dryRun, ...input }, context): Promise<ChatResult> {
    const allowed = parsePermissions(allow);
    if (!input.message.trim() && !dryRun) throw new BoardError('usage', 'The message is empty.');
    input.remove?.forEach(checkRemovable);
    if (!context.store.exists) await context.store.read();
    const [file, servers] = [fileFor(context, input), McpServers.of(context.store)];
    return servers.during(async () => {
      if (!dryRun)
        return inThread(context, file, async (own) => {
          await servers.started(own.signal);
          return send(own, file, input, allowed);
        });
      await servers.started(context.signal);
      return rehearse(context, file, input);
    });
  },
});

export const compactThread = defineCommand({
  summary: "Have the model summarise a thread's older turns. The originals stay in the thread",
  effect: 'execute',
  isLong: true,
  input: { id: threadRef() },
  cli: { positional: ['id'], examples: ['thread compact last'] },
  run({ id }, context): Promise<{ summary: string }> {
    const file = ThreadFile.require(context.store.location, id);
    return inThread(context, file, async (own) => {
      const { backend, model, agent } = file.thread.settings;
      const choice = await chooseFor(
        own,
        { backend, model, owner: file.id, agent: agent ? requireAgent(own.store, agent) : undefined },
        false,
      );
      const { content } = await compact(
        own,
        new Recorder(file, { ...own, emit: undefined }),
        choice,
        file.thread.head,
        KEPT_ON_REQUEST,
      );
      return { summary: content };
    });
  },
});
