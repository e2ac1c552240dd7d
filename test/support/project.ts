import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Context } from '../../ext/commands/command';
import { dispatch } from '../../ext/commands/dispatch';
import { MarkdownStateManager } from '../../ext/store/markdown-state-manager';
import { UndoHistory } from '../../ext/store/undo-history';
import { root } from '../../scripts/tools.mjs';
import { cleanEnv, scratchFolder, writeFiles } from './scratch';

export const CLI = join(root, 'dist', 'cli.js');

/** A task file with these frontmatter lines. */
export const taskText = (frontmatter: string, body = '') => `---\n${frontmatter}\n---\n${body}`;

/** A scratch folder with a board, driven in this process (`call`) or through the built CLI (`cli`). */
export class Project {
  readonly folder: string;
  readonly warnings: string[] = [];
  readonly history = new UndoHistory();

  constructor(
    files?: Record<string, string | Buffer>,
    readonly root = scratchFolder(),
  ) {
    this.folder = join(root, '.tasks');
    if (files) this.write(Object.keys(files).length > 0 ? files : { 'board.yaml': '' });
  }

  write(files: Record<string, string | Buffer>) {
    writeFiles(this.folder, files);
  }

  read(path: string) {
    return readFileSync(join(this.folder, path), 'utf8');
  }

  has(path: string) {
    return existsSync(join(this.folder, path));
  }

  replace(path: string, from: string | RegExp, to: string) {
    this.write({ [path]: this.read(path).replace(from, to) });
  }

  // biome-ignore lint/suspicious/noExplicitAny: results are checked by the assertions
  call(type: string, fields: object = {}, context: Partial<Context> = {}): Promise<any> {
    return dispatch(
      { type, ...fields },
      {
        store: new MarkdownStateManager(this.folder),
        history: this.history,
        programFolder: dirname(CLI),
        warn: (message) => this.warnings.push(message),
        isCommandLine: true,
        ...context,
      },
    );
  }

  async ids(fields: object = {}) {
    return (await this.call('list', fields)).map((task) => task.id);
  }

  cli(args: string[], { env = {}, cwd = this.root, input = '' } = {}) {
    return spawnSync(process.execPath, [CLI, ...args], {
      cwd,
      input,
      env: { ...cleanEnv, ...env },
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
  }

  json(...args: string[]) {
    const { status, stdout, stderr } = this.cli([...args, '--json']);
    if (status !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  spawn(args: string[], env = {}) {
    return spawn(process.execPath, [CLI, ...args], { cwd: this.root, env: { ...cleanEnv, ...env } });
  }

  /** Like `cli`, but a scripted model in this process can answer meanwhile. */
  async cliAsync(args: string[], env = {}) {
    const child = this.spawn(args, env);
    child.stdin.end();
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { status, stdout, stderr };
  }

  git(...args: string[]) {
    return execFileSync('git', args, { cwd: this.root, env: cleanEnv, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  }

  commitAll(message = 'Work') {
    if (!existsSync(join(this.root, '.git'))) this.git('init');
    this.git('add', '-A');
    this.git('commit', '-m', message);
    return this;
  }
}
