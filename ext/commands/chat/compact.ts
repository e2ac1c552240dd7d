import { type ModelChoice, REQUEST_SHARE } from '../../ai/agent-loop';
import { cutMiddle, estimateTokens, type Message } from '../../model/agents/conversation';
import { messagesOf, sinceSummary, startOfKeptTurns } from '../../model/chat/history';
import { fitPieces, joinTexts } from '../../model/chat/pieces';
import { SUMMARY_PROMPT } from '../../model/chat/prompts';
import type { Entry } from '../../model/chat/thread';
import { BoardError } from '../../model/errors';
import { askModel } from '../agents/choose-model';
import type { Context } from '../command';
import type { Recorder } from './recorder';

/** Of the room in the window. The first two stay below what `buildRequest` keeps for the history. */
const [KEPT_SHARE, SUMMARY_SHARE, BATCH_SHARE] = [0.12, 0.1, 0.6];

const clipped = (text: string, tokens: number): string =>
  fitPieces([{ id: '', kind: '', label: '', text }], tokens)?.[0]?.text ?? text.slice(0, tokens);

function lineOf(message: Message): string {
  if (message.role === 'tool')
    return `Result of ${message.summary} (${message.outcome}): ${cutMiddle(message.content, 600)}`;
  return `${message.role === 'user' ? 'Developer' : 'Assistant'}: ${message.content}`;
}

/** A history may be longer than the window, as after a change of model. */
function inBatches(messages: Message[], tokens: number): string[] {
  const batches: string[][] = [];
  let left = 0;
  for (const message of messages) {
    // The user's words follow their attachments, so a long message keeps its end.
    const whole = lineOf(message);
    const line = estimateTokens(whole) > tokens ? cutMiddle(whole, tokens) : whole;
    const size = estimateTokens(line) + 1;
    if (size > left) {
      batches.push([]);
      left = tokens;
    }
    batches.at(-1)?.push(line);
    left -= size;
  }
  return batches.map((lines) => joinTexts(...lines));
}

/** Summarises the conversation up to `head`, all but its newest turns. Nothing is taken out of the thread. */
export async function compact(
  context: Context,
  recorder: Recorder,
  choice: ModelChoice,
  head: number,
  keptTurns: number,
): Promise<Entry> {
  const room = choice.model.window * REQUEST_SHARE;
  const { entries, summary: earlier = '' } = sinceSummary(recorder.file.thread.path(head));
  if (entries.length === 0 && estimateTokens(earlier) <= room * SUMMARY_SHARE)
    throw new BoardError('invalid', 'There is nothing new to summarise.');
  const start = startOfKeptTurns(entries, room * KEPT_SHARE, keptTurns);
  const batches = inBatches(messagesOf(entries.slice(0, start)), room * BATCH_SHARE);
  let summary = clipped(earlier, room * SUMMARY_SHARE);
  for (const [done, batch] of batches.entries()) {
    context.emit?.({
      type: 'progress',
      text: 'Summarising older turns',
      ...(batches.length > 1 && { done, total: batches.length }),
    });
    const words = Math.min(600, Math.round(room * SUMMARY_SHARE * 0.5));
    const content = joinTexts(
      summary && `The summary so far:\n${summary}`,
      `The conversation:\n${batch}`,
      `Summarise all of this in at most ${words} words.`,
    );
    const answer = (await askModel(context, choice, SUMMARY_PROMPT, [{ role: 'user', content }])).trim();
    if (!answer) throw new BoardError('backend', 'The model gave an empty summary, so the history stays as it was.');
    summary = clipped(answer, room * SUMMARY_SHARE);
  }
  return recorder.add({ role: 'summary', content: summary, keepsFrom: entries[start]?.id }, head);
}
