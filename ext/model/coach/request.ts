import { stemmer } from 'stemmer';
import { termOf, wordsIn } from '../retrieval/terms';

/** `open` may be answered with code or without. */
export type Intent = 'code' | 'question' | 'open';

const POLITE =
  /^(?:\W|(?:hi|hey|hello|ok|okay|now|also|then|just|please|pls|kindly|let['’]?s|help me|(?:can|could|would|will) (?:you|we)|(?:i|we)(?: would|['’]d)? (?:want|need|like)(?: you)? to)\b)+/;
const ASKS =
  /^(?:what|why|how|where|when|which|who|whose|is|are|was|were|does|do|did|has|have|should|can|could|would|explain|describe|summari[sz]e|review|compare|list|tell|show|find|thanks?)\b/;
const CREATES = /^(?:add|create|make|build|write|generate|implement|scaffold|give me|(?:i|we) (?:need|want))\b/;
const CHANGES =
  /^(?:fix|refactor|change|update|rename|convert|replace|extract|rewrite|redesign|migrate|port|optimi[sz]e|handle|support|validate|extend|simplify|wire|split)\b/;
const NOT_CODE =
  /\b(?:tasks?|task-\d+|tickets?|plan|sprint|summary|commit message|description|e-?mail|readme|docs?|documentation|changelog|release notes|report|diagram|ideas|advice|explanation|overview|sure|sense)$/;
const ENDS_OBJECT =
  /[,;:!?(\n]|\.(?:\s|$)|\s(?:to|for|in|into|inside|on|onto|of|with|that|which|so|using|under|at|from|about|please)\b/;
const GENERIC = new Set(
  'new another reusable simple basic small custom ui react vue svelte typescript component widget class hook called named'.split(
    ' ',
  ),
);

/** The request from its verb on, in lower case. */
const opening = (prompt: string): string => prompt.slice(0, 500).toLowerCase().replace(POLITE, '');

/** "Add a date picker to the form" gives "a date picker". */
const objectOf = (request: string, verb: RegExp): string => request.replace(verb, '').split(ENDS_OBJECT)[0] as string;

export const verbOf = (prompt: string): string => /^\w*/.exec(opening(prompt))?.[0] ?? '';

export function intentOf(prompt: string): Intent {
  const request = opening(prompt);
  const verb = [CREATES, CHANGES].find((pattern) => pattern.test(request));
  if (verb) return NOT_CODE.test(objectOf(request, verb).trim()) ? 'open' : 'code';
  return ASKS.test(request) || /[?？]\s*$/.test(prompt.slice(-20)) ? 'question' : 'open';
}

/** Whether the request is to create the component of this name, and not to change, test or use it. */
export function asksToCreate(prompt: string, name: string): boolean {
  const request = opening(prompt);
  if (!CREATES.test(request)) return false;
  const joined = (text: string): string =>
    stemmer(
      wordsIn(text)
        .filter((word) => !GENERIC.has(word))
        .join('')
        .replace(/^use|component$/g, ''),
    );
  const wanted = joined(objectOf(request, CREATES));
  return wanted !== '' && wanted === joined(name);
}

const VAGUE = new Set(
  'code file function thing stuff something bug error issue problem work better good nice broken here up all'
    .split(' ')
    .map(termOf),
);

/** The words that say what a request is about. */
export const subjectOf = (prompt: string): string[] =>
  wordsIn(prompt.slice(0, 2000)).filter((word) => word !== verbOf(prompt) && !VAGUE.has(termOf(word)));
