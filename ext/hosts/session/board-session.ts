import type { Context } from '../../commands/command';
import type { Board } from '../../model/board';
import { BoardError, messageOf } from '../../model/errors';
import type { Task } from '../../model/task';
import { UndoHistory } from '../../store/undo-history';
import { HOST_REQUESTS, type Host } from './host-requests';
import type { OpenBoard } from './open-board';
import type { BoardInfo, Failure, HostRequest, PageMessage } from './protocol';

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
  private followsGit = false;
  private readonly pending = new Map<number, AbortController>();
  private readonly subscriptions: (() => void)[];

  constructor(
    private readonly board: OpenBoard,
    private readonly host: Host,
  ) {
    this.subscriptions = [
      board.store.onChange((changed) => this.sendChanges(changed)),
      board.store.onRecordsChange(() => this.isListening && host.send({ kind: 'records' })),
    ];
  }

  close(): void {
    this.isListening = false;
    for (const request of this.pending.values()) request.abort();
    for (const unsubscribe of this.subscriptions) unsubscribe();
  }

  async receive(message: PageMessage): Promise<void> {
    if (message.kind === 'painted') return this.followGit();
    if (message.kind === 'cancel') return this.pending.get(message.id)?.abort();
    if (message.kind === 'hello') {
      const board = await this.board.store.refresh([]);
      [this.sent, this.number, this.isListening] = [undefined, 0, true];
      this.sendChanges(board);
      return;
    }
    const warnings: string[] = [];
    const { id } = message;
    const request = new AbortController();
    this.pending.set(id, request);
    const outcome = await this.answer(message.message, {
      history: this.history,
      signal: request.signal,
      warn: (warning) => warnings.push(warning),
      emit: (event) => this.isListening && this.host.send({ kind: 'event', id, event }),
    }).then(
      (result) => ({ result }),
      (error: unknown) => ({ error: failureOf(error) }),
    );
    this.pending.delete(id);
    const { undo, redo } = this.history.steps;
    this.host.send({
      kind: 'reply',
      id,
      undo: undo.at(-1)?.label,
      redo: redo.at(-1)?.label,
      warnings,
      ...outcome,
    });
  }

  private followGit(): void {
    const { git, store, activity } = this.board;
    if (!this.isListening) return;
    if (!this.followsGit)
      this.subscriptions.push(
        git.onChange((state) => this.host.send({ kind: 'git', state })),
        activity.listen((message) => this.host.send(message)),
      );
    this.followsGit = true;
    if (git.state) this.host.send({ kind: 'git', state: git.state });
    this.host.send({ kind: 'activity', state: activity.state });
    void activity.check();
    void git.check().then(() => store.saveIndex());
  }

  private async answer(message: unknown, extra: Partial<Context>): Promise<unknown> {
    const request = message as HostRequest;
    if (!Object.hasOwn(HOST_REQUESTS, request?.type)) return this.board.run(message, extra);
    const handle = HOST_REQUESTS[request.type] as (request: unknown, board: OpenBoard, host: Host) => Promise<unknown>;
    return handle(request, this.board, this.host);
  }

  private infoOf(board: Board): BoardInfo {
    const { location, exists } = this.board.store;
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
