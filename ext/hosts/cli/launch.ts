// Runs the bundled CLI with V8's compiled code from the last run, which saves a fifth of a small command's time.
// Node's own `module.enableCompileCache` makes such a command a sixth slower than this.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { userCacheFolder } from '../../store/user-folders';

/** What the quick bundle can do alone. scripts/quick-bundle.mjs says what is in it. */
const QUICK = /^(list|show|search|add|edit|move|archive|restore|check|branches|commit|log|diff|merge-driver)$/;
const SERVER = /^(serve|mcp)$/;
const word = /^[a-z-]{1,20}$/.exec(process.argv[2] ?? '')?.[0] ?? 'other';

function readCompiled(file: string, stamp: Buffer): Buffer | undefined {
  try {
    const bytes = readFileSync(file);
    return stamp.equals(bytes.subarray(0, stamp.length)) ? bytes.subarray(stamp.length) : undefined;
  } catch {
    return undefined;
  }
}

function saveCompiled(file: string, stamp: Buffer, script: Script): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.${process.pid}`, Buffer.concat([stamp, script.createCachedData()]), { flush: true });
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // The next start is slower, and nothing else.
  }
}

/** Runs one of the files in `lib`, and gives its exports. */
function load(name: string): unknown {
  const filename = join(__dirname, 'lib', `${name}.js`);
  const source = readFileSync(filename, 'utf8');
  // V8 checks only the length of the source, so the cache starts with the file's last line, which is its hash.
  const stamp = Buffer.from(source.slice(source.lastIndexOf('//')));
  // V8 compiles only what runs, and each subcommand runs other code.
  const cacheFile = join(userCacheFolder(), 'code', `${name}-${word}`);
  const cachedData = readCompiled(cacheFile, stamp);
  const script = new Script(`(function (module, exports, require, __filename, __dirname, startWhole) {${source}\n})`, {
    filename,
    cachedData,
  });
  if (!cachedData || script.cachedDataRejected) {
    const save = (): void => saveCompiled(cacheFile, stamp, script);
    // A server is ended by a signal, and so never sees its own exit.
    if (SERVER.test(word)) setTimeout(save, 200).unref();
    else process.on('exit', (status) => status === 0 && save());
  }
  const module = { exports: {} };
  script.runInThisContext()(module, module.exports, requireLibrary, __filename, __dirname, () => load('whole'));
  return module.exports;
}

/** Those that the common commands need are worth a cache of their own. */
function requireLibrary(id: string): unknown {
  const name = /^\.\/lib\/(js-yaml|simple-git)\.js$/.exec(id)?.[1];
  return name ? load(name) : require(id);
}

load(QUICK.test(word) ? 'quick' : 'whole');
