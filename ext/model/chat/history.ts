import { type Message, messageTokens, type ToolCall } from '../agents/conversation';
import { joinTexts, type Piece } from './pieces';
import type { Entry } from './thread';

/** The user's words come last and verbatim. */
export const userText = (typed: string, pieces: readonly Piece[] = []): string =>
  joinTexts(...pieces.map(({ text }) => text), typed);

/** The latest summary, and the entries that it does not stand in for. */
export function sinceSummary(path: readonly Entry[]): { summary?: string; entries: Entry[] } {
  const last = path.findLast((entry) => entry.role === 'summary');
  const from = last?.role === 'summary' ? (last.keepsFrom ?? last.id) : 0;
  return {
    summary: last?.content,
    entries: path.filter(({ id, role }) => id >= from && role !== 'summary' && role !== 'note'),
  };
}

/** Adds a message. Some models refuse two in a row from one side, as after a turn that failed. */
export function appendMessage(messages: Message[], message: Message): void {
  const last = messages.at(-1);
  if (last?.role !== message.role || message.role === 'tool') messages.push(message);
  else messages[messages.length - 1] = { ...message, content: joinTexts(last.content, message.content) };
}

/** What a model is sent for these entries. Every call has a result, even one that a crash or a revert cut off. */
export function messagesOf(entries: readonly Entry[]): Message[] {
  const messages: Message[] = [];
  let open: ToolCall[] = [];
  const closeCalls = (): void => {
    for (const { id, name } of open.splice(0))
      messages.push({
        role: 'tool',
        callId: id,
        name,
        content: 'Interrupted: no result is known.',
        outcome: 'failed',
        summary: name,
      });
  };
  for (const entry of entries) {
    if (entry.role === 'tool') {
      const { id: _, parent: __, ...result } = entry;
      const at = open.findIndex(({ id }) => id === entry.callId);
      if (at >= 0) messages.push(result);
      open = open.filter((_call, index) => index !== at);
      continue;
    }
    closeCalls();
    if (entry.role === 'user')
      appendMessage(messages, { role: 'user', content: userText(entry.content, entry.pieces) });
    else if (entry.role === 'assistant' && (entry.content || entry.calls)) {
      appendMessage(messages, {
        role: 'assistant',
        content: entry.content,
        ...(entry.calls && { calls: entry.calls }),
      });
      open = [...(entry.calls ?? [])];
    }
  }
  closeCalls();
  return messages;
}

/** Where to cut so that the newest whole turns, within `tokens`, stay. It is past the first turn, or at the end. */
export function startOfKeptTurns(entries: readonly Entry[], tokens: number, mostTurns: number): number {
  let [start, used, turns] = [entries.length, 0, 0];
  for (let index = entries.length - 1; index > 0 && turns < mostTurns; index--) {
    if (entries[index]?.role !== 'user') continue;
    used += messagesOf(entries.slice(index, start)).reduce((sum, message) => sum + messageTokens(message), 0);
    if (used > tokens) break;
    [start, turns] = [index, turns + 1];
  }
  return start;
}
