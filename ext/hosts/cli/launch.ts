// Runs the bundled CLI with V8's compiled code from the last run, which saves a fifth of a small command's time.
// Node 22 has `module.enableCompileCache` for this, and can replace this file once Node 20 is dropped.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { userCacheFolder } from '../../store/user-folders';

const file = join(__dirname, 'lib', 'main.js');
const source = readFileSync(file, 'utf8');
/** V8 checks only the length of the source, so the cache starts with the bundle's last line, which is its hash. */
const stamp = Buffer.from(source.slice(source.lastIndexOf('//')));
/** V8 compiles only what runs, and each subcommand runs other code. */
const cacheFile = (): string =>
  join(userCacheFolder(), 'code', /^[a-z-]{1,20}$/.exec(process.argv[2] ?? '')?.[0] ?? 'other');

function readCompiled(): Buffer | undefined {
  try {
    const bytes = readFileSync(cacheFile());
    return stamp.equals(bytes.subarray(0, stamp.length)) ? bytes.subarray(stamp.length) : undefined;
  } catch {
    return undefined;
  }
}

function saveCompiled(script: Script): void {
  try {
    const target = cacheFile();
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    writeFileSync(`${target}.${process.pid}`, Buffer.concat([stamp, script.createCachedData()]), { flush: true });
    renameSync(`${target}.${process.pid}`, target);
  } catch {
    // The next start is slower, and nothing else.
  }
}

const cachedData = readCompiled();
const script = new Script(`(function (require, __filename, __dirname) {${source}\n})`, { filename: file, cachedData });
if (!cachedData || script.cachedDataRejected) process.on('exit', (status) => status === 0 && saveCompiled(script));
script.runInThisContext()(require, __filename, __dirname);
