import { appendFileSync, createReadStream, existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import type { RunEntry } from '../model/agents/run';
import { BoardError } from '../model/errors';
import { staysInProject } from './files';
import { localFolder } from './local-folder';
import type { BoardLocation } from './location';

const SHOWN = 200;

/** A run's whole transcript, with file contents and raw output, where git never sees it. Gives the file and a way to add to it. */
export function newTranscript(location: BoardLocation, log: string): [file: string, append: (entry: RunEntry) => void] {
  const file = `${localFolder(location, 'runs')}/${log.replace('sessions/', '').replace(/\.md$/, `-${Date.now().toString(36)}.jsonl`)}`;
  if (!staysInProject(location, file))
    throw new BoardError('io', 'local/runs leads out of the project through a link, so nothing was run.');
  return [
    file,
    (entry) => {
      mkdirSync(dirname(file), { recursive: true });
      appendFileSync(file, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
    },
  ];
}

/** The context and the latest entries. `count` is how many there are in all. */
export async function readTranscript(file: string | undefined): Promise<{ entries: RunEntry[]; count: number }> {
  const [context, latest]: [string[], string[]] = [[], []];
  let count = 0;
  for await (const line of file && existsSync(file) ? createInterface({ input: createReadStream(file) }) : []) {
    count++;
    if (latest.push(line) <= SHOWN) continue;
    const old = latest.shift() as string;
    if (old.startsWith('{"type":"context"')) context.push(old);
  }
  const parsed = (line: string): RunEntry[] => {
    try {
      return [JSON.parse(line)];
    } catch {
      // A crash can cut the last line.
      return [];
    }
  };
  return { entries: [...context, ...latest].flatMap(parsed), count };
}
