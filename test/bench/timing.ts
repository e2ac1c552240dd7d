import { spawnSync } from 'node:child_process';
import { cleanEnv } from '../support/scratch';

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** The wall time of a whole process, in ms. */
export function timeProcess(cwd: string, [command, ...args]: string[]) {
  const start = performance.now();
  const { status, stderr } = spawnSync(command, args, { cwd, env: cleanEnv, maxBuffer: 2 ** 30 });
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed: ${stderr}`);
  return performance.now() - start;
}

/** The median of `runs`, after one that warms the caches. */
export async function sample(runs: number, measure: (run: number) => number | Promise<number>) {
  const times = [];
  for (let run = 0; run <= runs; run++) times.push(await measure(run));
  return median(times.slice(1));
}

export const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`);

export function printHead(title: string, ...columns: string[]) {
  console.log(`\n${title}\n`);
  printRow(...columns);
  printRow(...columns.map(() => '---'));
}
