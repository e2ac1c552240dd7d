import { join } from 'node:path';
import { splitOutput } from '../git/raw';
import { tryGit } from '../git/run';
import type { Board } from '../model/board';
import { parseId } from '../model/ids';
import { RECORD_FOLDERS } from '../model/layout';
import type { Task } from '../model/task';
import { escapeRegExp } from '../model/words';
import type { MarkdownStateManager } from './markdown-state-manager';
import { readRecords } from './records';
import { yieldToOthers } from './task-index';

/** It finds every spelling of the id in running text, and a little more. Both git and JavaScript read it. */
function roughPattern({ id }: Task): string {
  const digits = parseId(id)?.digits;
  return digits ? `[a-z]-0*${digits.replaceAll('.', '\\.0*')}([^0-9]|$)` : escapeRegExp(id);
}

/** The tasks and records that may name a task, with their text as the user sees it. */
export async function boardFilesNaming(
  store: MarkdownStateManager,
  board: Board,
  task: Task,
): Promise<{ path: string; text: string }[]> {
  const digits = parseId(task.id)?.digits;
  // A field may have the number alone.
  const pattern = new RegExp(
    digits ? `(?<!\\d)0*${digits.replaceAll('.', '\\.0*')}(?!\\d)` : escapeRegExp(task.id),
    'i',
  );
  const records = RECORD_FOLDERS.flatMap((folder) => readRecords(store.location, folder));
  const found = [];
  for (const [index, { path }] of [...board.files, ...records].entries()) {
    if (index % 500 === 499) await yieldToOthers();
    const file = store.readFile(path);
    if (file && !file.error && (path === task.path || pattern.test(file.text))) found.push({ path, text: file.text });
  }
  return found;
}

/** The text files in a folder that may name a task, ignored ones aside. It need not be a repository. */
export async function filesNaming(folder: string, task: Task): Promise<string[]> {
  const flags = ['--no-index', '--exclude-standard', '--no-color', '--no-full-name', '-IilzE'];
  const { stdout } = await tryGit(folder, ['grep', ...flags, '-e', roughPattern(task)]);
  return splitOutput(stdout.toString(), '\0').map((path) => join(folder, path));
}
