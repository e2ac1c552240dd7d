import { ReadError } from '../errors';
import { applySplices } from '../lines';
import { readRecord } from '../record';
import { parseYaml, type YamlDocument } from '../yaml/parse';
import { quoteTyped } from '../yaml/splice';

/** The frontmatter of a record, or the whole of a YAML file. Nothing for text that cannot be read. */
export function yamlOf(path: string, text: string): YamlDocument | undefined {
  try {
    return /\.md$/i.test(path) ? readRecord(text).frontmatter : parseYaml(text);
  } catch (error) {
    if (error instanceof ReadError) return undefined;
    throw error;
  }
}

/** Quotes the values that were read as typed, which changes no meaning. */
export const quoteTypedValues = (path: string, text: string): string =>
  applySplices(
    text,
    (yamlOf(path, text)?.unquoted ?? []).map((range) => quoteTyped(text, range)),
  );
