import { once } from 'node:events';
import open from 'open';
import { BoardError } from '../../model/errors';

/** Hands a file or an address to the system's own program for it. */
export async function openExternally(target: string): Promise<void> {
  try {
    const child = await open(target);
    if (child.pid === undefined) await once(child, 'spawn');
  } catch {
    throw new BoardError('io', `No program could be started to open ${target}. Open it yourself.`);
  }
}
