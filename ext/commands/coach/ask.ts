import { messageOfTurn } from '../../ai/coach/coach';
import { answerChecked, type Checked, type CoachedTurn } from '../../ai/coach/pipeline';
import { route } from '../../ai/coach/route';
import { tokensIn } from '../../ai/fit-window';
import type { Message } from '../../model/agents/conversation';
import type { Check, CoachOptions, CoachPiece } from '../../model/coach/types';
import { askModel, chooseModel } from '../agents/choose-model';
import type { Context } from '../command';

/** The rest of the window is for the answer, and for sending it back with its faults. */
const REQUEST_SHARE = 0.6;

export interface Sending {
  /** Where it goes, and why there. */
  destination: string;
  pieces: CoachPiece[];
  /** What the model's window has no room for. */
  leftOut: CoachPiece[];
  messages: Message[];
}

export interface Asking {
  /** Earlier turns, oldest first. */
  history: Message[];
  isRouted: boolean;
  tiers: CoachOptions['tiers'];
  onSend(sending: Sending): void;
  onRetry(failed: Check): void;
  /** Only for a question. Any other answer may yet be replaced by a better one. */
  onText(text: string): void;
}

/** Earlier turns go first, oldest first, and then the least relevant code. */
function fitted({ prompt, pieces: all }: CoachedTurn, history: Message[], room: number): Omit<Sending, 'destination'> {
  let [earlier, pieces] = [history, all];
  for (;;) {
    const messages: Message[] = [...earlier, { role: 'user', content: messageOfTurn(prompt, pieces) }];
    const spare = pieces.findLast(({ kind }) => kind === 'snippet') ?? pieces.find(({ kind }) => kind === 'file');
    if (tokensIn(messages) <= room || (earlier.length === 0 && !spare))
      return { messages, pieces, leftOut: all.filter((piece) => !pieces.includes(piece)) };
    if (earlier.length > 0) earlier = earlier.slice(2);
    else pieces = pieces.filter((piece) => piece !== spare);
  }
}

/** Sends a coached turn with no tools and no other prompt, to the backend that the user chose. */
export async function askCoached(
  context: Context,
  turn: CoachedTurn,
  asking: Asking,
): Promise<Checked<{ text: string }>> {
  const usual = await chooseModel(context, {});
  const { backend } = usual;
  const models = asking.isRouted ? await backend.models() : [];
  const routed = route(turn, models, asking.tiers);
  const model = models.find(({ id }) => id === routed?.model) ?? usual.model;
  const sending = fitted(turn, asking.history, model.window * REQUEST_SHARE);
  asking.onSend({ ...sending, destination: `${backend.name}: ${routed?.reason ?? `${model.name}.`}` });

  let last = '';
  return answerChecked(
    turn,
    async (retry) => {
      if (retry) asking.onRetry(retry);
      const again: Message[] = retry
        ? [
            { role: 'assistant', content: last || '(nothing)' },
            { role: 'user', content: retry.text },
          ]
        : [];
      last = await askModel(context, { ...usual, model }, '', [...sending.messages, ...again], (event) => {
        if (turn.intent !== 'question') return;
        if (event.type === 'text') asking.onText(event.text);
        // What was streamed cannot be taken back.
        if (event.type === 'retry') asking.onText(`\n\n*${event.text}*\n\n`);
      });
      return { text: last };
    },
    context.signal,
  );
}
