import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Mention } from '../../model/chat/mentions';
import { fileText, joinTexts, type Piece, type Source, sourceId, sourceLabel } from '../../model/chat/pieces';
import { BoardError } from '../../model/errors';
import { numberInSeries } from '../../model/ids';
import { LIMITS } from '../../model/limits';
import { splitLines } from '../../model/lines';
import { describeMemory, type Memory } from '../../model/memory';
import { plural } from '../../model/words';
import { decode } from '../../store/files';
import { isFolder, realPath } from '../../store/location';
import type { MarkdownStateManager } from '../../store/markdown-state-manager';
import { readMemories } from '../../store/memories';
import { Workspace } from '../workspace';
import { projectFiles } from './project-files';

const MOST_LISTED = 300;
const MOST_FOLDER_CHARACTERS = 400_000;

async function taskNamed(store: MarkdownStateManager, { name, typed }: Mention): Promise<Source | undefined> {
  if (!/^\p{L}[\p{L}\w-]*-\d[\d.]*$/u.test(name)) return undefined;
  const board = await store.read();
  const task = board.find(name);
  if (!task && numberInSeries(name, board.idSeries) > 0) throw new BoardError('not-found', `${typed} matches no task.`);
  return task && { kind: 'task', name: task.id };
}

/** Naming a secret hands it over, but naming a link to one, which a clone can bring, does not. */
async function requireOwnPath(workspace: Workspace, name: string): Promise<void> {
  const { path, file } = workspace.locate(name);
  if (resolve(workspace.root, name) === file) return;
  await workspace.visible(name).catch(() => {
    throw new BoardError(
      'invalid',
      `${name} leads to ${path}, which is ignored or may hold secrets. To send it, name that path.`,
    );
  });
}

/** What a mention names, or undefined where it is only text. Throws where it looks like a mistake. */
export async function sourceOf(
  store: MarkdownStateManager,
  mention: Mention,
  isExact: boolean,
): Promise<Source | undefined> {
  const { name, lines, typed, looksLikePath } = mention;
  const task = mention.sigil === '#' ? await taskNamed(store, mention) : undefined;
  if (task) return task;
  const inRoot = join(store.location.projectRoot, name);
  // `#docs` may be a label and `#build` a word, so a folder needs its slash.
  if (!looksLikePath && (!existsSync(inRoot) || isFolder(inRoot))) return undefined;
  const workspace = new Workspace(store.location.projectRoot);
  const given = name.startsWith('/') && existsSync(inRoot) ? `.${name}` : name;
  const { path, file } = workspace.locate(given);
  if (isFolder(file)) return { kind: 'folder', name: `${path || '.'}/` };
  if (existsSync(file)) {
    await requireOwnPath(workspace, given);
    return { kind: 'file', name: path, lines };
  }

  const files = await projectFiles(workspace.root, isExact);
  const [found, ...others] = files.endingIn(name);
  if (found && others.length === 0)
    return found.endsWith('/') ? { kind: 'folder', name: found } : { kind: 'file', name: found, lines };
  if (found)
    throw new BoardError(
      'ambiguous',
      `${typed} could be ${[found, ...others].slice(0, 5).join(' or ')}. Give more of its path.`,
    );
  const [near] = files.search(name, 1);
  throw new BoardError('not-found', `${typed} matches no file or folder.${near ? ` Did you mean ${near}?` : ''}`);
}

async function readFile(root: string, source: Source): Promise<Pick<Piece, 'text'>> {
  const { name, lines } = source;
  const workspace = new Workspace(root);
  const { path, file } = workspace.locate(name);
  if (!existsSync(file)) throw new BoardError('not-found', `${name} is gone.`);
  await requireOwnPath(workspace, name);
  const text = await new Workspace(root, [path]).read(name);
  if (!lines) return { text: fileText(`File ${name}`, name, text) };
  const [all, [from, to]] = [splitLines(text), lines];
  if (from < 1 || from > to || from > all.length)
    throw new BoardError(
      'invalid',
      `${sourceLabel(source)} is not a range of that file, which has ${plural(all.length, 'line')}.`,
    );
  return {
    text: fileText(`File ${name}, lines ${from}-${Math.min(to, all.length)}`, name, all.slice(from - 1, to).join('')),
  };
}

/** Its list, and then its text files. Naming a folder does not hand over the secrets or the ignored files in it. */
async function readFolder(root: string, name: string, isExact: boolean): Promise<Pick<Piece, 'text' | 'cut'>> {
  const { files } = await projectFiles(root, isExact);
  const paths = files.filter((path) => name === './' || path.startsWith(name));
  if (paths.length === 0)
    throw new BoardError(
      'not-found',
      `${name} has no files that are not ignored or secret. Attach one by its own path.`,
    );
  const texts = [`Folder ${name} has ${plural(paths.length, 'file')}:\n${paths.slice(0, MOST_LISTED).join('\n')}`];
  let [size, seen] = [0, 0];
  for (const path of paths.slice(0, MOST_LISTED)) {
    if (size > MOST_FOLDER_CHARACTERS) break;
    seen++;
    const file = join(root, path);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    const isPlain = stats?.isFile() && stats.size <= LIMITS.fileBytes && realPath(file) === file;
    const { text, error } = isPlain ? decode(readFileSync(file)) : { text: '', error: true };
    texts.push(
      error ? `[${path} is left out: it is a link, too large, or not text.]` : fileText(`File ${path}`, path, text),
    );
    size += error ? 0 : text.length;
  }
  const cut = seen < paths.length ? `only ${seen} of its ${paths.length} files are included` : undefined;
  return { text: joinTexts(...texts, cut ? `[Cut here: ${cut}.]` : ''), cut };
}

export function memoryPiece(memory: Memory): Piece {
  const source: Source = { kind: 'memory', name: memory.id };
  return {
    id: sourceId(source),
    kind: 'memory',
    label: memory.text.slice(0, 80),
    path: memory.path,
    source,
    text: describeMemory(memory),
  };
}

/** Reads a source as it is now. */
export async function pieceOf(store: MarkdownStateManager, source: Source, isExact: boolean): Promise<Piece> {
  const { kind, name, lines, text } = source;
  const root = realPath(store.location.projectRoot);
  const piece = { id: sourceId(source), kind, label: sourceLabel(source), path: name, source };
  if (text !== undefined)
    return {
      ...piece,
      text: fileText(lines ? `Selected in ${name}, lines ${lines.join('-')}` : `File ${name}`, name, text),
    };
  if (kind === 'folder') return { ...piece, ...(await readFolder(root, name, isExact)) };
  if (kind === 'task') {
    const { id, title, path } = (await store.read()).resolve(name);
    return {
      ...piece,
      path,
      label: `${id} ${title}`,
      text: fileText(`Task ${id}`, path, store.readFile(path)?.text ?? ''),
    };
  }
  if (kind !== 'memory') return { ...piece, ...(await readFile(root, source)) };
  const memory = readMemories(store.location).find(({ id }) => id === name);
  if (!memory) throw new BoardError('not-found', `The memory ${name} is gone.`);
  return memoryPiece(memory);
}
