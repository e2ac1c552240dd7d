import { cutMiddle, fenced } from '../../model/agents/conversation';
import { extensionOf } from '../../model/coach/languages';
import type { CoachPiece } from '../../model/coach/types';
import type { Corpus } from '../../model/retrieval/corpus';
import { linesOf } from '../../model/retrieval/documents';
import { type Hit, search } from '../../model/retrieval/rank';
import type { CodeIndex } from './code-index';

const CHUNKS = 4;
const MOST_CHARACTERS = 4000;

/** The most relevant chunks, leaving out any that the open file's piece already shows. */
export function retrieve(index: CodeIndex, corpus: Corpus, prompt: string, open?: CoachPiece): CoachPiece[] {
  const isShown = ({ path, lines: [from, to] }: Hit): boolean =>
    open?.path === path && open.lines !== undefined && from >= open.lines[0] && to <= open.lines[1];
  return search(corpus, prompt, CHUNKS + Number(open !== undefined))
    .filter((hit) => !isShown(hit))
    .slice(0, CHUNKS)
    .flatMap(({ path, lines }) => {
      const code = linesOf(index.read(path) ?? '')
        .slice(lines[0] - 1, lines[1])
        .join('\n');
      const label = `${path}:${lines.join('-')}`;
      const text = `From ${label}:\n${fenced(cutMiddle(code, MOST_CHARACTERS), extensionOf(path))}`;
      return code ? { id: `snippet:${label}`, kind: 'snippet', label, path, lines, text } : [];
    });
}
