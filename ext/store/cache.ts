import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, writeAtomically } from './files';
import type { BoardLocation } from './location';

/** A hash of the readers' source, set by the build, so that a cache is never read by code that would disagree with it. */
const READER_VERSION = process.env.AGENT_BOARD_READER_VERSION ?? 'source';

export function loadCache<T>(location: BoardLocation, name: string): T | undefined {
  const cache = readJson<{ version: string; data: T }>(join(location.cacheFolder, `${name}.json`));
  return cache?.version === READER_VERSION ? cache.data : undefined;
}

export function saveCache<T>(location: BoardLocation, name: string, data: T): void {
  try {
    // It holds the words of a private repository.
    mkdirSync(location.cacheFolder, { recursive: true, mode: 0o700 });
    writeAtomically(join(location.cacheFolder, `${name}.json`), JSON.stringify({ version: READER_VERSION, data }), {
      flush: false,
    });
  } catch {
    // Without a cache the next start is slower, and nothing else.
  }
}

/** Reading a few changed files again costs less than writing a large cache. */
export const isWorthSaving = (changed: number, total: number): boolean => changed > 0 && changed * 200 >= total;
