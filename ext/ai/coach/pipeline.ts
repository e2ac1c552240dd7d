import { join } from 'node:path';
import { isSecretPath, redact } from '../../model/agents/secrets';
import { componentsOfFile } from '../../model/coach/components';
import { complexityOf, scorePrompt } from '../../model/coach/prompt-score';
import { intentOf } from '../../model/coach/request';
import type { Check, CoachOptions, CoachPiece, Component, EditorState, Route } from '../../model/coach/types';
import { uniqueBy } from '../../model/collections';
import { oneLine } from '../../model/lines';
import type { Corpus } from '../../model/retrieval/corpus';
import { roleOf } from '../../model/retrieval/roles';
import type { MarkdownStateManager } from '../../store/markdown-state-manager';
import { type Asked, checkAnswer, PASS } from './check';
import { constraints, editorPieces, terminalPiece, tipFromPatterns } from './coach';
import { CodeIndex, readSource, type Watch } from './code-index';
import { Personal } from './personal';
import { awaitComponents, componentsOfAnswer, recall, type Scope, settleMemory } from './remember';
import { retrieve } from './retrieve';
import { type OfferedModel, route } from './route';
import { languageOf, whyItFailed } from './supervise';

const RETRIES = 2;
const MOST_PATTERNS = 20;

interface CoachRequest extends CoachOptions, Watch {
  store: MarkdownStateManager;
  prompt: string;
  /** More words to search the code for, such as the title of the task that the prompt calls "it". */
  about?: string;
  /** What the chosen backend offers. Without it nothing is routed. */
  models?: readonly OfferedModel[];
  /** The ids of pieces that the user took out, and `route`. */
  removed?: readonly string[];
  generateAnyway?: boolean;
}

export interface CoachedTurn extends Asked, Scope {
  score: number;
  tips: string[];
  complexity: number;
  summary: string;
  pieces: CoachPiece[];
  route?: Route;
  /** The answer from memory. With it, no model is called. */
  recalled?: Component & { text: string };
  /** The project as it was before the turn. */
  corpus?: Corpus;
}

/** A file that is ignored, secret or elsewhere is not sent for being open. Only what the user selected in it is. */
async function allowedPieces({ workspace }: CodeIndex, editor: EditorState | undefined): Promise<CoachPiece[]> {
  if (!editor || isSecretPath(editor.path)) return [];
  const isVisible = await workspace.visible(editor.path).then(Boolean, () => false);
  return editorPieces(editor).filter(({ kind }) => isVisible || kind === 'selection');
}

/** Everything before the model. It calls none, and changes nothing but the index. */
export async function prepareTurn(request: CoachRequest): Promise<CoachedTurn> {
  const { store, prompt, editor, failedCommand, models, removed = [] } = request;
  const index = CodeIndex.of(store.location);
  const complexity = complexityOf(prompt, request);
  const [fromEditor, personal, corpus] = await Promise.all([
    allowedPieces(index, editor),
    Personal.of(store.location, request.user),
    complexity > 2 ? index.refresh(request) : undefined,
  ]);
  const scope = { store, index, personal };
  const open = fromEditor.find(({ id, kind }) => kind === 'file' && !removed.includes(id));
  const snippets = corpus ? retrieve(index, corpus, `${request.about ?? ''} ${prompt}`, open) : [];
  const [intent, language] = [intentOf(prompt), languageOf(prompt, editor, store.location, snippets)];
  const { score, tips } = scorePrompt(prompt, request);
  tips.push(...tipFromPatterns(prompt, score, personal.read()));
  const summary = `Prompt ${score}/10, complexity ${complexity}/10${language ? `, ${language}` : ''}.`;
  const turn = { ...scope, prompt, intent, language, score, tips, complexity, summary, corpus };

  const known = corpus && !request.generateAnyway ? recall(scope, corpus, prompt) : undefined;
  if (known) {
    const text = `This project already has \`${known.name}\`, so no model was asked.\n\n${known.usage.includes(known.path) ? '' : `It is in \`${known.path}\`.\n\n`}${known.usage}`;
    return { ...turn, pieces: [], recalled: { ...known, text } };
  }
  const pieces = [
    ...fromEditor,
    ...(failedCommand ? [terminalPiece(failedCommand)] : []),
    ...snippets,
    constraints(intent, language),
  ].filter(({ id }) => !removed.includes(id));
  const routed =
    models && !removed.includes('route') ? route({ complexity, prompt, pieces }, models, request.tiers) : undefined;
  return { ...turn, pieces, route: routed };
}

/** Once for each request that is sent or answered from memory. `answerChecked` does it too. */
export async function countRequest(turn: CoachedTurn): Promise<void> {
  turn.personal.change(({ requests }) => ({ requests: requests + 1 }));
  // A board that cannot be written now must not hold up the answer. The next request tries again.
  if (turn.corpus) await settleMemory(turn, turn.corpus).catch(() => {});
}

export interface Checked<Answer> {
  answer: Answer;
  /** Absent where there was no code to score. */
  check?: Check;
  attempts: number;
  summary: string;
}

function summaryOf(check: Check | undefined, attempts: number): string {
  if (!check) return '';
  const tries = attempts > 1 ? `, the best of ${attempts} tries` : '';
  return [`Answer ${check.score}/100${tries}.`, ...check.reasons].join(' ');
}

/** Runs a turn, and again with the reasons while it scores too low. Gives the best, and remembers what it made. */
export async function answerChecked<Answer extends { text: string; hasActed?: boolean }>(
  turn: CoachedTurn,
  attempt: (retry?: Check & { text: string }) => Promise<Answer>,
  signal?: AbortSignal,
): Promise<Checked<Answer>> {
  await countRequest(turn);
  const tried = async (retry?: Check): Promise<{ answer: Answer; check?: Check }> => {
    const answer = await attempt(retry && { ...retry, text: whyItFailed(retry) });
    return { answer, check: await checkAnswer(turn, answer) };
  };
  let last = await tried();
  let best = last;
  let attempts = 1;
  while (last.check && last.check.score < PASS && !last.answer.hasActed && attempts <= RETRIES && !signal?.aborted) {
    last = await tried(last.check);
    attempts++;
    // What was done cannot be taken back, so a turn that acted is the answer.
    if (last.answer.hasActed || (last.check?.score ?? 0) > (best.check?.score ?? 0)) best = last;
  }
  if (!signal?.aborted && (best.check ? best.check.score >= PASS : best.answer.hasActed))
    await remember(turn, best.answer, attempts);
  return { ...best, attempts, summary: summaryOf(best.check, attempts) };
}

async function remember(
  turn: CoachedTurn,
  { text, hasActed }: { text: string; hasActed?: boolean },
  attempts: number,
): Promise<void> {
  const { personal, index, corpus: before, score } = turn;
  const prompt = redact(oneLine(turn.prompt.slice(0, 200)));
  personal.change((notes) => ({
    awaited: awaitComponents(notes, componentsOfAnswer(text), before),
    patterns: uniqueBy(
      [...(attempts === 1 ? [{ prompt, score }] : []), ...notes.patterns],
      (pattern) => pattern.prompt,
    ).slice(0, MOST_PATTERNS),
  }));
  if (!hasActed || !before) return;
  const unchanged = new Set(before.files);
  const written = (await index.refresh()).files.filter((file) => !unchanged.has(file)).map(({ path }) => path);
  await rememberWritten(turn, index.workspace.root, written);
}

/** After files were written in a checkout. A component there is recorded once it reaches the project's own. */
export async function rememberWritten(turn: CoachedTurn, root: string, paths: readonly string[]): Promise<void> {
  const components = paths
    .filter((path) => roleOf(path) === 'source')
    .flatMap((path) => componentsOfFile(path, readSource(join(root, path)) ?? ''))
    .map((name) => ({ name }));
  turn.personal.change((notes) => ({ awaited: awaitComponents(notes, components, turn.corpus) }));
  if (turn.index.corpus) await settleMemory(turn, turn.index.corpus);
}
