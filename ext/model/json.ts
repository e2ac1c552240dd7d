import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { ReadError } from './errors';

/** JSON as people type it, with comments, trailing commas or a BOM. Undefined for an empty text. Throws a ReadError. */
export function parseTypedJson(text: string): unknown {
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text.replace(/^\ufeff/, ' '), errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw new ReadError('invalid-json', 'This JSON is nested too deeply.');
  }
  const [first] = errors;
  if (!first) return value;
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  throw new ReadError('invalid-json', `This is not valid JSON: ${cause.toLowerCase()}.`, first.offset);
}
