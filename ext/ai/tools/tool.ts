import * as z from 'zod/mini';
import type { ToolSpec } from '../../model/agents/conversation';
import type { Question } from '../../model/approval';
import { BoardError } from '../../model/errors';
import { fold } from '../../model/words';

/** One call, checked and ready. Nothing has happened yet. */
export interface Action {
  /** One line for a person, such as `Write src/app.ts`. */
  summary: string;
  /** Absent for a read, which runs at once. */
  question?: Question;
  /** Gives the text for the model. Throwing gives it the error. Past `room` characters, its middle is left out. */
  run(signal: AbortSignal, room: number): Promise<string>;
}

export interface Tool extends ToolSpec {
  prepare(args: Record<string, unknown>): Promise<Action>;
}

/** A rule forbids the call, whoever approves. */
export const refusal = (message: string): BoardError => new BoardError('unapproved', message);

/** Small models often use the names that other agents' tools have. */
const OTHER_NAMES: Record<string, string> = {
  filepath: 'path',
  file: 'path',
  filename: 'path',
  directory: 'path',
  dir: 'path',
  contents: 'content',
  cmd: 'command',
  oldstring: 'oldText',
  oldstr: 'oldText',
  old: 'oldText',
  newstring: 'newText',
  newstr: 'newText',
  new: 'newText',
  pattern: 'query',
  query: 'pattern',
  glob: 'pattern',
  taskid: 'id',
};

export function defineTool<Shape extends z.core.$ZodShape>(
  name: string,
  description: string,
  shape: Shape,
  prepare: (args: z.output<z.ZodMiniObject<Shape>>) => Action | Promise<Action>,
): Tool {
  const input = z.object(shape);
  const { $schema: _, ...schema } = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' });
  const fields = Object.keys(shape);
  const fieldFor = (key: string): string | undefined =>
    fields.find((field) => fold(field) === fold(key)) ?? fields.find((field) => field === OTHER_NAMES[fold(key)]);
  return {
    name,
    description,
    schema,
    async prepare(args) {
      const takes = `${name} takes ${fields.join(', ') || 'no arguments'}.`;
      const given = Object.entries(args).flatMap(([key, value]) => {
        const field = fieldFor(key);
        if (!field) throw new BoardError('usage', `There is no argument "${key}". ${takes}`);
        const accepts = (candidate: unknown): boolean => z.safeParse(shape[field] as z.ZodMiniType, candidate).success;
        if (accepts(value)) return [[field, value]];
        // They also send null for "not given", and numbers in quotes.
        return value === null ? [] : [[field, [Number(value), [value]].find(accepts) ?? value]];
      });
      const parsed = input.safeParse(Object.fromEntries(given));
      if (parsed.success) return prepare(parsed.data);
      throw new BoardError(
        'usage',
        `${parsed.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}.`).join(' ')} ${takes}`,
      );
    },
  };
}
