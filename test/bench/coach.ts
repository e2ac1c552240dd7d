import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import * as fc from 'fast-check';
import { BoardLocation } from '../../ext/store/location';
import { MarkdownStateManager } from '../../ext/store/markdown-state-manager';
import { GOOD, REQUEST, shop } from '../coach/shop';
import { CLI } from '../support/project';
import { cleanEnv, scratchFolder, writeFiles } from '../support/scratch';
import { printHead, printRow, sample, timeProcess } from './timing';

const COMMITS = 1000;

/** Files of about 200 lines and 7 KB, whose words are common or rare as in real code, and a history of small commits. */
async function makeProject(count: number, seed: number) {
  const stems = await fc.sample(fc.stringMatching(/^[a-z]{4,8}$/), { seed, numRuns: 8000, unbiased: true });
  const vocabulary = [...'value item data user error list form date booking page'.split(' '), ...stems];
  let drawn = seed;
  // The golden ratio spreads the draws evenly, and the power makes early words common.
  const word = () => vocabulary[Math.floor(vocabulary.length ** ((++drawn * 0.6180339887) % 1)) - 1];
  const name = () => word() + word().replace(/^./, (first) => first.toUpperCase());
  const declaration = () => {
    const locals = [name(), name(), word(), word()];
    const lines = Array.from(
      { length: 14 },
      (_, at) => `  const ${locals[at % 4]} = ${word()}(${locals[(at + 1) % 4]});`,
    );
    return `/** ${word()} the ${word()} of ${word()}. */\nexport function ${name()}(${locals[0]}) {\n${lines.join('\n')}\n}\n`;
  };
  const paths = Array.from(
    { length: count },
    (_, at) => `src/${stems[at % 20]}/${stems[at % (count / 10)]}/${name()}${at}.ts`,
  );
  const project = shop();
  for (const path of paths) writeFiles(project.root, { [path]: Array.from({ length: 11 }, declaration).join('\n') });
  project.git('add', '.');
  project.git('commit', '--quiet', '--message=Import');
  const commits = Array.from({ length: COMMITS }, (_, at) => {
    const head = `commit refs/heads/main\ncommitter A <a@example.com> ${2e9 + at} +0000\ndata <<E\nFix ${word()} ${word()} in ${name()}\nE\n`;
    return `${head}${at === 0 ? 'from refs/heads/main^0\n' : ''}M 644 inline ${paths[(at * 7) % count]}\ndata <<E\n${at}\nE\n`;
  });
  execFileSync('git', ['fast-import', '--quiet'], { cwd: project.root, env: cleanEnv, input: commits.join('') });
  return project.commitAll();
}

/** Bundled, as it ships. Under tsx each use of an import is a getter's call, which shows in the search's loops. */
function bundledPipeline(): typeof import('../../ext/ai/coach/pipeline') {
  const outfile = join(scratchFolder(), 'pipeline.cjs');
  const entryPoints = [join(import.meta.dirname, '../../ext/ai/coach/pipeline.ts')];
  buildSync({ entryPoints, outfile, bundle: true, platform: 'node', logLevel: 'error' });
  return createRequire(outfile)(outfile);
}

async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Past 5,000 tasks, it also tries 50,000 files. */
export async function benchCoach(size: number, seed: number) {
  const { answerChecked, prepareTurn } = bundledPipeline();
  const columns = [
    'First index',
    'Longest block',
    'Index, MB',
    'Before',
    'Before, after an edit',
    'Before, after a commit',
    'After',
    'Added to a CLI run',
  ];
  printHead('The coach, in ms', 'Files', ...columns);
  for (const count of size > 5000 ? [5000, 50_000] : [5000]) {
    const project = await makeProject(count, seed);
    project.write({ 'board.yaml': 'backends:\n  default: lm-studio\n' });
    const prepare = () => prepareTurn({ store: new MarkdownStateManager(project.folder), prompt: REQUEST });
    await sleep(100);
    const blocks = monitorEventLoopDelay({ resolution: 1 });
    blocks.enable();
    const first = await timed(prepare);
    blocks.disable();
    const megabytes = statSync(join(new BoardLocation(project.folder).cacheFolder, 'code-index')).size / 2 ** 20;
    const before = await sample(21, () => timed(prepare));
    const edited = await sample(11, (run) => {
      writeFiles(project.root, { 'src/mail.ts': `export const mail = ${run};` });
      return timed(prepare);
    });
    const after = await sample(21, async () => {
      let answeredAt = 0;
      await answerChecked(await prepare(), async () => {
        answeredAt = performance.now();
        return { text: GOOD };
      });
      return performance.now() - answeredAt;
    });
    const committed = await sample(5, (run) => {
      writeFiles(project.root, { 'src/mail.ts': `export const sent = ${run};` });
      project.commitAll();
      return timed(prepare);
    });
    // The index is saved a moment later.
    await sleep(4000);
    const dryRun = [process.execPath, CLI, 'chat', REQUEST, '--dry-run'];
    const cli = (...flags: string[]) => sample(5, () => timeProcess(project.root, [...dryRun, ...flags]));
    const added = (await cli('--coach')) - (await cli());
    printRow(
      count,
      ...[first, blocks.max / 1e6, megabytes, before, edited, committed, after, added].map((value) => value.toFixed(0)),
    );
  }
}
