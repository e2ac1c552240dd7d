// npx tsx test/eval/retrieval.ts REPOSITORY… [--tasks FOLDER | --cases FILE] [--most 300] [--misses]
// How often a file that the real change touched is among the four chunks. docs/coach.md has the method.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { printHead, printRow } from '../bench/timing';
import { evaluate } from './evaluate';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    tasks: { type: 'string' },
    cases: { type: 'string' },
    most: { type: 'string', default: '300' },
    misses: { type: 'boolean' },
  },
});

async function main() {
  const given = values.cases && JSON.parse(readFileSync(values.cases, 'utf8'));
  printHead('A right file among four chunks', 'Repository', 'Requests', 'Baseline', 'Coach', 'Coach with no history');
  for (const folder of positionals.length > 0 ? positionals : ['.']) {
    const results = await evaluate(folder, { given, board: values.tasks, most: Number(values.most) });
    const share = (name: string) =>
      `${((100 * results.filter((result) => result[name]).length) / (results.length || 1)).toFixed(0)}%`;
    printRow(basename(folder), results.length, share('baseline'), share('coach'), share('withoutHistory'));
    if (values.misses)
      for (const { request, files } of results.filter(({ coach }) => !coach)) console.error(`${request}: ${files}`);
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
