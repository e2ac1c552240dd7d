import { lstatSync, readdirSync } from 'node:fs';
import { ReadError } from '../model/errors';
import type { RecordFolder } from '../model/layout';
import { lineNumber } from '../model/lines';
import { readRecord } from '../model/record';
import type { Problem } from '../model/task';
import type { Mapping } from '../model/yaml/nodes';
import { type FileText, readBoardFile, staysInProject } from './files';
import { type BoardLocation, isFolder } from './location';

/** A plan, sprint, agent, memory or template as its file has it. */
export interface StoredRecord {
  /** From the board folder. */
  path: string;
  text: string;
  fields: Mapping | undefined;
  /** The whole text if it cannot be read. */
  body: string;
  /** Why it cannot be read. It is still listed, and never rewritten. */
  problem?: Problem;
}

export function recordFrom(path: string, { text, error }: FileText): StoredRecord {
  try {
    if (error) throw error;
    const { frontmatter, bodyStart } = readRecord(text);
    return { path, text, fields: frontmatter?.root, body: text.slice(bodyStart) };
  } catch (cause) {
    if (!(cause instanceof ReadError)) throw cause;
    const { code, message, offset } = cause;
    const problem: Problem = { path, line: lineNumber(text, offset), severity: 'error', code, message };
    return { path, text, fields: undefined, body: text, problem };
  }
}

/** A file this new may change again within its clock's tick. */
const SETTLED_MS = 2000;

type Known = Map<string, { stamp: string | undefined; record: StoredRecord }>;
const knownByFolder = new Map<string, Known>();

/** The Markdown files directly in a folder, by name. A file that is unchanged gives the same object as before. */
export function readRecords(location: BoardLocation, folder: RecordFolder): StoredRecord[] {
  const absolute = location.absolute(folder);
  const names = isFolder(absolute) && staysInProject(location, absolute) ? readdirSync(absolute).sort() : [];
  const [before, now] = [knownByFolder.get(absolute), new Map() as Known];
  for (const name of names) {
    if (!/^[^.].*\.md$/i.test(name) || /^readme\.md$/i.test(name)) continue;
    const path = `${folder}/${name}`;
    const stats = lstatSync(location.absolute(path), { throwIfNoEntry: false });
    if (!stats) continue;
    const isSettled = stats.isFile() && Date.now() - stats.ctimeMs > SETTLED_MS;
    const stamp = isSettled ? `${stats.ino} ${stats.ctimeMs} ${stats.size}` : undefined;
    const old = before?.get(name);
    const file = stamp && old?.stamp === stamp ? old.record : readBoardFile(location, path, stats);
    if (!file) continue;
    const isSame = file === old?.record || (file.text === old?.record.text && !old.record.problem);
    now.set(name, { stamp, record: isSame ? old.record : recordFrom(path, file) });
  }
  knownByFolder.set(absolute, now);
  return [...now.values()].map(({ record }) => record);
}
