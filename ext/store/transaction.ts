import { lstatSync, mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Board } from '../model/board';
import { Conventions } from '../model/conventions';
import { BoardError, ReadError } from '../model/errors';
import { LIMITS } from '../model/limits';
import { lineNumber } from '../model/lines';
import { readRecord, splitRecord } from '../model/record';
import type { Task } from '../model/task';
import { editTask, type TaskEdit } from '../model/task-write';
import { readBoardFile, rename, staysInProject, writeAtomically, writeError } from './files';
import { type BoardLocation, realPath } from './location';
import { yieldToOthers } from './task-index';

/** With more changes than this, new files are not flushed one by one, which would take most of the time. */
const MANY_CHANGES = 200;

/** Undefined text is a file that does not exist. */
export type FileChange =
  { path: string; before: string | undefined; after: string | undefined } | { path: string; movedFrom: string };

/** Files that are open in an editor with changes not yet saved. */
export interface UnsavedEditors {
  textOf(file: string): string | undefined;
  /** Changes the editor's text and saves it. */
  save(file: string, text: string): Promise<void>;
}

export function reverse(change: FileChange): FileChange {
  return 'movedFrom' in change
    ? { path: change.movedFrom, movedFrom: change.path }
    : { path: change.path, before: change.after, after: change.before };
}

function refusal(path: string, text: string, error: ReadError): BoardError {
  return new BoardError(
    'unreadable',
    `${path}:${lineNumber(text, error.offset)}: ${error.message} The file was left as it is.`,
  );
}

/** Changes to a board, gathered under its lock and then written all or not at all. */
export class Transaction {
  readonly changes: FileChange[] = [];
  readonly conventions: Conventions;
  /** Called now and then during a change to many files. If it throws, they are all taken back. */
  onProgress?: (text: string, done: number, total: number) => void;
  private readonly staged = new Map<string, string | undefined>();

  constructor(
    readonly board: Board,
    private readonly location: BoardLocation,
    private readonly editors?: UnsavedEditors,
  ) {
    this.conventions = new Conventions(board);
  }

  private current(path: string): string | undefined {
    const file = readBoardFile(this.location, path);
    if (file?.error) throw refusal(path, file.text, file.error);
    return (file && this.editors?.textOf(this.location.absolute(path))) ?? file?.text;
  }

  /** The text as the user sees it now, with this transaction's changes. */
  read(path: string): string | undefined {
    if (!this.staged.has(path)) this.staged.set(path, this.current(path));
    return this.staged.get(path);
  }

  exists(path: string): boolean {
    return this.staged.has(path)
      ? this.staged.get(path) !== undefined
      : lstatSync(this.location.absolute(path), { throwIfNoEntry: false }) !== undefined;
  }

  write(path: string, after: string | undefined): void {
    const before = this.read(path);
    if (before === after) return;
    if (Buffer.byteLength(after ?? '') > LIMITS.fileBytes) {
      throw new BoardError('invalid', `${path} would be over the limit of ${LIMITS.fileBytes / 1024 ** 2} MB.`);
    }
    this.staged.set(path, after);
    this.changes.push({ path, before, after });
  }

  /** Saves what an editor holds, for a file that is about to move or to be read by git. */
  saveUnsaved(path: string): void {
    const unsaved = this.editors?.textOf(this.location.absolute(path));
    if (unsaved !== undefined) this.changes.push({ path, before: unsaved, after: unsaved });
  }

  /** Moves a file to `wanted`, or beside it if that name is taken. Gives the path that it gets. */
  move(from: string, wanted: string): string {
    this.saveUnsaved(from);
    let path = wanted;
    for (let copy = 2; this.exists(path); copy++) path = wanted.replace(/(?=\.md$)/i, `-${copy}`);
    this.staged.set(path, '').set(from, undefined);
    this.changes.push({ path, movedFrom: from });
    return path;
  }

  /** A record that cannot be read, before or after the change, is refused with its line and cause. */
  private writeRecord(path: string, original: string, change?: (text: string) => string): void {
    let text = original;
    try {
      text = change?.(text) ?? text;
      // Finished text comes from our own writers, and parsing thousands of those again would be a tenth of an import.
      (change ? readRecord : splitRecord)(text);
    } catch (error) {
      throw error instanceof ReadError ? refusal(path, text, error) : error;
    }
    this.write(path, text);
  }

  create(path: string, template: string, fill?: (text: string) => string): void {
    if (this.exists(path)) throw new BoardError('io', `${path} is in the way of the new file. Try again.`);
    this.staged.set(path, undefined);
    this.writeRecord(path, template, fill);
  }

  rewrite(path: string, change: (text: string) => string): void {
    const text = this.read(path);
    if (text === undefined) throw new BoardError('not-found', `${path} is gone.`);
    this.writeRecord(path, text, change);
  }

  edit(task: Pick<Task, 'path'>, edit: TaskEdit): void {
    this.rewrite(task.path, (text) => editTask(text, edit, this.conventions.keyFor));
  }

  /** Lets the lock's heartbeat and the user's Cancel through during a long loop. */
  async advance(text: string, done: number, total: number): Promise<void> {
    if (done % MANY_CHANGES > 0) return;
    await yieldToOthers();
    this.onProgress?.(text, done, total);
  }

  private async apply(change: FileChange): Promise<void> {
    const file = this.location.absolute(change.path);
    const real = realPath(file);
    if (!staysInProject(this.location, file, real))
      throw new BoardError('io', `${change.path} leads out of the project through a link, so it was not written.`);
    if ('movedFrom' in change) {
      try {
        mkdirSync(dirname(file), { recursive: true });
        rename(this.location.absolute(change.movedFrom), file);
      } catch (error) {
        throw writeError(file, error);
      }
      return;
    }
    // Editors and git do not take our lock.
    if (this.current(change.path) !== change.before)
      throw new BoardError('stale', `${change.path} changed while it was being edited. Try again.`);
    if (change.after === undefined) rmSync(file);
    else if (this.editors?.textOf(file) !== undefined) await this.editors.save(file, change.after);
    else {
      const flush = change.before !== undefined || this.changes.length <= MANY_CHANGES;
      writeAtomically(real, change.after, { isLocked: true, flush });
    }
  }

  async commit(): Promise<void> {
    const done: FileChange[] = [];
    try {
      for (const change of this.changes) {
        await this.apply(change);
        await this.advance('Writing', done.push(change), this.changes.length);
      }
    } catch (error) {
      for (const change of done.reverse()) await this.apply(reverse(change));
      throw error;
    }
  }
}
