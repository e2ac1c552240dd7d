import * as z from 'zod/mini';
import type { Mention } from '../../model/chat/mentions';
import { findMentions } from '../../model/chat/mentions';
import { isRecurring, type Source } from '../../model/chat/pieces';
import { MODES, type Mode } from '../../model/chat/thread';
import { BoardError } from '../../model/errors';
import { MODEL_FIELDS } from '../agents/choose-model';
import { described, optional } from '../command';

export const sourceSchema = z.object({
  kind: z.enum(['file', 'folder', 'task', 'memory', 'selection']),
  name: z.string(),
  lines: z.optional(z.tuple([z.int(), z.int()])),
  text: z.optional(z.string()),
});

const sources = z.array(z.union([z.string(), sourceSchema]));

/** What a thread keeps once it is given. */
export const THREAD_FIELDS = {
  agent: optional(z.string(), "The thread's agent. To ask one just once, write @name in the message"),
  ...MODEL_FIELDS,
  coach: optional(z.boolean(), 'Let the coach add context, choose the model and check the answer'),
  remove: optional(z.array(z.string()), 'A piece of context to leave out, by its id or kind, such as stack or tools'),
};

export const CHAT_FIELDS = {
  message: described(z.string(), 'What to say. #path, #path:10-40, #folder/ and #TASK-7 attach those'),
  thread: optional(z.string(), 'The thread to go on with, or "last" (default: a new one)'),
  mode: optional(z.string(), 'vibe (default), or agile for the sprint, the plan and the board tools'),
  ...THREAD_FIELDS,
  attach: optional(sources, 'A file, folder or task to send with this message'),
  pin: optional(sources, 'A file, folder or task to send with every message'),
  replaces: optional(z.int(), 'The id of an earlier message of yours that this is a new version of'),
  generateAnyway: optional(z.boolean(), 'Ask the model even if the coach knows the component'),
};

export type ChatInput = z.output<z.ZodMiniObject<typeof CHAT_FIELDS>>;

export function checkedMode(written: string): Mode {
  const mode = MODES.find((known) => known === written.toLowerCase());
  if (!mode) throw new BoardError('usage', `"${written}" is not a mode. Use ${MODES.join(' or ')}.`);
  return mode;
}

/** A name that was given as an option has to match something. */
export const asMention = (given: string | Source): Mention | Source =>
  typeof given === 'string'
    ? {
        sigil: '#',
        name: given,
        ...findMentions(`#${given.replace(/^#/, '')}`).find(({ typed }) => typed.endsWith(given)),
        typed: given,
        looksLikePath: true,
      }
    : given;

const REMOVABLE = /^(file|folder|task|selection|related|mention|coach|coaching|snippet|diagnostics|terminal)(:|$)/;

/** A slip here would send what the user meant to hold back. */
export function checkRemovable(id: string): void {
  if (!isRecurring(id) && !REMOVABLE.test(id))
    throw new BoardError('usage', `"${id}" is not the id or the kind of a piece of context. --dry-run lists them.`);
}
