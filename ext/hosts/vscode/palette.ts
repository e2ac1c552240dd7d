import * as vscode from 'vscode';
import type { LiveEvent } from '../../commands/events';
import type { CommandName, InputOf, ResultOf } from '../../commands/table';
import { BoardError, messageOf } from '../../model/errors';
import type { Task } from '../../model/task';
import { plural } from '../../model/words';
import type { BoardViews } from './board-views';
import type { CurrentBoard } from './current-board';
import { plainText } from './plain-text';
import { tellProblem } from './tell';

/** What the palette's commands share. */
export class Palette {
  constructor(
    readonly context: vscode.ExtensionContext,
    readonly current: CurrentBoard,
    readonly views: BoardViews,
  ) {}

  call<Name extends CommandName>(type: Name, input: InputOf<Name>): Promise<ResultOf<Name>> {
    const run = (): Promise<unknown> => this.current.board.run({ ...input, type });
    return Promise.resolve(
      vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: 'Agent Board' }, run),
    ) as Promise<ResultOf<Name>>;
  }

  /** For long work: a notification shows its progress and can cancel it. */
  callWithProgress<Name extends CommandName>(title: string, type: Name, input: InputOf<Name>): Promise<ResultOf<Name>> {
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    const result = vscode.window.withProgress(options, (progress, token) => {
      const stop = new AbortController();
      token.onCancellationRequested(() => stop.abort());
      const emit = (event: LiveEvent): void => {
        if (event.type === 'progress')
          progress.report({
            message: plainText(event.text + (event.total ? ` ${event.done ?? 0}/${event.total}` : '')),
          });
      };
      return this.current.board.run({ ...input, type }, { signal: stop.signal, emit });
    });
    return Promise.resolve(result) as Promise<ResultOf<Name>>;
  }

  private async showFailure(error: unknown): Promise<void> {
    // The sidebar says why there is no board, and offers to create one.
    if (error instanceof BoardError && error.code === 'no-board') {
      void vscode.window.showInformationMessage('There is no board here yet.');
      await this.views.follow({ kind: 'intent', action: 'reveal' });
    } else await tellProblem('Error', messageOf(error));
  }

  register<Arguments extends unknown[]>(name: string, run: (...args: Arguments) => unknown): void {
    const command = async (...args: Arguments): Promise<void> => {
      try {
        await run(...args);
      } catch (error) {
        void this.showFailure(error);
      }
    };
    this.context.subscriptions.push(vscode.commands.registerCommand(`agentBoard.${name}`, command));
  }

  async pickTask(placeHolder: string, tasks: Task[]): Promise<Task | undefined> {
    const items = tasks.map((task) => ({
      task,
      label: plainText(task.title),
      description: plainText(`${task.id} · ${task.stage}`),
    }));
    return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.task;
  }
}

export function registerBoardCommands(palette: Palette): void {
  const { views } = palette;
  palette.register('open', () => views.openTab());
  palette.register('add', () => views.follow({ kind: 'intent', action: 'add' }));
  palette.register('init', async () => {
    await palette.call('init', {});
    await views.follow({ kind: 'intent', action: 'add' });
  });
  palette.register('fixQuotes', async () => {
    const { fixed = [] } = await palette.call('check', { fix: true });
    void vscode.window.showInformationMessage(`Added quotes in ${plural(fixed.length, 'file')}.`);
  });
  palette.register('goTo', async () => {
    const task = await palette.pickTask('Go to a task', await palette.call('list', {}));
    if (task) await views.follow({ kind: 'intent', action: 'show', path: task.path });
  });
}
