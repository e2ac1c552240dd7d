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
}

/** These point git at another repository or index when we run inside a hook or a merge driver. */
const LOCATION_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|CONFIG_PARAMETERS)$/;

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
  { input, env, withoutHooks }: RunOptions = {},
): Promise<GitResult> {
  requireTrust();
  // The user's own environment is theirs: identity, ssh and signing must work as in their terminal.
  const variables = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !LOCATION_VARIABLES.test(name))),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: args[0] === 'push' && process.stdin.isTTY ? '1' : '0',
    LANGUAGE: 'en',
    ...env,
  };
  let result: GitResult | undefined;
  try {
    await simpleGit({
      // Windows looks for a program in the working folder first, where a clone could have a git.exe.
      baseDir: dirname(process.execPath),
      unsafe: { allowUnsafeConfigPaths: true },
      allowEnvironment: Object.keys(variables),
      allowConfig: [
        'merge.agent-board.*',
        'core.hooksPath',
        ...Object.entries(variables).flatMap(([name, key]) => (name.startsWith('GIT_CONFIG_KEY_') && key) || []),
      ],
      completion: { onClose: true, onExit: false },
      input: () => input,
      errors: (error, { exitCode, stdOut, stdErr }) => {
        if (exitCode < 0) return error;
        result = { exitCode, stdout: Buffer.concat(stdOut), stderr: Buffer.concat(stdErr).toString() };
        return undefined;
      },
    })
      .env(variables)
      .raw(['-C', resolve(cwd), ...(withoutHooks ? ['-c', 'core.hooksPath=/dev/null'] : []), ...args]);
  } catch (error) {
    const isMissing = messageOf(error).includes('ENOENT');
    throw new BoardError(
      'git',
      isMissing ? 'Git was not found. Install it and put it on your PATH.' : `Git could not run: ${messageOf(error)}`,
    );
  }
  return result as GitResult;
}
