import { existsSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { readAnswer } from '../../model/coach/code-blocks';
import { type Available, missingImports } from '../../model/coach/imports';
import type { Intent } from '../../model/coach/request';
import { scoreByRubric } from '../../model/coach/rubric';
import { syntaxFault } from '../../model/coach/syntax';
import type { Check } from '../../model/coach/types';
import { baseName, pathsIn } from '../../model/retrieval/links';
import { memoize } from '../../model/words';
import type { CodeIndex } from './code-index';

export const PASS = 70;
/** The most that code can score if it cannot run. */
const BROKEN = 50;
const MOST_CHARACTERS = 200_000;
const MOST_MANIFESTS = 300;

/** The project's files, and those that the answer itself brings. */
function available(index: CodeIndex, paths: readonly string[], brought: string[]): Available {
  const manifests = memoize((pattern) => {
    const name = new RegExp(pattern);
    return paths
      .filter((path) => name.test(baseName(path)))
      .sort((a, b) => a.length - b.length)
      .slice(0, MOST_MANIFESTS)
      .map((path) => index.read(path) ?? '')
      .join('\n');
  });
  return {
    hasPath(ending) {
      const leadsThere = (path: string): boolean =>
        path.includes(ending) && ['.', '/'].some((next) => `/${path}/`.includes(`/${ending}${next}`));
      return brought.some(leadsThere) || paths.some(leadsThere);
    },
    manifests: ({ source }) => manifests(source),
    isNodeModule: (name) =>
      isBuiltin(name) || (/^[@\w][\w./-]*$/.test(name) && existsSync(index.absolute(`node_modules/${name}`))),
  };
}

export interface Asked {
  prompt: string;
  intent: Intent;
  language?: string;
  index: CodeIndex;
}

/** Undefined where there is nothing to score: a question, or an answer that rightly has no code. */
export async function checkAnswer(
  { prompt, intent, language, index }: Asked,
  { text, hasActed }: { text: string; hasActed?: boolean },
): Promise<Check | undefined> {
  if (intent === 'question') return undefined;
  const answer = readAnswer(text.slice(0, MOST_CHARACTERS));
  if (answer.blocks.every(({ language }) => !language) && (intent === 'open' || hasActed)) return undefined;
  const { score, reasons } = scoreByRubric(answer, prompt, language);

  // What a turn has written may be what it imports.
  if (hasActed || !index.paths) index.paths = await index.workspace.files();
  const titles = answer.blocks.map(({ code }) => /^\s*(?:\/\/|#|\/\*|<!--).*/.exec(code)?.[0]);
  const project = available(index, index.paths, pathsIn([answer.prose, ...titles].join('\n')));
  const asked = new Set(prompt.toLowerCase().match(/[@\w./-]*\w/g));
  const missing = answer.blocks
    .flatMap((block) => missingImports(block, project))
    .filter((name) => !asked.has(name.toLowerCase()));
  const faults = answer.blocks.flatMap((block) => syntaxFault(block) ?? []);
  if (missing.length > 0) faults.push(`It imports what the project lacks: ${[...new Set(missing)].join(', ')}.`);
  return faults.length > 0
    ? { score: Math.min(score, BROKEN), reasons: [...new Set(faults), ...reasons] }
    : { score, reasons };
}
