import { splitRecord } from '../model/record';
import { type SearchDocument, WordIndex } from '../model/search';
import type { TaskFile } from '../model/task';
import { isWorthSaving, loadCache, saveCache } from './cache';
import { readBoardFile } from './files';
import type { BoardLocation } from './location';
import { type IndexEntry, yieldToOthers } from './task-index';

interface Stored {
  /** By document number. A file that changes is added again under a new number. */
  paths: string[];
  stamps: number[];
  words: string[];
}

/** Full-text search over the task files, kept between runs and brought up to date from the task index. */
export class SearchIndex {
  private stored: Omit<Stored, 'words'> = { paths: [], stamps: [] };
  private words = new WordIndex();
  private readonly numbers = new Map<string, number>();

  constructor(private readonly location: BoardLocation) {
    const cached = loadCache<Stored>(location, 'search');
    if (!cached) return;
    this.stored = cached.data;
    this.words = new WordIndex({ words: cached.data.words, postings: cached.lines });
    for (const [number, path] of cached.data.paths.entries()) this.numbers.set(path, number);
  }

  private documentOf(task: TaskFile): SearchDocument {
    const { text = '', error } = readBoardFile(this.location, task.path) ?? {};
    let body = text;
    try {
      if (!error) body = text.slice(splitRecord(text).bodyStart);
    } catch {
      // A broken file is searched whole.
    }
    const tags = [...(task.labels ?? []), ...(task.assignees ?? [])].join(' ');
    return { heading: `${task.id} ${task.title}`, tags, body: body.replace(/^<!-- [A-Z_:]+ -->/gm, '') };
  }

  private async update(entries: ReadonlyMap<string, IndexEntry>): Promise<void> {
    if (this.stored.paths.length > 2 * entries.size + 100) {
      this.stored = { paths: [], stamps: [] };
      this.words = new WordIndex();
      this.numbers.clear();
    }
    const { paths, stamps } = this.stored;
    let added = 0;
    for (const { path, stamp, unsettled, task } of entries.values()) {
      if (!task || stamps[this.numbers.get(path) ?? -1] === stamp) continue;
      this.numbers.set(path, paths.length);
      this.words.add(paths.length, this.documentOf(task));
      paths.push(path);
      stamps.push(unsettled ? 0 : stamp);
      if (++added % 100 === 0) await yieldToOthers();
    }
    const { words, postings } = this.words.data;
    if (isWorthSaving(added, entries.size))
      saveCache<Stored>(this.location, 'search', { paths, stamps, words }, postings);
  }

  /** A score for the path of each task that matches. */
  async search(entries: ReadonlyMap<string, IndexEntry>, query: string): Promise<Map<string, number>> {
    await this.update(entries);
    const pathOf = (number: number): string => this.stored.paths[number] as string;
    const live = new Uint8Array(this.stored.paths.length);
    for (const { path, task } of entries.values()) if (task) live[this.numbers.get(path) as number] = 1;
    const isLive = (number: number): boolean => live[number] === 1;
    const scores = new Map<string, number>();
    for (const [number, score] of this.words.search(query, entries.size, isLive)) scores.set(pathOf(number), score);
    return scores;
  }
}
