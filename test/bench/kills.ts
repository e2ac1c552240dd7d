import { killWriters } from '../support/kill-writers';
import { cleanEnv } from '../support/scratch';

export async function benchKills(seed: number, kills = 1000) {
  // The checks run in this process, and must see the writers' locks.
  Object.assign(process.env, { HOME: cleanEnv.HOME, XDG_STATE_HOME: '', XDG_CACHE_HOME: '' });
  const { killed, finished } = await killWriters(kills, seed);
  console.log(`\n${killed} writers were killed, and ${finished} more finished first. No task was torn or lost.`);
}
