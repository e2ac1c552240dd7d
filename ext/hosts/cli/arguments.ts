import { parseArgs } from 'node:util';
import * as z from 'zod/mini';
import type { Command } from '../../commands/command';
import { BoardError } from '../../model/errors';
import { didYouMean } from '../../model/words';

/** What the command line needs to know of a command. */
export type Signature = Pick<Command, 'summary' | 'input' | 'cli'>;

export interface Parameter {
  field: string;
  flag: string;
  /** `several` is one value or a list of them. */
  type: 'string' | 'number' | 'boolean' | 'list' | 'several';
  isOptional: boolean;
  description: string;
}

function typeOf(schema: z.core.$ZodType): Parameter['type'] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === 'optional' || def.type === 'nullable') return typeOf(def.innerType);
  if (def.type === 'union') return def.options.some((option) => typeOf(option) === 'list') ? 'several' : 'string';
  return def.type === 'array' ? 'list' : def.type === 'boolean' || def.type === 'number' ? def.type : 'string';
}

export function parametersOf({ input }: Signature): Parameter[] {
  return Object.entries(input).map(([field, schema]) => ({
    field,
    flag: field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`),
    type: typeOf(schema),
    isOptional: schema._zod.def.type === 'optional',
    description: z.globalRegistry.get(schema)?.description ?? '',
  }));
}

export const COMMON_PARAMETERS: Parameter[] = [
  {
    field: 'dir',
    flag: 'dir',
    type: 'string',
    isOptional: true,
    description: 'The board folder (default: the nearest .tasks upward)',
  },
  { field: 'json', flag: 'json', type: 'boolean', isOptional: true, description: 'Print JSON' },
  { field: 'help', flag: 'help', type: 'boolean', isOptional: true, description: 'Show this help' },
];

export interface Invocation {
  dir?: string;
  json?: boolean;
  help?: boolean;
  fields: Record<string, unknown>;
}

/** Gives each word to a parameter. Spare words go to one that takes several, or join a last one that is free text. */
function assignWords(name: string, positional: Parameter[], words: string[], fields: Record<string, unknown>): void {
  const spare = Math.max(0, words.length - positional.length);
  const taker =
    positional.find(({ type }) => type === 'several') ??
    positional.find(({ field }) => ['title', 'text', 'filter', 'message', 'name', 'requirement'].includes(field));
  if (spare > 0 && !taker) throw new BoardError('usage', `"${name}" does not take "${words[positional.length]}".`);
  for (const parameter of positional) {
    const taken = words.splice(0, parameter === taker ? spare + 1 : 1);
    if (taken.length === 0) {
      if (!parameter.isOptional && fields[parameter.field] === undefined)
        throw new BoardError('usage', `"${name}" needs ${parameter.field.toUpperCase()}.`);
    } else if (fields[parameter.field] !== undefined)
      throw new BoardError('usage', `${parameter.field.toUpperCase()} is given twice.`);
    else fields[parameter.field] = parameter.type === 'several' && taken.length > 1 ? taken : taken.join(' ');
  }
}

export function parseInvocation(name: string, signature: Signature, args: string[]): Invocation {
  const parameters = [...parametersOf(signature), ...COMMON_PARAMETERS];
  const options = Object.fromEntries(
    parameters.map(({ flag, type }) => [flag, { type: type === 'boolean' ? type : ('string' as const) }]),
  );
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });

  const values: Record<string, unknown> = {};
  const words = new Map<number, string>();
  for (const token of tokens) {
    if (token.kind === 'option-terminator') continue;
    const typed = args[token.index] as string;
    // There are no short options but -h, so `-#docs` and `-5 degrees` are words.
    if (token.kind === 'positional' || (typed !== '-h' && !typed.startsWith('--'))) {
      words.set(token.index, token.kind === 'positional' ? token.value : typed);
      continue;
    }
    const parameter = parameters.find(({ flag }) => flag === (typed === '-h' ? 'help' : token.name));
    if (!parameter) {
      throw new BoardError(
        'usage',
        `"${name}" has no option ${token.rawName}.${didYouMean(
          token.rawName,
          parameters.map(({ flag }) => `--${flag}`),
        )}`,
      );
    }
    const { field, type } = parameter;
    const { value } = token;
    const isAnotherOption = !token.inlineValue && parameters.some(({ flag }) => value === `--${flag}`);
    if (type === 'boolean') {
      if (value !== undefined) throw new BoardError('usage', `${token.rawName} takes no value.`);
      values[field] = true;
    } else if (value === undefined || isAnotherOption) throw new BoardError('usage', `${token.rawName} needs a value.`);
    else if (type === 'list') values[field] = [...((values[field] as string[]) ?? []), value];
    else if (type === 'several' && field in values) values[field] = [values[field], value].flat();
    else values[field] = type === 'number' ? Number(value) : value;
  }

  const { dir, json, help, ...fields } = values;
  const positional = (signature.cli?.positional ?? []).map(
    (field) => parameters.find((parameter) => parameter.field === field) as Parameter,
  );
  if (!help) assignWords(name, positional, [...words.values()], fields);
  return { dir, json, help, fields } as Invocation;
}
