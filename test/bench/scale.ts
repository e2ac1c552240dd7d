import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Project } from '../support/project';
import { cleanEnv } from '../support/scratch';
import { makeBoard } from './make-board';
import { median, printHead, printRow } from './timing';

const REPORT_PEAK =
  "--import=data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

/** Time and memory at the largest size, and at ten times that. */
export async function benchScale(size: number, seed: number) {
  printHead('Growth: median ms, and peak memory', 'Tasks', 'list, no cache', 'list', 'move', 'search');
  for (const count of [size, size * 10]) {
    const project = new Project(undefined, makeBoard(count, 'ours', seed));
    const measure = (args: (run: number) => string[], runs: number) => {
      const results = Array.from({ length: runs }, (_, run) => {
        const start = performance.now();
        const { status, stderr } = project.cli(args(run), { env: { NODE_OPTIONS: REPORT_PEAK } });
        if (status !== 0) throw new Error(stderr);
        return [performance.now() - start, Number(/\d+$/.exec(stderr.trim())[0]) / 1024];
      });
      return `${median(results.map(([time]) => time)).toFixed(0)} ms, ${median(results.map(([, peak]) => peak)).toFixed(0)} MB`;
    };
    rmSync(join(cleanEnv.HOME, '.cache'), { recursive: true, force: true });
    printRow(
      count.toLocaleString('en'),
      measure(() => ['list'], 1),
      measure(() => ['list'], 3),
      measure((run) => ['move', '5', run % 2 ? 'todo' : 'done'], 3),
      measure(() => ['search', 'invoice'], 3),
    );
  }
}
