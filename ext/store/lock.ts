import {
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { hostname, uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BoardError } from '../model/errors';
import { errorCode, writeError } from './files';

const PATIENCE_MS = 60_000;
const HEARTBEAT_MS = 2000;
/** For an owner on another machine, or one whose process number was given out again. */
const SILENT_FOR_MS = 30_000;

const machine = (): string => encodeURIComponent(hostname());

/** WSL and sandboxes have the machine's name but process numbers of their own. */
function numbering(): string {
  try {
    return readlinkSync('/proc/self/ns/pid').replace(/\D/g, '');
  } catch {
    return process.platform;
  }
}

/** When a process began, where the system tells cheaply. Linux counts in hundredths of a second since its own start. */
function startOf(pid: string): number | undefined {
  try {
    const ticks = readFileSync(`/proc/${pid}/stat`, 'latin1')
      .replace(/^.*\) /s, '')
      .split(' ')[19];
    return Date.now() - uptime() * 1000 + Number(ticks) * 10;
  } catch {
    return undefined;
  }
}

function isAbandoned(ownerFile: string, owner: string): boolean {
  const [pid = '', , host, ownersNumbering] = owner.split('@');
  const isLocal = host === machine() && ownersNumbering === numbering();
  try {
    if (isLocal) process.kill(Number(pid), 0);
  } catch (error) {
    if (errorCode(error) === 'ESRCH') return true;
  }
  const heardAt = statSync(ownerFile, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  if (Date.now() - heardAt <= SILENT_FOR_MS) return false;
  // One that began before its last sign of life is the owner itself, paused by Ctrl+Z or by the machine's sleep.
  return !(isLocal && (startOf(pid) ?? heardAt) < heardAt);
}

/** Removes one owner by its unique name, so that it can never remove a later owner by mistake. */
function release(lock: string, owner: string | undefined): void {
  try {
    // A virus scanner may have the new file open. Node retries only a recursive removal.
    if (owner) rmSync(join(lock, owner), { force: true, recursive: true, maxRetries: 3 });
    rmdirSync(lock);
  } catch {
    // Somebody else has taken it already.
  }
}

/** Whether a living process holds the lock. */
export function isLocked(folder: string): boolean {
  const lock = join(folder, 'lock');
  return ownersOf(lock).some((owner) => !isAbandoned(join(lock, owner), owner));
}

/**
 * Runs `work` while no other process does. The lock is a folder that holds one file named after its owner, renamed
 * into place. Lock libraries wait ten seconds after a crash; this one asks whether the owner is alive.
 * With `whenTaken` it does not wait, but throws that.
 */
export async function withLock<T>(folder: string, work: () => Promise<T>, whenTaken?: BoardError): Promise<T> {
  const lock = join(folder, 'lock');
  const me = `${process.pid}@${Math.random().toString(36).slice(2)}@${machine()}@${numbering()}`;
  const candidate = join(folder, `waiting-${me}`);
  const touch = (parent: string): void => {
    try {
      utimesSync(join(parent, me), new Date(), new Date());
    } catch {
      // The folder was removed under us; the write will say so.
    }
  };
  try {
    mkdirSync(candidate, { recursive: true });
    writeFileSync(join(candidate, me), '');
  } catch (error) {
    throw writeError(lock, error);
  }

  // Patience is per owner: a long queue that keeps moving is not a failure.
  let [holder, since] = ['', Date.now()];
  for (;;) {
    try {
      renameSync(candidate, lock);
      break;
    } catch {
      const [owner] = ownersOf(lock);
      if (owner && owner !== holder) [holder, since] = [owner, Date.now()];
      const isFree = !owner || isAbandoned(join(lock, owner), owner);
      if ((whenTaken && !isFree) || Date.now() - since > PATIENCE_MS) {
        rmSync(candidate, { recursive: true, force: true });
        throw (
          whenTaken ??
          new BoardError(
            'locked',
            `Process ${holder.split('@')[0]} has held the board's lock for a minute. Stop it, or remove ${lock}.`,
          )
        );
      }
      if (isFree) release(lock, owner);
      await sleep(3 + Math.random() * 15);
      touch(candidate);
    }
  }

  const heartbeat = setInterval(() => touch(lock), HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    release(lock, me);
  }
}

function ownersOf(lock: string): string[] {
  try {
    return readdirSync(lock);
  } catch {
    return [];
  }
}
