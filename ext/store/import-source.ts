import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Board } from '../model/board';
import { BoardError, ReadError } from '../model/errors';
import type { Skipped, Source } from '../model/exchange/item';
import { readMarkdownFolder } from '../model/exchange/markdown-folder';
import { readSourceText } from '../model/exchange/recognise';
import { LIMITS } from '../model/limits';
import { lineNumber } from '../model/lines';
import type { TaskFile } from '../model/task';
import { readTask } from '../model/task-read';
import { BoardSettings } from './board-settings';
import { readBoardFile } from './files';
import { BoardLocation, isFolder, isInside, realPath } from './location';
import { scanBoard } from './scan';
import { taskFromFile } from './task-index';

const SOURCE_BYTES = 256 * 1024 * 1024;

/** Where other tools keep their tasks, from a project's folder or from their own. */
const USUAL_PLACES = [
  ['.tasks'],
  ['backlog', '.backlog'],
  ['kanban'],
  ['.taskmaster/tasks/tasks.json', 'tasks/tasks.json', 'tasks.json'],
  ['.beads/issues.jsonl', '.beads/beads.jsonl', 'issues.jsonl', 'beads.jsonl'],
];

/** What can be imported from a project's folder, the board itself aside. */
export function findSources(folder: string, board: BoardLocation): string[] {
  const isSource = (path: string): boolean => existsSync(path) && realPath(path) !== board.folder;
  return [...USUAL_PLACES, ['TODO.md', 'todo.md']].flatMap(
    (names) => names.map((name) => join(folder, name)).find(isSource) ?? [],
  );
}

function readFolder(folder: string, only?: string): Source {
  const location = new BoardLocation(folder);
  const scan = only ? { paths: [only], problems: [] } : scanBoard(location);
  const skipped: Skipped[] = scan.problems.map(({ path, message }) => ({ source: path, reason: message }));
  const texts = new Map<string, string>();
  const files: TaskFile[] = [];
  const plain: string[] = [];
  for (const path of scan.paths) {
    const file = readBoardFile(location, path);
    const task = file && taskFromFile(path, file);
    if (file) texts.set(path, file.text);
    if (task) files.push(task);
    else plain.push(path);
  }
  // In a folder of nothing but plain notes, each note is a task.
  const notes = files.length === 0 ? plain.splice(0).map((path) => readTask(path, texts.get(path) ?? '')) : [];
  for (const path of plain) skipped.push({ source: path, reason: 'It has no frontmatter, and no id in its name.' });
  return readMarkdownFolder(new Board(new BoardSettings(location).read(), [...files, ...notes]), texts, skipped);
}

function readFile(file: string): Source {
  if (statSync(file).size > SOURCE_BYTES)
    throw new BoardError(
      'invalid',
      `The file is over the limit of ${SOURCE_BYTES / 1024 ** 2} MB. Import it in parts.`,
    );
  const bytes = readFileSync(file);
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new BoardError(
      'invalid',
      'The file is not UTF-8 text. Save it as UTF-8, or from a spreadsheet as "CSV UTF-8".',
    );
  const text = new TextDecoder().decode(bytes);
  const name = basename(file);
  const isOneTask = /\.md$/i.test(name) && text.length < LIMITS.fileBytes && readTask(name, text).stage !== undefined;
  try {
    return isOneTask ? readFolder(dirname(file), name) : readSourceText(name, text);
  } catch (error) {
    if (!(error instanceof ReadError)) throw error;
    throw new BoardError('unreadable', `At line ${lineNumber(text, error.offset)}: ${error.message}`);
  }
}

/** A project's folder stands for the one source in it. */
function sourceIn(folder: string, board: BoardLocation): string {
  const isTaskFolder =
    ['config.yml', 'board.yaml'].some((name) => existsSync(join(folder, name))) && !existsSync(join(folder, '.git'));
  const sources = isTaskFolder ? [] : findSources(folder, board);
  const isProject = isInside(realPath(folder), board.folder) || existsSync(join(folder, '.git'));
  // `backlog/` and `TODO.md` beside `done/` are a stage and a task, not another tool's.
  const [first, ...others] = sources.filter(
    (path) => isProject || !/(backlog|\.md)$/i.test(path) || existsSync(join(path, 'tasks')),
  );
  if (others.length > 0) throw new BoardError('ambiguous', `It holds several sources. Name one: ${sources.join(', ')}`);
  if (first) return first;
  if (isInside(realPath(folder), board.folder) || isInside(board.folder, realPath(folder)))
    throw new BoardError('invalid', 'It holds no tasks but those of this board. Name the file or folder to import.');
  return folder;
}

export function readSource(path: string, board: BoardLocation): Source {
  if (!existsSync(path)) throw new BoardError('not-found', 'There is no such file or folder.');
  const found = isFolder(path) ? sourceIn(path, board) : path;
  return isFolder(found) ? readFolder(found) : readFile(found);
}
