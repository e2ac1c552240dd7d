import * as z from 'zod/mini';
import type { CommandName, InputOf, ResultOf } from '../../commands/table';
import type { JsonSchema } from '../../model/editing/schemas';

export type Call = <Name extends CommandName>(type: Name, input: InputOf<Name>) => Promise<ResultOf<Name>>;

/** One tool of the server: some fields of one or two commands, and a short answer. */
export interface McpTool<Shape extends z.core.$ZodShape = z.core.$ZodShape> {
  description: string;
  /** `adds` loses nothing that was there, and `overwrites` may. */
  effect: 'reads' | 'adds' | 'overwrites';
  input: Shape;
  run(input: z.output<z.ZodMiniObject<Shape>>, call: Call): Promise<unknown>;
}

export const mcpTool = <Shape extends z.core.$ZodShape>(tool: McpTool<Shape>): McpTool<Shape> => tool;

/** By name, so that a field which a command gains is not offered unseen. */
export const pick = <Shape, Name extends keyof Shape>(shape: Shape, ...names: Name[]): Pick<Shape, Name> =>
  Object.fromEntries(names.map((name) => [name, shape[name]])) as Pick<Shape, Name>;

export const offset = z.optional(z.int().check(z.minimum(0)));

/** Each field's type and no more: the first of its alternatives, with no bounds or help. The rest is still accepted. */
function leanSchema(schema: JsonSchema): JsonSchema {
  const { type, properties, required, items, anyOf } = schema;
  if (anyOf) return leanSchema(anyOf[0] as JsonSchema);
  const lean = Object.entries(properties ?? {}).map(([name, field]) => [name, leanSchema(field as JsonSchema)]);
  return {
    type: [type].flat()[0],
    enum: schema.enum,
    items: items && leanSchema(items as JsonSchema),
    properties: properties && Object.fromEntries(lean),
    required,
  };
}

/** As `tools/list` gives it. */
export const listing = (name: string, { description, effect, input }: McpTool): object => ({
  name,
  description,
  inputSchema: leanSchema(z.toJSONSchema(z.object(input), { io: 'input' })),
  annotations: { readOnlyHint: effect === 'reads', destructiveHint: effect === 'overwrites', openWorldHint: false },
});
