import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { ancestors, findRepository, type Repository } from '../git/repository';
import { BoardError } from '../model/errors';
import { userCacheFolder, userStateFolder } from './user-folders';

export const BOARD_FOLDER = '.tasks';

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

export const toPosix = (path: string): string => path.replaceAll(sep, '/');

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The path with links resolved, as far as it exists. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return path === dirname(path) ? path : join(realPath(dirname(path)), basename(path));
}

/** A board folder that the project itself names. It arrives with a clone, so it may not lead out of the project. */
export function boardInProject(project: string, name = BOARD_FOLDER): string {
  const folder = resolve(project, name);
  if (isInside(realPath(findRepository(project)?.root ?? project), realPath(folder))) return folder;
  throw new BoardError(
    'no-board',
    `${folder} leads out of the project, to ${realPath(folder)}. To use that folder, name it yourself with --dir or in your user settings.`,
  );
}

/** The folder for `--dir`, or the nearest `.tasks` upward. Where there is none, it is where `init` would put one. */
export function findBoardFolder(cwd: string, dir?: string): string {
  if (dir !== undefined) {
    const named = resolve(cwd, dir);
    return isFolder(join(named, BOARD_FOLDER)) ? boardInProject(named) : named;
  }
  const project = [...ancestors(cwd)].find((folder) => isFolder(join(folder, BOARD_FOLDER)));
  return boardInProject(project ?? findRepository(cwd)?.root ?? cwd);
}

/** `init` starts a board here even below another one, but never among a repository's own files. */
export function newBoardFolder(cwd: string, dir?: string): string {
  const named = resolve(cwd, dir ?? '');
  return dir === undefined || existsSync(join(named, '.git')) ? boardInProject(named) : findBoardFolder(cwd, dir);
}

/** A short folder name for a path. It is FNV-1a, because loading `node:crypto` costs more than reading a small board. */
export function nameFor(path: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(path)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}

/** Where a board is, and where the things that belong to it but not in the work tree are. */
export class BoardLocation {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = realPath(resolve(folder));
  }

  /** Looked up each time, since `git init` may run while a board is open. */
  get repository(): Repository | undefined {
    return findRepository(this.folder);
  }

  /** The board folder from the repository's root, as git writes it. */
  get pathInRepository(): string {
    return toPosix(relative(this.repository?.root ?? this.folder, this.folder));
  }

  /** No link may lead out of this. */
  get projectRoot(): string {
    return this.repository?.root ?? (basename(this.folder) === BOARD_FOLDER ? dirname(this.folder) : this.folder);
  }

  get defaultName(): string {
    return basename(/^\.?(tasks|backlog|kanban)$/i.test(basename(this.folder)) ? dirname(this.folder) : this.folder);
  }

  get cacheFolder(): string {
    return join(userCacheFolder(), nameFor(this.folder));
  }

  /** For the lock and the highest id. All worktrees share it. */
  get sharedFolder(): string {
    const { repository } = this;
    return repository
      ? join(repository.commonDir, 'agent-board', nameFor(this.pathInRepository))
      : join(userStateFolder(), nameFor(this.folder));
  }

  absolute(path: string): string {
    return `${this.folder}${sep}${sep === '/' ? path : path.replaceAll('/', sep)}`;
  }
}
