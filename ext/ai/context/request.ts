import { estimateTokens, type Message, type ToolSpec, toolTokens, transcriptOf } from '../../model/agents/conversation';
import { appendMessage, userText } from '../../model/chat/history';
import { type Chip, fitPieces, joinTexts, type Piece } from '../../model/chat/pieces';
import { plural } from '../../model/words';
import { REQUEST_SHARE } from '../agent-loop';
import { tokensIn } from '../fit-window';
import type { Tool } from '../tools/tool';

/** Everything that could go into a request. */
export interface Materials {
  typed: string;
  /** Sent with every message, in the system prompt. */
  standing: Piece[];
  /** Like those, but the user's own, and read again each time. */
  pinned: Piece[];
  /** Sent with this message, and then part of the history. */
  attached: Piece[];
  /** By where they come from, the most needed first. */
  tools: Map<string, Tool[]>;
  summary?: string;
  history: Message[];
}

export interface ChatRequest {
  system: string;
  messages: Message[];
  tools: Tool[];
  /** The attachments as they are sent. */
  attached: Piece[];
  chips: Chip[];
  removed: Pick<Piece, 'id' | 'kind' | 'label'>[];
  tokens: number;
  /** The history has to be summarised before this fits. */
  needsSummary: boolean;
  /** Why it cannot be made to fit. */
  problem?: string;
}

export const BUILT_IN_TOOLS = 'Tools';
/** Of the room, what the tools may take, and what is kept for the history however large the attachments are. */
const [TOOLS_SHARE, HISTORY_SHARE] = [0.5, 0.25];

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
const chipOf = (piece: Piece): Chip => ({ ...piece, tokens: estimateTokens(piece.text) });
export const specOf = ({ name, description, schema }: ToolSpec): ToolSpec => ({ name, description, schema });

/** Leaves out what the user removed and fits the rest into the window. Whatever is cut says so in its chip. */
export function buildRequest(materials: Materials, removedIds: readonly string[], window: number): ChatRequest {
  const room = window * REQUEST_SHARE;
  const removed: ChatRequest['removed'] = [];
  const isKept = ({ id, kind, label }: ChatRequest['removed'][number]): boolean => {
    // A kind's name removes all of that kind.
    const isRemoved = removedIds.includes(id) || removedIds.includes(kind);
    if (isRemoved) removed.push({ id, kind, label });
    return !isRemoved;
  };

  const standing = materials.standing.filter(isKept).map(chipOf);
  const tools: Tool[] = [];
  let toolRoom = room * TOOLS_SHARE;
  const toolChips = [...materials.tools].flatMap(([label, offered]): Chip[] => {
    const chip = { id: label === BUILT_IN_TOOLS ? 'tools:' : `tools:${label}`, kind: 'tools', label };
    if (offered.length === 0 || !isKept(chip)) return [];
    const fitting = offered.filter((tool) => {
      toolRoom -= toolTokens(tool);
      return toolRoom >= 0;
    });
    tools.push(...fitting);
    const cut =
      fitting.length < offered.length
        ? `only ${fitting.length} of ${offered.length} fit the model's window`
        : undefined;
    const text = fitting.map((tool) => JSON.stringify(specOf(tool))).join('\n\n');
    return [{ ...chip, label: `${label} (${fitting.length})`, text, cut, tokens: sum(fitting.map(toolTokens)) }];
  });

  const { typed, summary } = materials;
  const past = { id: 'history', kind: 'history', label: `History (${plural(materials.history.length, 'message')})` };
  const hasPast = (materials.history.length > 0 || summary !== undefined) && isKept(past);
  const messages = hasPast ? [...materials.history] : [];
  const summaries =
    hasPast && summary
      ? [
          chipOf({
            id: 'summary',
            kind: 'summary',
            label: 'Summary',
            text: `A summary of the conversation's earlier turns:\n${summary}`,
          }),
        ].filter(isKept)
      : [];
  const history = messages.length > 0 ? [{ ...past, text: transcriptOf(messages), tokens: tokensIn(messages) }] : [];

  const fixed = sum([...standing, ...toolChips].map(({ tokens }) => tokens + 1)) + estimateTokens(typed) + 8;
  const pastTokens = sum([...summaries, ...history].map(({ tokens }) => tokens + 1));
  const wanted = [...materials.pinned, ...materials.attached].filter(isKept);
  const fitted = fitPieces(wanted, room - fixed - Math.min(pastTokens, room * HISTORY_SHARE));
  const pieces = (fitted ?? wanted).map((piece) => ({
    piece,
    isPinned: materials.pinned.some(({ id }) => id === piece.id),
  }));
  const [pinned, attached] = [true, false].map((wants) =>
    pieces.flatMap(({ piece, isPinned }) => (isPinned === wants ? piece : [])),
  ) as [Piece[], Piece[]];

  const system = joinTexts(...[...standing, ...pinned, ...summaries].map(({ text }) => text));
  appendMessage(messages, { role: 'user', content: userText(typed, attached) });
  const tokens = estimateTokens(system) + tokensIn(messages) + sum(tools.map(toolTokens));
  const fits = fitted !== undefined && fixed <= room;
  return {
    system,
    messages,
    tools,
    attached,
    chips: [
      ...pieces.map(({ piece, isPinned }) => ({ ...chipOf(piece), isPinned })),
      ...standing,
      ...toolChips,
      ...summaries,
      ...history,
    ],
    removed,
    tokens,
    needsSummary: fits && tokens > room,
    problem: fits
      ? undefined
      : `This needs about ${tokens} tokens, and the model's window of ${window} has room for ${Math.floor(room)}. Shorten the message, remove some context, or choose a model with a larger window.`,
  };
}
