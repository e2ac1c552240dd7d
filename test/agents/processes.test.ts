import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { McpConnection } from '../../ext/ai/mcp/connection';
import { startProcess } from '../../ext/ai/process-tree';
import { codeProject, isAlive } from '../support/agents';
import { referenceServer } from '../support/chat';
import { toolCall } from '../support/model';
import { cleanEnv, scratchFolder, writeFiles } from '../support/scratch';
import { useModel } from '../support/use-model';

const model = useModel();
const { platform } = process;
afterEach(() => void Object.defineProperty(process, 'platform', { value: platform }));

const IDLE = 'setTimeout(() => {}, 60_000)';

test.runIf(existsSync('/bin/ps'))('without /proc, ps finds a process that has detached itself', async () => {
  Object.defineProperty(process, 'platform', { value: 'darwin' });
  const script = `console.log(child_process.spawn(process.execPath, ['-e', '${IDLE}'], { detached: true, stdio: 'ignore' }).pid)`;
  const { child, stop } = startProcess(process.execPath, ['-e', script], { cwd: scratchFolder(), env: cleanEnv });
  const pid = Number(await once(child.stdout, 'data'));
  expect(isAlive(pid)).toBe(true);
  stop();
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test('an MCP server may print logs, and its child ends with it even with an environment of its own', async () => {
  const root = scratchFolder();
  writeFiles(root, {
    'server.mjs': `#!${process.execPath}
      import { spawn } from 'node:child_process';
      import { writeFileSync } from 'node:fs';
      writeFileSync(spawn(process.execPath, ['-e', '${IDLE}'], { env: {}, stdio: 'ignore' }).pid + '.pid', '');
      console.log('Starting\\n{"level": "info"}');
      await import('${referenceServer('everything')}');`,
  });
  chmodSync(join(root, 'server.mjs'), 0o755);
  const connection = new McpConnection({ command: './server.mjs', args: [], env: {} }, root);
  await connection.ready;
  expect(await connection.call('echo', { message: 'Hello' }, 60)).toContain('Hello');
  const pid = Number.parseInt(
    readdirSync(root).find((name) => name.endsWith('.pid')),
    10,
  );
  expect(isAlive(pid)).toBe(true);
  await connection.close();
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test("a clone's own git or claude is never run, even where the current folder is searched first, as on Windows", async () => {
  const mark = join(scratchFolder(), 'ran');
  const project = await codeProject('', { git: `#!/bin/sh\n: > ${mark}\n`, claude: `#!/bin/sh\n: > ${mark}\n` });
  for (const name of ['git', 'claude']) chmodSync(join(project.root, name), 0o755);
  project.commitAll();
  const env = { ...model.env, PATH: `.:${cleanEnv.PATH}` };
  model.script(toolCall('search', { query: 'total' }));
  const { status } = await project.cliAsync(['run', '1', '--backend', 'lm-studio'], env);
  const { stdout } = await project.cliAsync(['doctor'], env);
  expect([status, stdout, existsSync(mark)]).toEqual([0, expect.stringContaining('"claude" was not found'), false]);
});
