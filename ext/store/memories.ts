import { type Memory, matchMemories, memoryOf } from '../model/memory';
import type { BoardLocation } from './location';
import { readRecords, type StoredRecord } from './records';

const MOST_RELEVANT = 5;
/** Of the best match's score. */
const LEAST_SHARE = 0.25;

const known = new WeakMap<StoredRecord, Memory>();

export const readMemories = (location: BoardLocation): Memory[] =>
  readRecords(location, 'memory').map((record) => {
    const memory = known.get(record) ?? memoryOf(record);
    known.set(record, memory);
    return memory;
  });

/** The few memories that bear on a message or a task, best first. One that cannot be read is never sent. */
export function relevantMemories(location: BoardLocation, text: string): Memory[] {
  const readable = readMemories(location).filter(({ problems }) => problems[0]?.severity !== 'error');
  const matches = matchMemories(readable, text).filter(({ isTelling }) => isTelling);
  return matches
    .filter(({ score }) => score >= (matches[0]?.score ?? 0) * LEAST_SHARE)
    .slice(0, MOST_RELEVANT)
    .map(({ memory }) => memory);
}
