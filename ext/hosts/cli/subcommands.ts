import * as z from 'zod/mini';
import { described, optional } from '../../commands/command';
import { COMMAND_NAMES, COMMAND_WORDS, type CommandName, isCommandName, loadCommand } from '../../commands/table';
import type { Signature } from './arguments';

/** Subcommands that are ways in to the command table, not operations in it. */
const OWN: Record<string, () => Signature | Promise<Signature>> = {
  call: () => ({
    summary: 'Send one message and print its result as JSON',
    input: { message: described(z.string(), 'The message as JSON, or - to read it from standard input') },
    cli: { positional: ['message'], examples: [`call '{"type": "setStoryPoints", "taskId": "TASK-1", "points": 3}'`] },
  }),
  serve: () => ({
    summary: 'Open the board in a browser',
    input: {
      port: optional(z.int(), 'The port on 127.0.0.1 (default: a free one)'),
      noOpen: optional(z.boolean(), 'Only print the address'),
    },
    cli: { examples: ['serve', 'serve --port 4100 --no-open'] },
  }),
  mcp: () => ({
    summary: 'Serve the board to an agent over MCP, on standard input and output',
    input: {},
    cli: { examples: ['mcp'] },
  }),
  completion: async () => (await import('./completion')).completion,
};

/** The message that a subcommand sends. */
export function commandNameOf(words: string): CommandName | undefined {
  if (Object.hasOwn(COMMAND_WORDS, words)) return COMMAND_WORDS[words];
  return isCommandName(words) && !Object.values(COMMAND_WORDS).includes(words) ? words : undefined;
}

export async function findSubcommand(name: string): Promise<Signature | undefined> {
  const command = commandNameOf(name);
  const signature = await (command ? loadCommand(command) : Object.hasOwn(OWN, name) ? OWN[name]?.() : undefined);
  return signature?.cli && signature;
}

export async function allSubcommands(): Promise<Map<string, Signature>> {
  const all = new Map<string, Signature>();
  const words = Object.keys(COMMAND_WORDS);
  const names = COMMAND_NAMES.flatMap((name) => [name, ...words.filter((typed) => COMMAND_WORDS[typed] === name)]);
  for (const name of [...names, ...Object.keys(OWN)]) {
    const signature = await findSubcommand(name);
    if (signature) all.set(name, signature);
  }
  return all;
}
