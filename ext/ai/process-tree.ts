import { type ChildProcessWithoutNullStreams, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { spawn } from 'cross-spawn';
import { requireTrust } from '../git/run';

const isWindows = process.platform === 'win32';

/** Keys of model providers, and what would point git or Node elsewhere. */
const WITHHELD =
  /API_?KEY$|^(ANTHROPIC_AUTH_TOKEN|CLAUDE_CODE_OAUTH_TOKEN|AWS_BEARER_TOKEN_BEDROCK|OPENAI_ADMIN_KEY|ELECTRON_RUN_AS_NODE|GIT_(DIR|WORK_TREE|INDEX_FILE))$/i;

export const environmentWithoutKeys = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !WITHHELD.test(name)));

/** A full path, or a name on the PATH. The current folder never counts, since a clone could put a program there. */
export function findProgram(name: string, path = process.env.PATH ?? ''): string | undefined {
  const endings = isWindows && !/\.\w{3}$/.test(name) ? (process.env.PATHEXT ?? '.EXE;.CMD').split(';') : [''];
  const places = isAbsolute(name)
    ? [name]
    : path
        .split(delimiter)
        .filter(isAbsolute)
        .map((folder) => join(folder, name));
  return places
    .flatMap((place) => endings.map((ending) => place + ending))
    .find((file) => existsSync(file) && statSync(file).isFile());
}

/** Descriptor 3 closes when we die, however we die, and the group then ends itself. */
const WATCHDOG = '(read _ <&3; kill -9 0) >/dev/null 2>&1 & exec "$@" 3<&-';

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** The processes that have this text in their environment. Without /proc, as on macOS, `ps` shows it. */
function processesWith(mark: string): number[] {
  if (process.platform !== 'linux') {
    const { stdout } = spawnSync('/bin/ps', ['axeww', '-o', 'pid=', '-o', 'command='], {
      encoding: 'latin1',
      maxBuffer: 2 ** 28,
    });
    return (stdout ?? '').split('\n').flatMap((line) => (line.includes(mark) && Number(/^ *\d+ /.exec(line))) || []);
  }
  const hasMark = (name: string): boolean => {
    try {
      return /^\d+$/.test(name) && readFileSync(`/proc/${name}/environ`).includes(mark);
    } catch {
      return false;
    }
  };
  return readdirSync('/proc').filter(hasMark).map(Number);
}

export interface ProcessTree {
  child: ChildProcessWithoutNullStreams;
  /** Ends the process and all that it started. */
  stop(): void;
}

/** Starts a program, or with no `args` a line for the shell. When it ends, so does all that it started. */
export function startProcess(
  command: string,
  args: string[] | undefined,
  { cwd, env }: { cwd: string; env: NodeJS.ProcessEnv },
): ProcessTree {
  requireTrust();
  // Its descendants inherit this, even one that leaves the group as daemons do.
  const mark = randomUUID();
  const options = { cwd, env: { ...env, AGENT_BOARD_PROCESS: mark }, windowsHide: true };
  const child = (
    isWindows
      ? spawn(command, args ?? [], { ...options, shell: !args })
      : spawn('/bin/sh', ['-c', WATCHDOG, 'sh', ...(args ? [command, ...args] : ['/bin/sh', '-c', command])], {
          ...options,
          detached: true,
          stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
        })
  ) as ChildProcessWithoutNullStreams;
  let isStopped = false;
  const stop = (): void => {
    if (isStopped || child.pid === undefined) return;
    isStopped = true;
    process.off('exit', stop);
    if (!isWindows) {
      kill(-child.pid);
      processesWith(mark).forEach(kill);
    } else if (child.exitCode === null)
      spawnSync(
        join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe'),
        ['/pid', String(child.pid), '/t', '/f'],
        { windowsHide: true },
      );
    // Whatever escaped must not keep us waiting for the end of its output.
    setTimeout(() => child.stdio.map((stream) => stream?.destroy()), 1000).unref();
  };
  process.setMaxListeners(0).once('exit', stop);
  child.once('exit', stop).stdin.on('error', () => {});
  return { child, stop };
}
