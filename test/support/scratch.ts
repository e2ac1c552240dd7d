import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { findOnPath } from '../../scripts/tools.mjs';

const base = realpathSync(mkdtempSync(join(tmpdir(), 'agent-board-')));

export const scratchFolder = (name = 'work') => mkdtempSync(join(base, `${name}-`));

export const removeScratch = () => rmSync(base, { recursive: true, force: true, maxRetries: 5 });

export function writeFiles(folder: string, files: Record<string, string | Buffer>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

const bin = scratchFolder('bin');
symlinkSync(process.execPath, join(bin, 'node'));
for (const name of ['git', 'sh', 'cat', 'sed', 'basename', 'dirname', 'uname'])
  symlinkSync(findOnPath(name), join(bin, name));

const home = scratchFolder('home');
writeFiles(home, {
  '.gitconfig': '[user]\nname = Ana\nemail = ana@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n',
});

/** Built from nothing, so that no program, login or setting of this machine is reached. */
export const cleanEnv = {
  // `fetch` refuses port 9 without opening a socket, so no test can reach LM Studio's usual port.
  AGENT_BOARD_BASE_URL: 'http://127.0.0.1:9/v1',
  PATH: bin,
  HOME: home,
  GIT_CONFIG_NOSYSTEM: '1',
  LANG: 'C.UTF-8',
};
