import { relative } from 'node:path';
import * as vscode from 'vscode';
import { type CoachedTurn, countRequest, prepareTurn } from '../../../ai/coach/pipeline';
import { askCoached, type Sending } from '../../../commands/coach/ask';
import { cutMiddle, fenced, type Message, transcriptOf } from '../../../model/agents/conversation';
import type { CoachPiece } from '../../../model/coach/types';
import { realPath, toPosix } from '../../../store/location';
import type { Exchange } from './handover';
import { coachOptions } from './options';
import { button, controlsOf, escaped, type Reply } from './reply';

const MOST_EARLIER_TURNS = 6;
const MOST_ATTACHED = 24_000;

/** Each answer keeps its request's words and its own text, without the coach's remarks. */
const historyOf = ({ history }: Reply): Message[] =>
  history
    .flatMap((turn) => (turn instanceof vscode.ChatResponseTurn && turn.result.metadata?.messages) || [])
    .slice(-2 * MOST_EARLIER_TURNS);

/** What the user attached with `#`. The open file is the coach's own piece. */
async function attachments({ request }: Reply, root: string): Promise<CoachPiece[]> {
  const pieces: CoachPiece[] = [];
  for (const { id, value } of request.references) {
    const [uri, range] = value instanceof vscode.Location ? [value.uri, value.range] : [value];
    if (!(uri instanceof vscode.Uri) || /^vscode\.(implicit|instructions|prompt)/.test(id)) continue;
    const document = await Promise.resolve(vscode.workspace.openTextDocument(uri)).catch(() => undefined);
    if (!document) continue;
    const path = toPosix(relative(root, realPath(uri.fsPath)));
    const text = `Attached, ${path}:\n${fenced(cutMiddle(document.getText(range), MOST_ATTACHED))}`;
    pieces.push({ id: `attached:${path}:${range?.start.line}`, kind: 'file', label: path, path, text });
  }
  return pieces;
}

function refer({ stream }: Reply, { index }: CoachedTurn, { path, lines }: Pick<CoachPiece, 'path' | 'lines'>): void {
  if (!path) return;
  const uri = vscode.Uri.file(index.absolute(path));
  stream.reference(lines ? new vscode.Location(uri, new vscode.Range(lines[0] - 1, 0, lines[1] - 1, 0)) : uri);
}

const remark = ({ stream }: Reply, ...lines: string[]): void =>
  stream.markdown(`\n\n${lines.map((line) => `> ${escaped(line)}`).join('\n>\n')}\n\n`);

function announce(reply: Reply, turn: CoachedTurn, { destination, pieces, leftOut, messages }: Sending): void {
  for (const piece of pieces) if (piece.kind !== 'selection' && piece.kind !== 'diagnostics') refer(reply, turn, piece);
  const labels = (some: CoachPiece[]): string => some.map(({ label }) => label).join(', ');
  const unlisted = pieces.filter(({ kind }) => kind !== 'snippet' && kind !== 'file');
  const earlier = messages.length > 1 ? [`${messages.length - 1} earlier messages`] : [];
  const also = [labels(unlisted), ...earlier].filter(Boolean).join(', ');
  remark(
    reply,
    turn.summary,
    ...(turn.tips.length > 0 ? [`Tips: ${turn.tips.join(' ')}`] : []),
    destination,
    ...(also ? [`Sent along: ${also}.`] : []),
    ...(leftOut.length > 0 ? [`No room for: ${labels(leftOut)}.`] : []),
  );
  reply.stream.progress('Writing the answer…');
}

/** Takes a request through the whole pipeline. With a task, the code is also searched for what that is `about`. */
export async function coachedAnswer(
  reply: Reply,
  prompt: string,
  task?: CoachPiece,
  about?: string,
): Promise<vscode.ChatResult> {
  const { palette, stream, request, choices } = reply;
  const context = { ...palette.current.board.context, ...controlsOf(reply) };
  const { store, signal } = context;
  const { removed = [], generateAnyway } = choices;
  const options = coachOptions(store.location.projectRoot);
  let hasTold = false;
  const onProgress = (message: string): void => {
    // Each line of progress stays in the Chat view, so the count goes to the status bar.
    if (!hasTold) stream.progress('Indexing the code…');
    hasTold = true;
    vscode.window.setStatusBarMessage(message, 500);
  };
  const whole = await prepareTurn({ ...options, store, prompt, about, generateAnyway, signal, onProgress });
  const offered = [...(task ? [task] : []), ...(await attachments(reply, store.location.projectRoot)), ...whole.pieces];
  const exchange: Exchange = { ...choices, prompt: request.prompt, command: request.command, pieces: offered };
  const turn = { ...whole, pieces: offered.filter(({ id }) => !removed.includes(id)) };
  const said = (text: string): vscode.ChatResult => ({
    metadata: {
      messages: [
        { role: 'user', content: prompt },
        { role: 'assistant', content: text || '(nothing)' },
      ],
    },
  });

  if (turn.recalled) {
    await countRequest(turn);
    refer(reply, turn, turn.recalled);
    stream.markdown(turn.recalled.text);
    button(reply, 'Generate anyway', 'coach.again', exchange, { generateAnyway: true });
    return said(turn.recalled.text);
  }
  let [sent, isStreamed] = ['', false];
  const { answer, summary } = await askCoached(context, turn, {
    history: historyOf(reply),
    isRouted: !removed.includes('route'),
    tiers: options.tiers,
    onSend(sending) {
      sent = transcriptOf(sending.messages);
      announce(reply, turn, sending);
    },
    onRetry({ score, reasons }) {
      remark(reply, `An answer scored ${score}/100, so it is asked again. ${reasons.join(' ')}`);
      stream.progress('Writing it again…');
    },
    onText(text) {
      isStreamed = true;
      stream.markdown(text);
    },
  });
  if (!isStreamed) stream.markdown(answer.text);
  if (summary) remark(reply, summary);
  button(reply, 'Show request', 'coach.show', sent);
  button(reply, 'Ask again with less…', 'coach.trim', exchange);
  return said(answer.text);
}
