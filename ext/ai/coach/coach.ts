import { cutMiddle, fenced } from '../../model/agents/conversation';
import { redact } from '../../model/agents/secrets';
import { extensionOf } from '../../model/coach/languages';
import { type Intent, verbOf } from '../../model/coach/request';
import type { CoachPiece, EditorState, FailedCommand } from '../../model/coach/types';
import { lineNumber, oneLine } from '../../model/lines';
import { shorten } from '../../model/plan/wording';
import { plural } from '../../model/words';
import type { PersonalNotes } from './personal';

const AROUND_CURSOR = 4000;
const MOST_SELECTED = 8000;
const MOST_DIAGNOSTICS = 10;
const MOST_OUTPUT = 2000;

export function constraints(intent: Intent, language: string | undefined): CoachPiece {
  const lines =
    intent === 'question'
      ? ['Answer the question directly, from the code that is shown, and name the files that you rely on.']
      : [
          intent === 'code' ? 'In the code that you write:' : 'If you write code:',
          '- Follow the style of the code that is shown, and reuse what it has.',
          '- Make it complete, with no TODO or stub, and handle errors and bad input.',
          '- Import only files and packages that the project has.',
          '- Change only what was asked, in under 150 lines.',
          '- Put code that you show in a fenced block, with its file path above it, and explain it briefly.',
        ];
  const text = [...(language ? [`The language is ${language}.`] : []), ...lines].join('\n');
  return { id: 'coaching', kind: 'coaching', label: language ? `Coaching for ${language}` : 'Coaching', text };
}

function openFile({ path, text, cursor }: EditorState): CoachPiece {
  const from = Math.max(0, Math.min(cursor - AROUND_CURSOR / 2, text.length - AROUND_CURSOR));
  const excerpt = text.slice(from, from + AROUND_CURSOR).trimEnd();
  const lines: [number, number] = [lineNumber(text, from), lineNumber(text, from + excerpt.length)];
  const heading = `The open file, ${path}, lines ${lines.join('-')}, with the cursor on line ${lineNumber(text, cursor)}:`;
  const label = `${path}:${lines.join('-')}`;
  return {
    id: 'open-file',
    kind: 'file',
    label,
    path,
    lines,
    text: `${heading}\n${fenced(excerpt, extensionOf(path))}`,
  };
}

export function editorPieces(editor: EditorState): CoachPiece[] {
  const { path, text, selection, diagnostics = [] } = editor;
  const pieces = text.trim() ? [openFile(editor)] : [];
  if (selection?.trim()) {
    const code = fenced(cutMiddle(selection, MOST_SELECTED), extensionOf(path));
    pieces.push({
      id: 'selection',
      kind: 'selection',
      label: 'Selection',
      path,
      text: `Selected in ${path}:\n${code}`,
    });
  }
  const shown = diagnostics.slice(0, MOST_DIAGNOSTICS).map((line) => `- ${shorten(oneLine(line), 300)}`);
  if (shown.length > 0) {
    const label = plural(shown.length, 'problem');
    pieces.push({
      id: 'diagnostics',
      kind: 'diagnostics',
      label,
      path,
      text: [`Problems in ${path}:`, ...shown].join('\n'),
    });
  }
  return pieces;
}

/** The user did not choose to send this, and a terminal often shows keys. */
export function terminalPiece({ command, exitCode, output }: FailedCommand): CoachPiece {
  const line = redact(command);
  const shown = fenced(`$ ${shorten(line, 500)}\n${redact(output).slice(-MOST_OUTPUT)}`);
  const label = `Failed: ${shorten(oneLine(line), 40)}`;
  return {
    id: 'terminal',
    kind: 'terminal',
    label,
    text: `The last command that failed, with status ${exitCode}:\n${shown}`,
  };
}

/** The user's own better request of the same kind teaches more than a rule does. */
export function tipFromPatterns(prompt: string, score: number, { patterns }: PersonalNotes): string[] {
  const better = patterns.find((pattern) => pattern.score >= score + 2 && verbOf(pattern.prompt) === verbOf(prompt));
  return better ? [`This one of yours worked well: "${better.prompt}"`] : [];
}

/** The rewritten request: what the coach adds, and then the user's words as they are. */
export const messageOfTurn = (prompt: string, pieces: readonly { text: string }[]): string =>
  [...pieces.map(({ text }) => text), prompt].join('\n\n');
