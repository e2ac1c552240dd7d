import { ReadError } from '../errors';
import { parseTypedJson } from '../json';
import { lineNumber } from '../lines';
import type { Problem } from '../task';
import { fold, slug } from '../words';
import { type Agent, backendNamed, emptyAgent, isBackend, unknownBackend } from './agent';

const PROMPT_KEYS = [
  'systemprompt',
  'prompt',
  'instructions',
  'system',
  'roledefinition',
  'persona',
  'custominstructions',
];

/** JSON that holds one persona, a list of them, or such a list under a key. Other JSON gives none. */
export function readPersonas(path: string, text: string, source: Agent['source']): Agent[] {
  const blank = emptyAgent(path, source);
  const broken = (code: string, offset: number, message: string): Problem[] => [
    { path, line: lineNumber(text, offset), severity: 'error', code, message },
  ];
  const personasIn = (value: unknown, key: string | undefined, depth: number): Agent[] => {
    if (typeof value !== 'object' || value === null || depth > 2) return [];
    const fields = new Map(Object.entries(value).map(([name, item]) => [fold(name), item as unknown]));
    const texts = (...keys: string[]): string[] =>
      keys
        .flatMap((name) => fields.get(name))
        .filter((item): item is string => typeof item === 'string' && item.trim() !== '');
    const prompt = texts(...PROMPT_KEYS).join('\n\n');
    if (!prompt)
      return Object.entries(value).flatMap(([name, item]) =>
        personasIn(item, Array.isArray(value) ? undefined : name, depth + 1),
      );
    const [id = key ?? blank.id] = depth === 0 ? [] : texts('id', 'slug', 'name');
    const [backend = 'auto'] = texts('backend');
    return [
      {
        ...blank,
        id: slug(id) || id,
        name: texts('name')[0] ?? id,
        description: texts('description', 'role')[0] ?? '',
        prompt,
        backend: backendNamed(backend) ?? null,
        problems: isBackend(backend)
          ? []
          : broken('unknown-backend', Math.max(0, text.indexOf(backend)), unknownBackend(backend)),
        model: texts('model')[0] ?? null,
        tools: fields.has('tools') ? texts('tools').flatMap((names) => names.split(/\s*,\s*/)) : null,
      },
    ];
  };
  try {
    return personasIn(parseTypedJson(text), undefined, 0);
  } catch (error) {
    if (!(error instanceof ReadError)) throw error;
    return [{ ...blank, problems: broken(error.code, error.offset, error.message) }];
  }
}
