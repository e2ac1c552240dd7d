import { BoardError } from '../model/errors';
import { fileNameOf } from '../model/ids';
import { BUILT_IN_TEMPLATES } from '../model/templates';
import { didYouMean, fold } from '../model/words';
import { nodeAt, textOf } from '../model/yaml/nodes';
import type { BoardLocation } from './location';
import { readRecords, recordFrom, type StoredRecord } from './records';

export interface Template extends StoredRecord {
  name: string;
  about: string | undefined;
}

/** The team's own, and each built-in one that they have not replaced. */
export function readTemplates(location: BoardLocation): Template[] {
  const builtIn = Object.entries(BUILT_IN_TEMPLATES).map(([name, text]) =>
    recordFrom(`templates/${name}.md`, { text }),
  );
  const templates = new Map<string, Template>();
  for (const record of [...builtIn, ...readRecords(location, 'templates')]) {
    const name = fileNameOf(record.path).slice(0, -'.md'.length);
    templates.set(fold(name), { ...record, name, about: textOf(nodeAt(record.fields, 'about')) });
  }
  return [...templates.values()];
}

export function findTemplate(location: BoardLocation, name: string): Template {
  const templates = readTemplates(location);
  const template = templates.find((other) => fold(other.name) === fold(name.replace(/\.md$/i, '')));
  if (template) return template;
  const names = templates.map((other) => other.name);
  throw new BoardError(
    'not-found',
    `There is no template "${name}".${didYouMean(name, names)} The templates are ${names.join(', ')}.`,
  );
}
