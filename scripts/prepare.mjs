// npm runs this after `npm ci`, before packing, and to install from a git URL.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { root } from './tools.mjs';

// For a global install from git, npm passes --global on to the install in its temporary clone. That leaves out the
// build tools, and puts a link to the clone where the package is about to be unpacked. Both are put right here.
const prefix = process.env.npm_config_global_prefix ?? '';
const target = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'agent-board');
if (basename(root).startsWith('git-clone') && existsSync(target) && realpathSync(target) === realpathSync(root)) {
  unlinkSync(target);
  mkdirSync(target);
}
await import(existsSync(join(root, 'node_modules', 'esbuild')) ? './build.mjs' : './setup.mjs');
