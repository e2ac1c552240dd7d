import * as z from 'zod/mini';
import { described } from '../../commands/command';
import type { Signature } from './arguments';

export const completion: Signature = {
  summary: 'Print the completion script for a shell',
  input: { shell: described(z.string(), 'bash, zsh or fish') },
  cli: { positional: ['shell'], examples: ['completion bash'] },
};

export async function runCompletion(_fields: Record<string, unknown>): Promise<void> {}
