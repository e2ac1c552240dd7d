import { lstatSync, type Stats } from 'node:fs';
import type { Problem, TaskFile } from '../model/task';
import { isTaskText, readTask, unreadableTask } from '../model/task-read';
import { isWorthSaving, loadCache, saveCache } from './cache';
import { type FileText, readBoardFile } from './files';
import type { BoardLocation } from './location';
import { type Scan, scanBoard } from './scan';
import { fromRow, type Row, toRow } from './task-row';

export interface IndexEntry {
  path: string;
  /** Differs whenever the file's stat does. */
  stamp: number;
  /** Set while a second write could still leave the same stat. */
  unsettled?: true;
  /** Absent for Markdown that is not a task. */
  task?: TaskFile;
}

interface Stored {
  stamps: number[];
  /** Only the path for Markdown that is not a task. */
  rows: (Row | string)[];
}

/** The change time cannot be set by a program, so a copied or restored file never passes for the old one. */
const stampOf = (stats: Stats): number =>
  Math.round(stats.ctimeMs * 1000) + Math.round(stats.mtimeMs) + stats.size * 7 + (stats.ino % 65_521) * 3;

/** File times tick every few milliseconds, or every two seconds on file systems that keep no fractions. */
const isUnsettled = (stats: Stats): boolean =>
  Math.abs(Date.now() - stats.ctimeMs) < (stats.ctimeMs % 1000 === 0 ? 2000 : 25) || stats.isSymbolicLink();

export function taskFromFile(path: string, { text, error }: FileText): TaskFile | undefined {
  if (!error) return isTaskText(path, text) ? readTask(path, text) : undefined;
  return text === '' || isTaskText(path, text.replace(/[\0\ufffd]/g, ''))
    ? unreadableTask(path, text, error)
    : undefined;
}

export const yieldToOthers = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/** What every Markdown file on the board says, kept between runs and checked by stat. */
export class TaskIndex {
  entries = new Map<string, IndexEntry>();
  private scan: Scan | undefined;
  private unsaved = 0;

  constructor(private readonly location: BoardLocation) {}

  get files(): TaskFile[] {
    const files: TaskFile[] = [];
    for (const { task } of this.entries.values()) if (task) files.push(task);
    return files;
  }

  get folders(): readonly string[] {
    return this.scan?.folders ?? [];
  }

  get problems(): readonly Problem[] {
    return this.scan?.problems ?? [];
  }

  /** Checks every file, and says whether anything changed. */
  async refresh(): Promise<boolean> {
    if (!this.scan) this.load();
    const scan = scanBoard(this.location);
    let changed = JSON.stringify(scan.problems) !== JSON.stringify(this.scan?.problems);
    this.scan = scan;
    let lastPause = this.unsaved;
    for (const path of scan.paths) {
      changed = this.update(path) || changed;
      if (this.unsaved - lastPause < 500) continue;
      lastPause = this.unsaved;
      await yieldToOthers();
    }
    if (this.entries.size > scan.paths.length) {
      const present = new Set(scan.paths);
      for (const path of this.entries.keys()) if (!present.has(path)) changed = this.forget(path) || changed;
    }
    return changed;
  }

  /** Checks one file, and says whether it changed. */
  update(path: string): boolean {
    const before = this.entries.get(path);
    let stats: Stats;
    try {
      stats = lstatSync(this.location.absolute(path));
    } catch {
      return this.forget(path);
    }
    const stamp = stampOf(stats);
    if (before?.stamp === stamp && !before.unsettled) return false;

    const unsettled = isUnsettled(stats) || undefined;
    const file = readBoardFile(this.location, path, stats);
    if (!file) return this.forget(path);
    const task = taskFromFile(path, file);
    this.entries.set(path, { path, stamp, unsettled, task });
    this.unsaved++;
    return before?.stamp !== stamp || JSON.stringify(before.task) !== JSON.stringify(task);
  }

  private forget(path: string): boolean {
    if (!this.entries.delete(path)) return false;
    this.unsaved++;
    return true;
  }

  private load(): void {
    const { stamps = [], rows = [] } = loadCache<Stored>(this.location, 'tasks')?.data ?? {};
    rows.forEach((row, index) => {
      const task = typeof row === 'string' ? undefined : fromRow(row);
      const path = task?.path ?? (row as string);
      this.entries.set(path, { path, stamp: stamps[index] as number, unsettled: undefined, task });
    });
  }

  save(): void {
    if (!isWorthSaving(this.unsaved, this.entries.size)) return;
    const entries = [...this.entries.values()].filter((entry) => !entry.unsettled);
    const stamps = entries.map((entry) => entry.stamp);
    saveCache<Stored>(this.location, 'tasks', {
      stamps,
      rows: entries.map(({ path, task }) => (task ? toRow(task) : path)),
    });
    this.unsaved = 0;
  }
}
