import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { findRepository } from '../git/repository';
import type { Board } from '../model/board';
import { BoardError } from '../model/errors';
import { didYouMean, fold } from '../model/words';
import { Approvals } from './approvals';
import { BOARD_FOLDER, type BoardLocation, isFolder, realPath } from './location';

export interface Workspace {
  name: string;
  root: string;
  hasBoard: boolean;
  isCurrent: boolean;
}

export const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, homedir);

const isPath = (value: string): boolean => /[\\/]|^[~.]+$/.test(value);
const isRepository = (folder: string): boolean => existsSync(join(folder, '.git'));

/** The repository that a folder is, or else the ones directly inside it. */
function repositoriesAt(folder: string): string[] {
  if (isRepository(folder)) return [folder];
  try {
    return readdirSync(folder)
      .map((name) => join(folder, name))
      .filter(isRepository);
  } catch {
    // A team's board.yaml names folders that not every machine has.
    return [];
  }
}

/** The git repositories that a board may use: its own, the host's, and approved ones that the board names. */
export class Workspaces {
  private readonly approved: string[];
  private found: Workspace[] | undefined;

  constructor(
    private readonly location: BoardLocation,
    private readonly board: Board,
    /** Folders that the user chose, so they need no approval. */
    private readonly hostFolders: readonly string[] = [],
  ) {
    this.approved = new Approvals(location, 'places').list();
  }

  private folderOf(path: string): string {
    return resolve(this.location.projectRoot, expandHome(path));
  }

  private get named(): string[] {
    const byTasks = this.board.tasks.flatMap(({ workspace }) => (workspace && isPath(workspace) ? workspace : []));
    return [...new Set([...this.board.settings.workspaces, ...byTasks])];
  }

  /** Paths that the board names and the user has not approved. Nothing looks at them. */
  get waiting(): string[] {
    return this.named.filter(
      (path) => !this.approved.includes(path) && this.folderOf(path) !== this.location.projectRoot,
    );
  }

  get all(): Workspace[] {
    if (this.found) return this.found;
    const own = this.location.projectRoot;
    const folders = [...this.hostFolders, ...this.named.filter((path) => this.approved.includes(path))].map((path) =>
      this.folderOf(path),
    );
    const around = this.hostFolders.flatMap((folder) => findRepository(this.folderOf(folder))?.root ?? []);
    const roots = new Set([own, ...around, ...folders.flatMap(repositoriesAt)].map(realPath));
    this.found = [...roots].map((root) => ({
      name: basename(root),
      root,
      hasBoard: root === own || isFolder(join(root, BOARD_FOLDER)),
      isCurrent: root === own,
    }));
    return this.found;
  }

  /** The repository that a task's `workspace` names, by folder name or by path. */
  resolve(value: string): Workspace {
    const matches = this.all.filter(({ name, root }) =>
      isPath(value) ? root === this.folderOf(value) : fold(name) === fold(value),
    );
    const approvedPath =
      isPath(value) && this.approved.includes(value)
        ? this.all.find(({ root }) => root === realPath(this.folderOf(value)))
        : undefined;
    if (matches.length > 1)
      throw new BoardError(
        'ambiguous',
        `"${value}" names ${matches.map(({ root }) => root).join(' and ')}. Give the workspace as a path.`,
      );
    const match = matches[0] ?? approvedPath;
    if (match) return match;
    const waiting = isPath(value) ? this.waiting.filter((path) => path === value) : this.waiting;
    const advice =
      waiting.length > 0
        ? `The board names ${waiting.join(', ')}, which you have not approved. See "agent-board trust".`
        : 'List its folder under "workspaces" in board.yaml.';
    throw new BoardError(
      'not-found',
      `The workspace "${value}" is not a known repository.${didYouMean(
        value,
        this.all.map(({ name }) => name),
      )} ${advice}`,
    );
  }
}
