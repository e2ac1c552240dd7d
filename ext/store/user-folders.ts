import { homedir } from 'node:os';
import { join } from 'node:path';

function userFolder(variable: string, fallback: string): string {
  const base =
    process.env[variable] || (process.platform === 'win32' && process.env.LOCALAPPDATA) || join(homedir(), fallback);
  return join(base, 'agent-board');
}

// On Windows both have one parent, so each adds its own name.
export const userCacheFolder = (): string => join(userFolder('XDG_CACHE_HOME', '.cache'), 'cache');
export const userStateFolder = (): string => join(userFolder('XDG_STATE_HOME', '.local/state'), 'state');
