import { fileNameOf } from '../ids';
import type { Problem } from '../task';
import { didYouMean, fold, slug } from '../words';
import { BACKEND_IDS, type BackendId } from './conversation';
import { TOOL_NAMES, toolsNamed } from './tool-names';

export interface Agent {
  id: string;
  name: string;
  description: string;
  prompt: string;
  backend: BackendId | null;
  model: string | null;
  /** As written. Null means every tool. Naming one grants nothing: a write or a command is still approved. */
  tools: string[] | null;
  /** `claude` and `github` are those tools' own folders. `other` is a path that the board names. */
  source: 'built-in' | 'board' | 'claude' | 'github' | 'other';
  /** From the board folder for the board's own. */
  path: string | null;
  problems: Problem[];
}

export const backendNamed = (word: string): BackendId | undefined => BACKEND_IDS.find((id) => fold(id) === fold(word));

export const isBackend = (word: string): boolean => fold(word) === 'auto' || backendNamed(word) !== undefined;

export const unknownBackend = (word: string): string =>
  `"${word}" is not a backend.${didYouMean(word, BACKEND_IDS)} Use ${BACKEND_IDS.join(', ')}.`;

export const toolsOf = ({ tools }: Agent): Set<string> =>
  new Set(tools?.flatMap((word) => toolsNamed(word) ?? []) ?? TOOL_NAMES);

export function emptyAgent(path: string, source: Agent['source']): Agent {
  const name = fileNameOf(path).replace(/(\.(agent|chatmode))?\.(md|json)$/i, '');
  const id = slug(name) || name;
  return { id, name, description: '', prompt: '', backend: null, model: null, tools: null, source, path, problems: [] };
}
