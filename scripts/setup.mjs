// Makes a fresh clone ready to run. `--tools` also gets the programs that the tests drive.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { findOnPath, findTool, root, TOOLS, toolsFolder } from './tools.mjs';

/** Output goes to stderr, so that `npm start` prints only the board's address. */
const run = (command, args, options) =>
  spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }).status === 0;

function installPackages() {
  const installed = join(root, 'node_modules', '.package-lock.json');
  if (existsSync(installed) && statSync(installed).mtimeMs >= statSync(join(root, 'package-lock.json')).mtimeMs)
    return true;
  return run('npm', ['ci', '--include=dev', '--ignore-scripts', '--global=false', '--prefix', '.'], {
    shell: process.platform === 'win32',
  });
}

function installTool(name, { debian, conda, npm }) {
  if (npm)
    run('npm', ['install', '--no-audit', '--no-fund', '--prefix', join('.tools', name), npm], {
      shell: process.platform === 'win32',
    });
  if (debian && findOnPath('apt-get')) {
    const asRoot = (...args) =>
      process.getuid() === 0 ? run('apt-get', args) : run('sudo', ['-n', 'apt-get', ...args]);
    if (asRoot('update', '-qq')) asRoot('install', '-y', '-qq', debian);
  }
  const installer = ['micromamba', 'mamba', 'conda'].find(findOnPath);
  if (conda && installer)
    run(installer, [
      'create',
      '-y',
      '-q',
      '-p',
      join(toolsFolder, name),
      '--override-channels',
      '-c',
      'conda-forge',
      conda,
    ]);
}

if (!installPackages() || !run(process.execPath, ['scripts/build.mjs'])) process.exit(1);

for (const [name, tool] of process.argv.includes('--tools') ? Object.entries(TOOLS) : []) {
  if (!findTool(name)) installTool(name, tool);
  if (findTool(name)) continue;
  console.error(`${name} is missing and could not be installed. ${tool.advice}`);
  if (process.env.CI) process.exit(1);
  console.error(`The tests that need ${name} will be skipped.`);
}
