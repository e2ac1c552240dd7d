import { termOf, termsIn } from '../retrieval/terms';
import { type CodeBlock, isScript, MOST_READ, withoutText } from './code-blocks';
import { subjectOf } from './request';
import type { Check } from './types';

const MOST_LINES = 150;
const MOST_BLOCKS = 6;

const MARKS_GAP =
  /\b(?:TODO|FIXME|XXX)\b|\b(?:todo:|your (?:\w+ )?(?:code|logic|implementation)|(?:code|logic|implementation) (?:goes )?here|implement (?:me|this|later)|rest of (?:the )?(?:code|logic|implementation))/;
const THROWS_STUB =
  /\b(?:NotImplemented\w+|todo!|unimplemented!|TODO\()|\b(?:throw|raise|panic)\b.*(?:[Nn]ot (?:yet )?implemented|TODO)/;
const EMPTY_BODY = /^[ \t]*\.\.\.[ \t]*$|\{\s*\.\.\.\s*\}|\bdef .*:\s+pass\b/m;
const SCAFFOLDING =
  /^(?:(?:import|from|package|using|use|#include)\b.*|(?:export |pub |public |default |async )*(?:function|def|func|fn|class)\b.*(?:[{:]|\{\s*\})|(?:export )?const .*=>\s*\{\s*\}?;?|pass|return(?: null| nil| None| undefined)?;?|\W*)$/;
const HANDLES_ERRORS =
  /\b(?:catch|except|rescue|throws?|raise|guard|assert|expect|Result|Err|ensure|on[A-Z]?[eE]rror|set\w*Error)\b|\berr(?:or)?\b|\bif\s*\(?\s*(?:!|not\b)|\?[;.?]|[=!]=\s*(?:null|nil|undefined|NULL)\b|\bis None\b|\bset -e/;
/** These have no errors to handle, and go with any project. */
const DECLARATIVE = /^(?:HTML|CSS|SQL|GraphQL|Protobuf|Prisma|Terraform)$/;
const FAMILIES = [/^(?:TypeScript|JavaScript|Vue|Svelte|Astro)$/, /^(?:C|C\+\+|Objective-C)$/];

function suits({ language }: CodeBlock, wanted: string | undefined): boolean {
  if (!language || !wanted || language === wanted || DECLARATIVE.test(language) || DECLARATIVE.test(wanted))
    return true;
  // A project with no types cannot run TypeScript.
  if (wanted === 'JavaScript' && isScript(language)) return false;
  return FAMILIES.some((family) => family.test(language) && family.test(wanted));
}

/** Seven things that are each there or not. An answer with no code has only its explanation to count. */
export function scoreByRubric(
  { blocks, prose }: { blocks: CodeBlock[]; prose: string },
  prompt: string,
  language: string | undefined,
): Check {
  const explains = prose.split(/\s+/, 8).length >= 8;
  if (blocks.length === 0) return { score: explains ? 10 : 0, reasons: ['It has no code in a fenced block.'] };
  // A command to run or a sample of output goes with the code and is not it.
  const programs = blocks.filter((block) => block.language && (block.language !== 'Shell' || language === 'Shell'));
  const judged = programs.length > 0 ? programs : blocks;
  const parts = judged.map(withoutText);
  const code = judged.map((block) => block.code).join('');
  const bare = parts.map((part) => part.bare).join('');
  const comments = parts.flatMap((part) => part.comments).join('\n');
  const subject = subjectOf(prompt).map(termOf);
  const said = new Set(termsIn(code + prose));
  const lineCount = code.split('\n').length - 1;
  const stranger = judged.find((block) => !suits(block, language));
  const rubric: [points: number, isMet: boolean, reason: string][] = [
    [
      20,
      bare
        .split('\n')
        .some((line) => !SCAFFOLDING.test(line.trim()) && !THROWS_STUB.test(line) && !/^\s*throw\b/.test(line)),
      'Its code does nothing yet.',
    ],
    [
      15,
      !MARKS_GAP.test(comments) &&
        !MARKS_GAP.test(comments.toLowerCase()) &&
        !THROWS_STUB.test(code.slice(0, MOST_READ)) &&
        !EMPTY_BODY.test(bare),
      'It leaves a TODO or a stub.',
    ],
    [
      15,
      HANDLES_ERRORS.test(bare) || judged.every((block) => DECLARATIVE.test(block.language ?? '')),
      'It handles no error or bad input.',
    ],
    [15, !stranger, `It is in ${stranger?.language}, not ${language}.`],
    [
      15,
      judged.length <= MOST_BLOCKS && (subject.length === 0 || subject.some((term) => said.has(term))),
      judged.length > MOST_BLOCKS
        ? `It spreads over ${judged.length} blocks of code.`
        : 'It is not about what was asked.',
    ],
    [10, explains || comments !== '', 'It has no comment or explanation.'],
    [10, lineCount < MOST_LINES, `It has ${lineCount} lines of code; keep under ${MOST_LINES}.`],
  ];
  return {
    score: rubric.reduce((sum, [points, isMet]) => sum + (isMet ? points : 0), 0),
    reasons: rubric.filter(([, isMet]) => !isMet).map(([, , reason]) => reason),
  };
}
