import { mkdir, open, readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { IndexedFile, PastChange } from '../../model/retrieval/documents';
import type { Postings } from '../../model/retrieval/postings';
import { READER_VERSION } from '../../store/cache';
import type { BoardLocation } from '../../store/location';

export interface Entry {
  path: string;
  /** When it last changed, and its size. A time of 0 has the file read again. */
  changedAt: number;
  size: number;
  /** Absent for a file that turned out to be binary, generated or too large. */
  file?: IndexedFile;
}

export interface History {
  /** The state of the refs and the commit for which it was read. */
  refs?: string;
  head?: string;
  changes: PastChange[];
}

export interface SavedIndex {
  entries: Entry[];
  history: History;
}

const NAME = 'code-index';
const BYTES = Float64Array.BYTES_PER_ELEMENT;

const documentsOf = ({ entries, history }: SavedIndex): { postings: Postings }[] => [
  ...entries.flatMap(({ file }) => file ?? []),
  ...history.changes,
];

/** A line of JSON, then all postings as they lie in memory, so that loading them builds nothing. */
export async function saveIndex({ cacheFolder }: BoardLocation, index: SavedIndex): Promise<void> {
  const postings = documentsOf(index).map((document) => document.postings);
  const withoutPostings = <T extends object>(document: T): T => ({ ...document, postings: undefined });
  const json = JSON.stringify({
    version: READER_VERSION,
    entries: index.entries.map((entry) => ({ ...entry, file: entry.file && withoutPostings(entry.file) })),
    history: { ...index.history, changes: index.history.changes.map(withoutPostings) },
    counts: postings.map(({ length }) => length),
  });
  const padding = ' '.repeat(BYTES - 1 - (Buffer.byteLength(json) % BYTES));
  const temporary = join(cacheFolder, `${NAME}.${process.pid}`);
  try {
    await mkdir(cacheFolder, { recursive: true, mode: 0o700 });
    const handle = await open(temporary, 'w');
    await handle.writev([Buffer.from(`${json}${padding}\n`), ...postings]).finally(() => handle.close());
    await rename(temporary, join(cacheFolder, NAME));
  } catch {
    // Without it the next start is slower, and nothing else.
  }
}

/** Empty if the file is missing, damaged or from another version. */
export async function loadIndex({ cacheFolder }: BoardLocation): Promise<SavedIndex> {
  try {
    const bytes = await readFile(join(cacheFolder, NAME));
    const start = bytes.indexOf('\n') + 1;
    const { version, counts, ...index } = JSON.parse(bytes.toString('utf8', 0, start));
    const all = new Float64Array(bytes.buffer, bytes.byteOffset + start, (bytes.length - start) / BYTES);
    let end = 0;
    documentsOf(index).forEach((document, at) => {
      document.postings = all.subarray(end, end + counts[at]);
      end += counts[at];
    });
    if (version === READER_VERSION && end === all.length) return index;
  } catch {
    // It is built again.
  }
  return { entries: [], history: { changes: [] } };
}
