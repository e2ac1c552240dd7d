import { type ModelChoice, runAgent, type TurnResult } from '../../ai/agent-loop';
import type { CoachedTurn } from '../../ai/coach/pipeline';
import type { ChatRequest } from '../../ai/context/request';
import type { Permissions } from '../../ai/permissions';
import type { Message } from '../../model/agents/conversation';
import { BoardError, messageOf } from '../../model/errors';
import type { Proposal } from '../../model/planning/proposal';
import { plural } from '../../model/words';
import type { Context } from '../command';
import type { Recorder } from './recorder';

export interface Turn {
  context: Context;
  recorder: Recorder;
  choice: ModelChoice;
  request: ChatRequest;
  permissions: Permissions;
}

export interface Outcome {
  state: TurnResult['state'];
  reply: string;
  error?: string;
  proposal?: Proposal;
}

/** Throws unless the model finished. */
async function ask(
  { context, recorder, choice, request, permissions }: Turn,
  messages: Message[],
): Promise<TurnResult> {
  const { system, tools } = request;
  const result = await runAgent({
    choice,
    system,
    messages,
    tools,
    permissions,
    signal: context.signal,
    onEvent: (event) => recorder.hear(event),
  });
  if (result.state !== 'done') throw new BoardError('backend', result.error ?? 'Stopped.');
  return result;
}

async function plan({ context, recorder, choice, request }: Turn): Promise<Omit<Outcome, 'state'>> {
  const { askForProposal } = await import('../planning/plan-request');
  const proposal = await askForProposal(context, choice, request.system, request.messages);
  const lines = proposal.tasks.map(
    ({ title, storyPoints }, index) =>
      `${index + 1}. ${title}${storyPoints ? ` (${plural(storyPoints, 'point')})` : ''}`,
  );
  const reply = `I propose ${plural(lines.length, 'task')}. Nothing is on the board until you accept them.\n\n${lines.join('\n')}`;
  recorder.add({ role: 'assistant', content: reply, by: recorder.by, proposal });
  return { reply, proposal };
}

/** Every try stays in the thread, which ends at the best. */
async function coachedReply(turn: Turn, coached: CoachedTurn): Promise<string> {
  const { context, recorder, request } = turn;
  const { answerChecked, countRequest } = await import('../../ai/coach/pipeline');
  if (coached.recalled) {
    await countRequest(coached);
    return recorder.add({ role: 'assistant', content: coached.recalled.text, by: 'Coach', isRecalled: true }).content;
  }
  let { messages } = request;
  const attempt = async (retry?: { text: string }): Promise<TurnResult & { end: number }> => {
    if (retry) recorder.add({ role: 'user', content: retry.text, isAutomatic: true });
    const result = await ask(turn, retry ? [...messages, { role: 'user', content: retry.text }] : messages);
    messages = result.messages;
    return { ...result, end: recorder.file.thread.head };
  };
  const { answer, summary } = await answerChecked(coached, attempt, context.signal);
  if (summary) recorder.add({ role: 'note', content: `Coach: ${summary}` }, answer.end);
  return answer.text;
}

/** Gets the answer into the thread. A failure or a stop is noted there too, after whatever had come. */
export async function answer(
  turn: Turn,
  { isPlan, coached }: { isPlan: boolean; coached?: CoachedTurn },
): Promise<Outcome> {
  const { context, recorder } = turn;
  try {
    if (isPlan) return { state: 'done', ...(await plan(turn)) };
    return {
      state: 'done',
      reply: coached ? await coachedReply(turn, coached) : (await ask(turn, turn.request.messages)).text,
    };
  } catch (cause) {
    const error = context.signal?.aborted ? undefined : messageOf(cause);
    recorder.save();
    const last = recorder.file.thread.path().at(-1);
    recorder.note(error ?? 'Stopped.', error !== undefined);
    return { state: error ? 'failed' : 'stopped', reply: last?.role === 'assistant' ? last.content : '', error };
  } finally {
    for (const notice of new Set(recorder.notices)) recorder.note(notice);
  }
}
