import { cutMiddle, type Message, messageTokens } from '../model/agents/conversation';

const LEFT_OUT = '[Left out to fit the window. Call the tool again if you need it.]';
const SHORT = 300;

const sizes = new WeakMap<Message, number>();

export function tokensIn(messages: readonly Message[]): number {
  let total = 0;
  for (const message of messages) {
    if (!sizes.has(message)) sizes.set(message, messageTokens(message));
    total += sizes.get(message) as number;
  }
  return total;
}

function shortened(message: Message): Message {
  if (message.role === 'tool') return message.content.length > SHORT ? { ...message, content: LEFT_OUT } : message;
  if (message.role === 'user' || !message.calls?.some((call) => call.arguments.length > SHORT)) return message;
  const short = (_: string, value: unknown): unknown =>
    typeof value === 'string' && value.length > SHORT / 2 ? '[left out]' : value;
  return {
    ...message,
    calls: message.calls.map((call) => ({ ...call, arguments: JSON.stringify(JSON.parse(call.arguments), short) })),
  };
}

/**
 * The conversation in at most `room` tokens, if that can be done. Old tool traffic is emptied first, then dropped step
 * by step, and only then is the last result cut. What the user wrote always stays, and a call stays with its result.
 */
export function fitWindow(messages: readonly Message[], room: number): Message[] {
  const lastStep = messages.findLastIndex(({ role }) => role !== 'tool');
  let excess = tokensIn(messages) - room;
  const emptied = messages.map((message, index) => {
    const next = excess > 0 && index < lastStep ? shortened(message) : message;
    excess -= tokensIn([message]) - tokensIn([next]);
    return next;
  });
  let isDropping = false;
  const kept = emptied.filter((message, index) => {
    if (message.role !== 'tool')
      isDropping = excess > 0 && index < lastStep && message.role === 'assistant' && Boolean(message.calls);
    if (isDropping) excess -= tokensIn([message]);
    return !isDropping;
  });
  const results = messages.slice(lastStep + 1);
  const share = 1 - excess / tokensIn(results);
  return kept.map((message) =>
    excess > 0 && results.includes(message)
      ? { ...message, content: cutMiddle(message.content, Math.max(SHORT, message.content.length * share - 50)) }
      : message,
  );
}
