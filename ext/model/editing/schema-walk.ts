import { fieldOf } from '../vocabulary';
import { fold } from '../words';
import { type JsonSchema, jsonSchemaOf } from './schemas';

export const holdsTaskFields = (kind: string): boolean => kind === 'tasks' || kind === 'templates';

/** Itself, its alternatives and its items. */
export function formsOf(schema: JsonSchema): JsonSchema[] {
  const inner = [...(schema.anyOf ?? []), ...[schema.items ?? []].flat()] as JsonSchema[];
  return [schema, ...inner.flatMap(formsOf)];
}

export const keysOf = (schema: JsonSchema): [string, JsonSchema][] =>
  formsOf(schema).flatMap((form) => Object.entries(form.properties ?? {}) as [string, JsonSchema][]);

/** The form in which a file of this kind compares its keys. */
export const keyName = (kind: string, key: string): string =>
  fold((holdsTaskFields(kind) && fieldOf(key)?.meaning) || key);

export function schemaAt(kind: string, path: readonly string[]): JsonSchema {
  return path.reduce(
    (schema, key) => keysOf(schema).find(([name]) => fold(name) === keyName(kind, key))?.[1] ?? {},
    jsonSchemaOf(kind),
  );
}
