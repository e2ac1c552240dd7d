import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { uniqueBy } from '../model/collections';
import { LIMITS } from '../model/limits';
import { type Stack, stacksOf, withoutRemarks } from '../model/stack';

const NOT_THE_PROJECT =
  /^(\.|(node_modules|vendor|third_party|dist|build|out|target|bin|obj|venv|env|examples?|samples?|fixtures|testdata|docs?)$)/i;
const MOST_FOLDERS = 80;
const MOST_STACKS = 8;

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function manifestText(file: string): string {
  try {
    // Windows PowerShell writes `pip freeze > requirements.txt` as UTF-16, whose ASCII is left when the zeros go.
    return statSync(file).size > LIMITS.fileBytes
      ? ''
      : withoutRemarks(readFileSync(file, 'utf8').replaceAll('\0', ''));
  } catch {
    return '';
  }
}

/** What a project is built with, from the manifests at its root and two levels below. The root's come first. */
export function detectStack(root: string): Stack[] {
  const stacks: Stack[] = [];
  const folders = [''];
  let atRoot: string[] | undefined;
  for (const folder of folders) {
    const entries = entriesOf(join(root, folder));
    const own = entries.filter((entry) => entry.isFile()).map((entry) => entry.name);
    atRoot ??= own;
    const text = (pattern: RegExp): string =>
      own.flatMap((name) => (pattern.test(name) ? manifestText(join(root, folder, name)) : [])).join('\n');
    stacks.push(...stacksOf(folder, own, { names: [...own, ...atRoot], text }));
    if (folder.includes('/')) continue;
    for (const entry of entries)
      if (entry.isDirectory() && !NOT_THE_PROJECT.test(entry.name) && folders.length < MOST_FOLDERS)
        folders.push(folder ? `${folder}/${entry.name}` : entry.name);
  }
  return uniqueBy(stacks, (stack) => JSON.stringify({ ...stack, folder: '' })).slice(0, MOST_STACKS);
}
