import { estimateTokens, fenced } from '../agents/conversation';

/** Something that the user attached, as it is named. It is read when a message is sent. */
export interface Source {
  kind: 'file' | 'folder' | 'task' | 'memory' | 'selection';
  /** A path from the project's root, or an id. */
  name: string;
  lines?: [from: number, to: number];
  /** What an editor held, which may not be saved. */
  text?: string;
}

/** One part of a request. Each is a chip, and exactly its text is sent. */
export interface Piece {
  id: string;
  kind: string;
  label: string;
  text: string;
  path?: string;
  source?: Source;
  /** What was left out to make it fit. */
  cut?: string;
}

export interface Chip extends Piece {
  tokens: number;
  isPinned?: boolean;
}

/** A piece that comes back with every message, so that removing it lasts for the thread. */
export const isRecurring = (id: string): boolean =>
  /^(system|stack|sprint|plan|tools|history|summary|memory|route)(:|$)/.test(id);

export const sourceLabel = ({ name, lines }: Source): string =>
  lines ? `${name}:${[...new Set(lines)].join('-')}` : name;

export const sourceId = (source: Source): string => `${source.kind}:${sourceLabel(source)}`;

export const fileText = (heading: string, path: string, text: string): string =>
  `${heading}:\n${fenced(text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n'), /\.(\w+)$/.exec(path)?.[1])}`;

export const joinTexts = (...texts: string[]): string => texts.filter(Boolean).join('\n\n');

/** Less than this says nothing of a file. */
const LEAST_TOKENS = 120;
const MARK_TOKENS = 30;

function cutTo(piece: Piece, tokens: number): Piece {
  const { text } = piece;
  let kept = text.slice(0, Math.floor(tokens * 3.5));
  while (estimateTokens(kept) > tokens - MARK_TOKENS) kept = kept.slice(0, Math.floor(kept.length * 0.95));
  const lineEnd = kept.lastIndexOf('\n');
  kept = lineEnd > kept.length / 2 ? kept.slice(0, lineEnd) : kept.replace(/[\ud800-\udbff]$/, '');
  const cut = `only its first ${Math.max(1, Math.floor((100 * kept.length) / text.length))}% fits the model's window`;
  const open = (kept.match(/^`{3,}/gm) ?? []).reduce(
    (fence, next) => (!fence ? next : next === fence ? '' : fence),
    '',
  );
  return { ...piece, cut, text: `${kept}\n${open && `${open}\n`}[Cut here: ${cut}.]` };
}

/** Shares `room` tokens: the small pieces stay whole, and the large ones are cut alike. Undefined if that leaves too little. */
export function fitPieces(pieces: readonly Piece[], room: number): Piece[] | undefined {
  const sizes = pieces.map(({ text }) => estimateTokens(text) + 1);
  let [left, share] = [room, Number.POSITIVE_INFINITY];
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    if (size > left / (sizes.length - index)) {
      share = left / (sizes.length - index);
      break;
    }
    left -= size;
  }
  if (share < LEAST_TOKENS) return undefined;
  return pieces.map((piece, index) => ((sizes[index] as number) > share ? cutTo(piece, share - 1) : piece));
}
