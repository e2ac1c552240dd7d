import { languageNamed, languageOfPath } from '../../model/coach/languages';
import type { Check, CoachPiece, EditorState } from '../../model/coach/types';
import type { BoardLocation } from '../../store/location';
import { detectStack } from '../../store/stack';

const ASKS_FOR_LANGUAGE =
  /\b(?:in|to|as|using) ([\w#+-]+)(?=\s*(?:[.,;?!]|$))|\ban? ([\w#+-]+) (?:script|function|class|query|program|module)\b/gi;

function languageAskedFor(prompt: string): string | undefined {
  const words = [...prompt.slice(0, 1000).matchAll(ASKS_FOR_LANGUAGE)].map((match) => match[1] ?? match[2] ?? '');
  // "To go" and "in console" are English.
  return words
    .map((word) => (/^(?:go|[a-z]|console|node)$/.test(word) ? undefined : languageNamed(word)))
    .find(Boolean);
}

/** The language that the request names, or else the open file's, or else the stack's: of several, that of the code found. */
export function languageOf(
  prompt: string,
  editor: EditorState | undefined,
  location: BoardLocation,
  found: readonly CoachPiece[],
): string | undefined {
  const stated =
    languageAskedFor(prompt) ?? (editor && (languageOfPath(editor.path) ?? languageNamed(editor.languageId)));
  if (stated) return stated;
  const ofStack = detectStack(location.projectRoot).map(({ language }) => language);
  const ofCode = found.flatMap(({ path = '' }) => languageOfPath(path) ?? []);
  return ofCode.find((language) => ofStack.includes(language)) ?? ofStack[0] ?? ofCode[0];
}

/** What the model is told before it tries again. */
export const whyItFailed = ({ score, reasons }: Check): string =>
  [
    `That answer scored ${score} of 100:`,
    ...reasons.map((reason) => `- ${reason}`),
    'Give the whole answer again, with these fixed.',
  ].join('\n');
