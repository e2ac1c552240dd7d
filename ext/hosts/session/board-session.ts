import { dispatch } from '../../commands/dispatch';
import type { Board } from '../../model/board';
import { BoardError, messageOf } from '../../model/errors';
import { SETTINGS_FILE } from '../../model/settings';
import type { Task } from '../../model/task';
import { staysInProject } from '../../store/files';
import type { MarkdownStateManager } from '../../store/markdown-state-manager';
import { UndoHistory } from '../../store/undo-history';
import type { BoardInfo, Failure, HostMessage, HostRequest, PageMessage } from './protocol';

/** What differs between VS Code and a browser. */
export interface Host {
  send(message: HostMessage): void;
  openFile(file: string, line: number): Promise<void>;
}

const isSameValue = (a: unknown, b: unknown): boolean =>
  a === b || (typeof a === 'object' && JSON.stringify(a) === JSON.stringify(b));
const isSameList = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index]);

/** With the file unchanged, only what follows from the other tasks and the settings can differ. */
function looksSame(before: Board, after: Board, task: Task): boolean {
  const old = before.at(task.path);
  return (
    old !== undefined &&
    before.fileOf(old) === after.fileOf(task) &&
    old.stage === task.stage &&
    old.ready === task.ready &&
    old.parent === task.parent &&
    isSameList(old.dependsOn, task.dependsOn) &&
    isSameList(old.blockedBy, task.blockedBy) &&
    isSameValue(old.problems, task.problems) &&
    isSameValue(old.subtaskProgress, task.subtaskProgress)
  );
}

const failureOf = (error: unknown): Failure => ({
  code: error instanceof BoardError ? error.code : 'internal',
  message: messageOf(error),
});

/** One open page: answers its requests, and sends it what changes. */
export class BoardSession {
  private readonly history = new UndoHistory();
  private sent: Board | undefined;
  private number = 0;
  private isListening = false;
  readonly close: () => void;

  constructor(
    private readonly store: MarkdownStateManager,
    private readonly host: Host,
  ) {
    this.close = store.onChange((board) => this.sendChanges(board));
  }

  async receive(message: PageMessage): Promise<void> {
    if (message.kind === 'hello') {
      const board = await this.store.refresh([]);
      [this.sent, this.number, this.isListening] = [undefined, 0, true];
      this.sendChanges(board);
      setTimeout(() => this.store.saveIndex(), 1000).unref();
      return;
    }
    const outcome = await this.answer(message.message).then(
      (result) => ({ result }),
      (error: unknown) => ({ error: failureOf(error) }),
    );
    const { undo, redo } = this.history.steps;
    this.host.send({ kind: 'reply', id: message.id, undo: undo.at(-1)?.label, redo: redo.at(-1)?.label, ...outcome });
  }

  private async answer(message: unknown): Promise<unknown> {
    const { store, history } = this;
    const request = message as HostRequest | undefined;
    switch (request?.type) {
      case 'openFile': {
        const file = store.location.absolute(String(request.path));
        const isKnown = request.path === SETTINGS_FILE || this.sent?.at(request.path);
        if (!isKnown || !staysInProject(store.location, file))
          throw new BoardError('not-found', `${request.path} is not a file of this board.`);
        return this.host.openFile(file, Number(request.line) || 1);
      }
      case 'findPaths':
        return [...(await store.search(String(request.text))).keys()];
      default:
        return dispatch(message, { store, history });
    }
  }

  private infoOf(board: Board): BoardInfo {
    const { location, exists } = this.store;
    const { name, maxTasksPerStage } = board.settings;
    const { stages, numericRanks, boardProblems: problems } = board;
    return {
      exists,
      name: name ?? location.defaultName,
      folder: location.folder,
      stages,
      maxTasksPerStage,
      numericRanks,
      problems,
    };
  }

  private sendChanges(board: Board): void {
    if (!this.isListening) return;
    const { sent } = this;
    this.sent = board;
    this.host.send({
      kind: 'changes',
      number: ++this.number,
      info: this.infoOf(board),
      changed: sent ? board.tasks.filter((task) => !looksSame(sent, board, task)) : board.tasks,
      removed: sent?.tasks.filter((task) => !board.at(task.path)).map((task) => task.path) ?? [],
    });
  }
}
