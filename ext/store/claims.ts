import { join } from 'node:path';
import type { Board } from '../model/board';
import { idKey } from '../model/ids';
import { isFinished } from '../model/stages';
import type { Task } from '../model/task';
import { readJson, writeAtomically } from './files';
import { type BoardLocation, nameFor } from './location';
import { isLocked, withLock } from './lock';

export interface Claim {
  id: string;
  by: string;
  since: string;
}

/** A run holds this folder's lock for as long as its process lives. */
export const runFolder = (location: BoardLocation, id: string): string =>
  join(location.sharedFolder, 'runs', nameFor(idKey(id)));

/** Tasks that somebody has taken, for all worktrees. A claim holds until its task is finished or released. */
export class Claims {
  private readonly folder: string;
  readonly file: string;

  constructor(private readonly location: BoardLocation) {
    this.folder = join(location.sharedFolder, 'claims');
    this.file = join(this.folder, 'claims.json');
  }

  /** A claim on a task that this checkout lacks may be another worktree's, so it stays. */
  list(board: Board): Claim[] {
    return (readJson<Claim[]>(this.file) ?? []).filter(({ id }) => {
      const task = board.find(id);
      return !task || !(task.archived || isFinished(board.stageOf(task).kind));
    });
  }

  /** The first of these tasks that is neither claimed nor running. */
  firstFree(board: Board, tasks: readonly Task[]): Task | undefined {
    const taken = new Set(this.list(board).map(({ id }) => idKey(id)));
    return tasks.find(({ id }) => !taken.has(idKey(id)) && !isLocked(runFolder(this.location, id)));
  }

  takeFirst(board: Board, tasks: readonly Task[], by: string): Promise<Task | undefined> {
    return withLock(this.folder, async () => {
      const task = this.firstFree(board, tasks);
      if (task) this.save([...this.list(board), { id: task.id, by, since: new Date().toISOString() }]);
      return task;
    });
  }

  /** Says whether there was a claim. */
  release(board: Board, id: string): Promise<boolean> {
    return withLock(this.folder, async () => {
      const claims = this.list(board);
      const others = claims.filter((claim) => idKey(claim.id) !== idKey(id));
      this.save(others);
      return others.length < claims.length;
    });
  }

  private save(claims: Claim[]): void {
    writeAtomically(this.file, JSON.stringify(claims));
  }
}
