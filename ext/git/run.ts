import { dirname, resolve } from 'node:path';
import { simpleGit } from 'simple-git';
import { BoardError, messageOf } from '../model/errors';

export interface GitResult {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

export interface RunOptions {
  input?: string | Buffer;
  /** Variables for this run alone. */
  env?: Record<string, string>;
  withoutHooks?: boolean;
  /** For what nobody asked for. A partial clone would fetch what it lacks, one object at a time. */
  offline?: boolean;
}

/** Inside a hook or a merge driver, these point git at another repository or index, or change what a path matches. */
const OUTER_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|CONFIG_PARAMETERS|\w+_PATHSPECS)$/;

/** How a command starts. The first two undo settings that would change what we read; later options still win. */
const OPENINGS: Record<string, string[]> = {
  log: ['log', '--no-show-signature', '--no-follow', '--root', '--encoding=UTF-8'],
  diff: ['-c', 'diff.autoRefreshIndex=true', 'diff'],
  // A new worktree's files are written on all cores.
  worktree: ['-c', 'checkout.workers=0', 'worktree'],
};

let refusal: () => string | undefined = () => undefined;

/** Lets a host forbid models, commands and git, which runs programs that a repository's own configuration names. */
export function guardGit(reasonToRefuse: () => string | undefined): void {
  refusal = reasonToRefuse;
}

export function requireTrust(): void {
  const reason = refusal();
  if (reason) throw new BoardError('git', reason);
}

/** Runs git with no shell and never throws for its exit code. */
export async function tryGit(
  cwd: string,
  args: string[],
  { input, env, withoutHooks, offline }: RunOptions = {},
): Promise<GitResult> {
  requireTrust();
  // The user's own environment is theirs: identity, ssh and signing must work as in their terminal.
  const variables = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER_VARIABLES.test(name))),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: args[0] === 'push' && process.stdin.isTTY ? '1' : '0',
    LANGUAGE: 'en',
    // Git has had the first since 2.45. The second allows no transport in any version.
    ...(offline && { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' }),
    ...env,
  };
  const command = [...(OPENINGS[args[0] as string] ?? args.slice(0, 1)), ...args.slice(1)];
  let result: GitResult | undefined;
  try {
    await simpleGit({
      // Windows looks for a program in the working folder first, where a clone could have a git.exe.
      baseDir: dirname(process.execPath),
      // Its ban on abbreviated options is a variable, which the user's hooks would inherit.
      unsafe: { allowUnsafeConfigPaths: true, allowAbbreviatedOptions: true },
      allowEnvironment: Object.keys(variables),
      allowConfig: [
        'merge.agent-board.*',
        'checkout.workers',
        'core.hooksPath',
        'diff.autoRefreshIndex',
        ...Object.entries(variables).flatMap(([name, key]) => (name.startsWith('GIT_CONFIG_KEY_') && key) || []),
      ],
      completion: { onClose: true, onExit: false },
      // Given no text, simple-git leaves standard input open, and git waits for ever.
      input: () => input || Buffer.alloc(0),
      errors: (error, { exitCode, stdOut, stdErr }) => {
        if (exitCode < 0) return error;
        // A signal leaves no exit code.
        result = { exitCode: exitCode ?? 128, stdout: Buffer.concat(stdOut), stderr: Buffer.concat(stdErr).toString() };
        return undefined;
      },
    })
      .env(variables)
      .raw(['-C', resolve(cwd), ...(withoutHooks ? ['-c', 'core.hooksPath=/dev/null'] : []), ...command]);
  } catch (error) {
    const isMissing = messageOf(error).includes('ENOENT');
    throw new BoardError(
      'git',
      isMissing ? 'Git was not found. Install it and put it on your PATH.' : `Git could not run: ${messageOf(error)}`,
    );
  }
  return result as GitResult;
}
