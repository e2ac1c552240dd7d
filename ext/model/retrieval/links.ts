import { languageOfPath } from '../coach/languages';
import type { Role } from './roles';

const MOST_LINKS = 60;
const TEST_MARK = /[._-](test|spec|stories)s?(?=\.\w+$)|(Tests?|Spec)(?=\.\w+$)|(?<=^|\/)test[_-](?=[^/]*$)/;

/** The source files that prose names, or the one that a test is named after. */
export function linksOf(path: string, role: Role, text: string): string[] {
  if (role === 'test') return [path.replace(TEST_MARK, '')];
  if (role !== 'prose' && role !== 'task') return [];
  // Copies, because a slice would keep the whole file's text in memory.
  return structuredClone([...new Set(pathsIn(text).filter(languageOfPath))].slice(0, MOST_LINKS));
}

/** The words of a text that may be files: `cart.ts`, `./src/cart.ts`. */
export const pathsIn = (text: string): string[] =>
  (text.match(/[\w./-]{1,300}/g) ?? [])
    .filter((word) => /\w\.\w|[a-z]file$/.test(word))
    .map((word) => word.replace(/^\.*\/|\.+$/g, ''));

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

function sharedStart(a: readonly string[], b: readonly string[]): number {
  const differs = a.findIndex((part, at) => part !== b[at]);
  return differs < 0 ? a.length : differs;
}

/** Among files of one name, the higher for one that shares more of the link's ending, and then for one nearer `from`. */
export function fitOf(path: string, link: string, from: string): number {
  const parts = path.split('/');
  return sharedStart(link.split('/').reverse(), parts.toReversed()) * 100 + sharedStart(from.split('/'), parts);
}
