import * as vscode from 'vscode';
import { shorten } from '../../model/plan/wording';
import type { Task } from '../../model/task';
import type { OpenBoard } from '../session/open-board';
import { currentTaskPath } from '../session/protocol';
import type { CurrentBoard } from './current-board';
import { plainText } from './plain-text';

/** The task whose branch is checked out. */
export async function currentTask({ git, store }: OpenBoard): Promise<Task | undefined> {
  const path = currentTaskPath(git.state);
  return path === undefined ? undefined : (await store.refresh([])).at(path);
}

export function showCurrentTask(current: CurrentBoard): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('agentBoard.currentTask', vscode.StatusBarAlignment.Left, 50);
  item.name = 'Agent Board task';
  item.command = 'agentBoard.showCurrent';

  const follow = (board: OpenBoard): void => {
    const update = async (): Promise<void> => {
      const task = await currentTask(board);
      if (!task) return item.hide();
      item.text = `$(tasklist) ${plainText(`${task.id} ${shorten(task.title, 32)}`)}`;
      item.tooltip = `${task.title} (${task.stage})`;
      item.show();
    };
    item.hide();
    board.git.onChange(update);
    board.store.onChange(update);
  };
  return vscode.Disposable.from(item, current.onOpen(follow));
}
