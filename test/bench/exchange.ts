import { join } from 'node:path';
import { CLI } from '../support/project';
import { scratchFolder } from '../support/scratch';
import { makeBoard } from './make-board';
import { printHead, printRow, sample, timeProcess } from './timing';

export async function benchExchange(size: number, seed: number) {
  const run = (cwd: string, ...args: string[]) => timeProcess(cwd, [process.execPath, CLI, ...args]);
  const [ours, files] = [makeBoard(size, 'ours', seed), scratchFolder('export')];
  const ms = async (measure: () => number) => (await sample(3, measure)).toFixed(0);

  printHead(`Export of ${size} tasks, in ms`, 'Format', 'Time');
  for (const ending of ['json', 'csv', 'md', 'html'])
    printRow(ending, await ms(() => run(ours, 'export', '--force', '--output', join(files, `board.${ending}`))));

  printHead(`Import of ${size} tasks, in ms`, 'Source', 'Into a new board', 'Again, adding nothing');
  const sources = {
    JSON: join(files, 'board.json'),
    CSV: join(files, 'board.csv'),
    'Backlog.md': makeBoard(size, 'backlog', seed),
  };
  for (const [name, path] of Object.entries(sources)) {
    let target = '';
    const first = await ms(() => {
      target = scratchFolder('import');
      return run(target, 'import', path);
    });
    printRow(name, first, await ms(() => run(target, 'import', path)));
  }
}
