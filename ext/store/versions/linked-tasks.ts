import { fitsCommandLine } from '../../git/raw';
import { Board } from '../../model/board';
import { idKey } from '../../model/ids';
import type { Settings } from '../../model/settings';
import type { TaskFile } from '../../model/task';
import { readBoardFile } from '../files';
import { taskFromFile } from '../task-index';
import type { BoardRepository } from './board-repository';

type Reader = (path: string) => TaskFile | undefined;

const MOST_TASKS = 500;

/** `start` and all that they depend on or are part of. Undefined unless each is in the file named after it. */
function follow(start: TaskFile[], read: Reader): TaskFile[] | undefined {
  const found = new Map(start.map((file) => [file.key, file]));
  for (const { dependsOn = [], parent } of found.values()) {
    for (const id of parent === undefined ? dependsOn : [...dependsOn, parent]) {
      if (found.has(idKey(id))) continue;
      const file = /^TASK-\d+$/.test(id) && found.size < MOST_TASKS ? read(`${id}.md`) : undefined;
      if (file?.key !== idKey(id)) return undefined;
      found.set(file.key, file);
    }
  }
  return [...found.values()];
}

/**
 * A board of just the tasks that a cycle through `start` could touch, at a commit or in the work tree. Undefined where
 * that takes the whole board. The work tree says which files to ask git for, so that it is asked only once.
 */
export async function linkedTasks(
  board: BoardRepository,
  settings: Settings,
  start: TaskFile[],
  revision?: string,
): Promise<Board | undefined> {
  const present = new Map<string, { text: string; file: TaskFile | undefined }>();
  let files = follow(start, (path) => {
    const content = readBoardFile(board.store.location, path);
    const file = content && taskFromFile(path, content);
    if (content) present.set(path, { text: content.text, file });
    return file;
  });
  if (files && revision && present.size > 0) {
    const paths = [...present.keys()].map((path) => board.gitPath(path));
    if (!fitsCommandLine(paths)) return undefined;
    const tree = await board.git.tree(revision, paths);
    const blobs = await board.git.blobs([...tree.values()]);
    files = follow(start, (path) => {
      const [bytes, here] = [blobs.get(tree.get(board.gitPath(path))), present.get(path)];
      return bytes && bytes.toString() === here?.text ? here.file : board.version(board.gitPath(path), bytes)?.file;
    });
  }
  return files && new Board(settings, files);
}
