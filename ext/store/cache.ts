import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from './files';
import type { BoardLocation } from './location';

/** A hash of the source, set by the build, so that a cache is never read by code that would disagree with it. */
export const READER_VERSION = process.env.AGENT_BOARD_READER_VERSION ?? 'source';

export interface Cached<T> {
  data: T;
  /** ASCII that is kept outside the JSON, where megabytes of it load in no time. */
  lines: string[];
}

export function loadCache<T>(location: BoardLocation, name: string): Cached<T> | undefined {
  try {
    const bytes = readFileSync(join(location.cacheFolder, name));
    const end = bytes.indexOf('\n');
    const { version, data, count } = JSON.parse(bytes.toString('utf8', 0, end));
    const lines = bytes
      .toString('latin1', end + 1)
      .split('\n')
      .slice(0, -1);
    return version === READER_VERSION && lines.length === count ? { data, lines } : undefined;
  } catch {
    return undefined;
  }
}

export function saveCache<T>(location: BoardLocation, name: string, data: T, lines: string[] = []): void {
  try {
    // It holds the words of a private repository.
    mkdirSync(location.cacheFolder, { recursive: true, mode: 0o700 });
    const text = [JSON.stringify({ version: READER_VERSION, data, count: lines.length }), ...lines, ''].join('\n');
    writeAtomically(join(location.cacheFolder, name), text, { flush: false });
  } catch {
    // Without a cache the next start is slower, and nothing else.
  }
}

/** Reading a few changed files again costs less than writing a large cache. */
export const isWorthSaving = (changed: number, total: number): boolean => changed > 0 && changed * 1000 >= total;
