import { intentOf, subjectOf } from './request';
import type { CoachOptions } from './types';

const NAMES_CODE = /`[^`]+`|\w\.[a-z]{1,5}\b|\w\/\w|[a-z][A-Z]|\w_\w|\w\(\)/;
const NAMES_PLACE = /\b(?:in|to|on|of|inside|from) (?:the|our|my|this) \w+/i;
const GIVES_OUTCOME =
  /\b(?:should|must|so that|returns?|expect\w*|instead|when|unless|until|throws?|shows?|displays?|accepts?)\b/i;
const GIVES_LIMIT =
  /\b(?:without|only|keep|using|reuse|like|same as|at (?:most|least)|no new|don['’]t|do not|never)\b|e\.g\./i;

const within = (value: number): number => Math.max(1, Math.min(10, value));

/** From 1 to 10, with a tip for each thing that is missing. */
export function scorePrompt(whole: string, { editor }: CoachOptions): { score: number; tips: string[] } {
  const prompt = whole.slice(0, 4000);
  const intent = intentOf(prompt);
  const isPlaced = NAMES_CODE.test(prompt) || Boolean(editor?.selection);
  const { length } = subjectOf(prompt);
  const parts: [points: number, most: number, tip: string][] = [
    [Math.min(3, Math.floor((length + 1) / 2)), 2, 'Say more about what you want: a full sentence or two.'],
    [Number(intent !== 'open'), 1, 'Start with what to do, such as add, fix or explain.'],
    [isPlaced ? 2 : Number(NAMES_PLACE.test(prompt)), 2, 'Name the file or function, or select the code.'],
    [intent === 'question' || GIVES_OUTCOME.test(prompt) ? 2 : 0, 2, 'Say how it should behave when it is done.'],
    [Number(intent === 'question' || GIVES_LIMIT.test(prompt)), 1, 'Say what to reuse, keep or avoid.'],
  ];
  return {
    score: within(parts.reduce((sum, [points]) => sum + points, 1)),
    tips: parts.filter(([points, enough]) => points < enough).map(([, , tip]) => tip),
  };
}

const SMALL_TALK = /^\W*(?:hi|hey|hello|thanks?|thank you|ok|okay|yes|no|good \w+)\b\W*(?:\w+\W*)?$/i;
const GENERAL_QUESTION = /^\W*what(?: is|['’]s) (?:an? [\w -]+|the difference between .*|[\d\s+*/^().-]+)\W*$/i;
const SMALL_EDIT = /\b(?:typos?|spelling|rename|reformat|indent\w*|comments?|docstring|semicolon|unused)\b/i;
const REBUILDS = /\b(?:re-?design|(?:re-?)?architect\w*|migrate|rewrite|overhaul|from scratch|design an?)\b/i;
const RESHAPES = /\b(?:refactor|restructure|integrate|implement|debug|investigate|optimi[sz]e)\b/i;
const BROAD = /\b(?:across|entire|whole|throughout|everywhere|codebase|end-to-end|(?:all|every|multiple) \w+)\b/i;
const HARD =
  /\b(?:concurren|race condition|deadlock|thread|secur|o?auth(?!or\b)|encrypt|perform|distribut|transaction|cach|leak|scal[ai]|schema|protocol|algorithm|real-?time|backwards?.compatib|microservice|downtime|rollback|failover|shard)/gi;
const STEP = /\b(?:and|then|also)\b|[,;]|^\s*(?:[-*]|\d+[.)]) /gim;

/** From 1 to 10. At 2 or less the request needs nothing from the rest of the project. */
export function complexityOf(whole: string, { editor }: CoachOptions): number {
  const prompt = whole.slice(0, 4000);
  const { length } = subjectOf(prompt);
  if (SMALL_TALK.test(prompt)) return 1;
  if (GENERAL_QUESTION.test(prompt) && !NAMES_CODE.test(prompt) && !NAMES_PLACE.test(prompt)) return 2;
  const isBroad = BROAD.test(prompt);
  if (SMALL_EDIT.test(prompt) && !/^\W*(?:add|create|build) (?!an? (?:comment|docstring)\b)/i.test(prompt))
    if (!isBroad && length < 8) return editor?.selection || length < 2 ? 2 : 3;
  const steps = prompt.match(STEP)?.length ?? 0;
  const hardTopics = new Set(prompt.toLowerCase().match(HARD)).size;
  return within(
    (intentOf(prompt) === 'question' ? 3 : 4) +
      (REBUILDS.test(prompt) ? 2 : Number(RESHAPES.test(prompt))) +
      Number(isBroad) +
      Math.min(3, hardTopics) +
      Number(steps >= 3) +
      Number(length > 60),
  );
}
