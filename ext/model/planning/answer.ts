import { jsonrepair } from 'jsonrepair';
import { BoardError } from '../errors';

const MOST_STARTS = 200;
/** Each costs a pass over the rest of the text. */
const MOST_UNCLOSED = 10;

/** Just past the bracket that closes the one at `start`. */
function closingOf(text: string, start: number): number | undefined {
  // An escaped quote opens no string, or each one would be followed to the text's end.
  const tokens = /\\.|"(?:[^"\\]|\\.)*"|[[\]{}]/gs;
  tokens.lastIndex = start;
  let depth = 0;
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    depth += '[{'.includes(match[0]) ? 1 : ']}'.includes(match[0]) ? -1 : 0;
    if (depth === 0) return tokens.lastIndex;
  }
  return undefined;
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(jsonrepair(json));
  } catch {
    return undefined;
  }
}

/**
 * The list of tasks in a model's answer, whatever prose, fences or thinking surround it. Slips of syntax are mended,
 * but not an answer that breaks off, which would lose tasks unseen. Of several, the last is the model's final word.
 */
export function jsonInAnswer(answer: string): unknown {
  const text = answer.slice(Math.max(0, answer.lastIndexOf('</think>')));
  const starts = /\{(?=\s*(?:["'“]|\/[/*]|\w+\s*:))|\[(?=\s*\{)/g;
  let found: unknown;
  let unclosed = 0;
  for (let tries = 0, match = starts.exec(text); match && tries < MOST_STARTS; tries++, match = starts.exec(text)) {
    const end = closingOf(text, match.index);
    const json = text.slice(match.index, end);
    const hasTasks = (match[0] === '[' ? /\b(title|name)["'”]?\s*:/i : /(tasks|stories)["'”]?\s*:/i).test(json);
    if (end === undefined) {
      if (hasTasks && /^.\s*["{]/.test(json))
        throw new BoardError('invalid', 'The JSON breaks off before its end. Keep it shorter.');
      if (++unclosed === MOST_UNCLOSED) break;
      continue;
    }
    found = (hasTasks ? parsed(json) : undefined) ?? found;
    starts.lastIndex = end;
  }
  if (found === undefined)
    throw new BoardError('invalid', 'The answer has no valid JSON object with a list of "tasks".');
  return found;
}
