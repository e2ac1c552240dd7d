import type { Context } from '../../commands/command';
import { dispatch } from '../../commands/dispatch';
import { type CommandName, isCommandName, loadCommand } from '../../commands/table';
import type { MarkdownStateManager } from '../../store/markdown-state-manager';
import { Watcher } from '../../store/watcher';
import { Activity } from './activity';
import { GitWatcher } from './git-watcher';

/** A board that is kept up to date, for however many pages show it. */
export class OpenBoard {
  readonly store: MarkdownStateManager;
  readonly git: GitWatcher;
  readonly activity: Activity;
  readonly context: Context;
  private readonly watcher: Watcher;

  /** Given an `activity`, it takes over the runs that went on while the board was closed. */
  constructor(context: Context, onError: (error: unknown) => void, activity = new Activity(context.store)) {
    this.store = context.store;
    activity.store = this.store;
    this.activity = activity;
    this.context = Object.assign(context, {
      ask: activity.ask.bind(activity),
      background: { signal: activity.signal, emit: activity.emit.bind(activity) },
    });
    this.watcher = new Watcher(this.store, onError);
    this.git = new GitWatcher(context);
  }

  /** Runs a message. When one that changes git has been answered, the pages have the new state too. */
  async run(message: unknown, extra: Partial<Context> = {}): Promise<unknown> {
    try {
      return await dispatch(message, { ...this.context, ...extra });
    } finally {
      const type = (message as { type?: CommandName } | undefined)?.type;
      const effect = isCommandName(type) ? (await loadCommand(type)).effect : 'read';
      if (effect !== 'read') await this.activity.check();
      if (effect === 'execute' || effect === 'approve' || type === 'init') await this.git.check({ always: true });
    }
  }

  /** Runs go on until `activity` is closed too. */
  close(): void {
    this.watcher.close();
    this.git.close();
    this.store.saveIndex();
  }
}
