import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { cpSync, readFileSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json';
import { findOnPath, findTool, root } from '../../scripts/tools.mjs';
import { ADDRESS, lacks, printed } from '../support/browser';
import { cleanEnv, scratchFolder, writeFiles } from '../support/scratch';

const npm = (cwd: string, args: string[], env: object = cleanEnv) =>
  execFileSync(findOnPath('npm'), [...args, '--no-audit', '--no-fund', '--no-update-notifier'], {
    cwd,
    env: { ...env },
    encoding: 'utf8',
    stdio: 'pipe',
  });

/** What is published, apart from the checkout: packing there would build again under the other tests. */
function builtCopy() {
  const folder = scratchFolder('package');
  for (const name of manifest.files) cpSync(join(root, name), join(folder, name), { recursive: true });
  writeFiles(folder, { 'package.json': JSON.stringify({ ...manifest, scripts: {} }) });
  return folder;
}

async function expectToWork(bin: string) {
  const options = { cwd: scratchFolder(), env: { ...cleanEnv, PATH: bin + delimiter + cleanEnv.PATH } };
  const run = (...args: string[]) => execFileSync('agent-board', args, { ...options, encoding: 'utf8', stdio: 'pipe' });
  run('init');
  run('add', 'Installed');
  expect(run('list')).toContain('Installed');
  expect(run('export', 'csv')).toContain('TASK-1,Installed');

  const server = spawn('agent-board', ['serve', '--no-open'], options);
  onTestFinished(() => void server.kill());
  const page = await fetch(await printed(server, ADDRESS));
  const script = /<script[^>]* src="([^"]+)"/.exec(await page.text())[1];
  expect((await fetch(new URL(script, page.url))).status).toBe(200);
}

test('the tarball installs with no network, works, and carries the licences', async () => {
  const [source, prefix] = [builtCopy(), scratchFolder('prefix')];
  const tarball = npm(source, ['pack', '--silent']).trim();
  npm(source, ['install', '--global', '--offline', '--prefix', prefix, `./${tarball}`]);
  await expectToWork(join(prefix, 'bin'));
  const notices = readFileSync(join(prefix, 'lib/node_modules/agent-board/dist/lib/THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const library of ['js-yaml', 'lit-html', 'zod', '@vscode/codicons']) expect(notices).toContain(`\n${library} `);
});

test.runIf(process.env.INSTALL_FROM_GIT).each([
  ['--global', 'bin'],
  ['--no-save', 'node_modules/.bin'],
])('a git URL installs the last commit with %s', { timeout: 600_000 }, async (flag, bin) => {
  const prefix = scratchFolder('prefix');
  npm(prefix, ['install', flag, '--prefix', prefix, `git+${pathToFileURL(root)}`], process.env);
  await expectToWork(join(prefix, bin));
});

test('the extension is under 2 MB and has a PNG icon', () => {
  const cwd = builtCopy();
  const flags = manifest.scripts.package.split('vsce ')[1].split(' ');
  execFileSync(process.execPath, [join(root, 'node_modules/@vscode/vsce/vsce'), ...flags], {
    cwd,
    env: cleanEnv,
    stdio: 'pipe',
  });
  expect(statSync(join(cwd, 'agent-board.vsix')).size).toBeLessThan(2_000_000);
  const icon = readFileSync(join(cwd, manifest.icon));
  expect([icon.toString('latin1', 1, 4), icon.readUInt32BE(16) >= 128]).toEqual(['PNG', true]);
});

test.skipIf(lacks('actionlint'))("the project's workflows pass actionlint", () => {
  const result = spawnSync(findTool('actionlint'), [], { cwd: root, env: cleanEnv, encoding: 'utf8' });
  expect(result).toMatchObject({ status: 0, stdout: '' });
});
