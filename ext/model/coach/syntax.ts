import { parse } from '@babel/parser';
import { messageOf } from '../errors';
import { type CodeBlock, isScript, MOST_READ, withoutText } from './code-blocks';

/** An answer often shows only part of a file: a method, a few properties, some cases, or elements side by side. */
const SURROUNDINGS = [
  ['', ''],
  ['class C {', '}'],
  ['({', '})'],
  ['<>', '</>'],
  ['switch (0) {', '}'],
  ['interface I {', '}'],
  ['<a ', '/>'],
] as const;

function scriptFault({ code, tag }: CodeBlock): string | undefined {
  let first: string | undefined;
  // As children of an element, almost any text parses.
  const fitting = SURROUNDINGS.filter(([before]) => before !== '<>' || /^\s*(?:\/\/.*\s*)*[<{]/.test(code));
  // `<T>x` is a cast only where it cannot be an element.
  for (const hasElements of /^(ts|typescript)$/.test(tag) ? [false, true] : [true])
    for (const [before, after] of fitting) {
      try {
        // What it can recover from, such as a name declared twice, is usual in an excerpt.
        const { errors } = parse(`${before}${code}${after}`, {
          sourceType: 'module',
          errorRecovery: true,
          plugins: ['typescript', 'decorators-legacy', ...(hasElements ? (['jsx'] as const) : [])],
        });
        const fault = errors?.find(({ reasonCode }) =>
          /^(MissingSemicolon|Unterminated|UnexpectedToken)/.test(reasonCode),
        );
        if (!fault) return undefined;
        first ??= fault.message;
      } catch (error) {
        first ??= messageOf(error);
      }
    }
  return first;
}

/** Languages in which, outside strings and comments, every bracket has its partner. */
const BRACKETED = /^(?:Python|Go|Rust|Java|Kotlin|C#|C|C\+\+|Swift|Dart|CSS)$/;
const OPENER: Record<string, string> = { ')': '(', ']': '[', '}': '{' };

function bracketFault(block: CodeBlock): string | undefined {
  const open: string[] = [];
  for (const bracket of withoutText(block).bare.match(/[()[\]{}]/g) ?? []) {
    if (!OPENER[bracket]) open.push(bracket);
    else if (open.pop() !== OPENER[bracket]) return `"${bracket}" closes nothing`;
  }
  return open.length > 0 ? `"${open.at(-1)}" is never closed` : undefined;
}

/** Why a block cannot be right. JavaScript and TypeScript are parsed; in other languages brackets are paired. */
export function syntaxFault(block: CodeBlock): string | undefined {
  if (!block.isClosed) return 'Its code is cut short.';
  if (block.code.length > MOST_READ) return undefined;
  const fault = isScript(block.language)
    ? scriptFault(block)
    : BRACKETED.test(block.language ?? '') && bracketFault(block);
  return fault ? `Its ${block.language} does not parse: ${fault.replace(/\.$/, '')}.` : undefined;
}
