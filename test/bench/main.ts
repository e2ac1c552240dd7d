// npm run bench -- [PART...] [--sizes 100,1000] [--seed 2] [--board FOLDER...] [--through CLI,MCP]

import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import '../support/isolate';
import { removeScratch } from '../support/scratch';
import { benchAgents } from './agents';
import { benchChat } from './chat';
import { benchCoach } from './coach';
import { benchCommands } from './commands';
import { benchEditor } from './editor';
import { benchExchange } from './exchange';
import { benchFeatures } from './features';
import { benchGit } from './git';
import { benchKills } from './kills';
import { benchLimits } from './limits';
import { benchPage, benchVsCode } from './page';
import { benchPlanning } from './planning';
import { benchScale } from './scale';
import { sample, timeProcess } from './timing';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    sizes: { type: 'string', default: '100,1000,10000' },
    seed: { type: 'string', default: '1' },
    board: { type: 'string', multiple: true, default: [] },
    through: { type: 'string' },
  },
});
const sizes = values.sizes.split(',').map(Number);
const seed = Number(values.seed);

const PARTS = {
  commands: () => benchCommands(sizes, seed),
  features: () => benchFeatures(sizes, seed, values.board, values.through),
  git: () => benchGit(Math.max(...sizes), seed),
  vscode: () => benchVsCode(Math.max(...sizes), seed),
  page: () => benchPage(Math.max(...sizes), seed),
  agents: () => benchAgents(Math.max(...sizes), seed),
  chat: () => benchChat(Math.max(...sizes), seed),
  planning: () => benchPlanning(Math.max(...sizes), seed),
  coach: () => benchCoach(Math.max(...sizes), seed),
  editor: () => benchEditor(Math.max(...sizes), seed),
  exchange: () => benchExchange(Math.max(...sizes), seed),
  scale: () => benchScale(Math.max(...sizes), seed),
  kills: () => benchKills(seed),
  limits: benchLimits,
};

async function main() {
  const start = await sample(11, () => timeProcess('.', [process.execPath, '-e', '']));
  console.log(
    `${cpus().length} × ${cpus()[0].model}, Node ${process.version}, which starts in ${start.toFixed(0)} ms. Seed ${seed}.`,
  );
  for (const part of positionals.length > 0 ? positionals : Object.keys(PARTS)) await PARTS[part]();
}

main().finally(removeScratch);
