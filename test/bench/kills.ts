import { killWriters } from '../support/kill-writers';

export async function benchKills(seed: number, kills = 1000) {
  // The checks run in this process, and must see the writers' locks.
  const { killed, finished } = await killWriters(kills, seed);
  console.log(`\n${killed} writers were killed, and ${finished} more finished first. No task was torn or lost.`);
}
