import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { checkedBranch, type FileStatus, type GitService } from '../../git/git-service';
import type { RunState } from '../../model/agents/run';
import { addSessionLink } from '../../model/agents/session-log';
import { Board } from '../../model/board';
import { branchNameFor } from '../../model/branch-name';
import { today } from '../../model/dates';
import { BoardError } from '../../model/errors';
import { withoutControls } from '../../model/plan/wording';
import type { Stage } from '../../model/stages';
import type { Task } from '../../model/task';
import { plural } from '../../model/words';
import { BOARD_FOLDER } from '../../store/location';
import type { MarkdownStateManager } from '../../store/markdown-state-manager';
import { taskFromFile } from '../../store/task-index';
import type { Transaction } from '../../store/transaction';
import type { Context } from '../command';
import { markStarted, openBranch, requireStartable } from '../git/start';
import type { TaskInGit } from '../git/task-branch';
import { placeTasks } from '../placement';
import { isKeptOutOfGit, RunChanges } from './run-changes';

/** The task's branch, open in a folder. Git runs no hooks here, since the agent may have written them. */
export class RunCheckout {
  readonly git: GitService;
  /** The board that gets the log: the branch's own, unless the code is in another repository or git ignores the board. */
  readonly store: MarkdownStateManager;
  readonly changes: RunChanges;

  constructor(
    private readonly context: Context,
    readonly found: TaskInGit,
    readonly branch: string,
    checkout: GitService,
  ) {
    this.git = checkout.withoutHooks();
    this.store = found.boardRepository?.in(checkout).store ?? context.store;
    const { gitDir, commonDir } = checkout.repository;
    this.changes = new RunChanges(this.git, checkout.root !== found.git.root && gitDir !== commonDir);
  }

  /** Where the branch is open already, if it is. */
  static async existing(context: Context, found: TaskInGit): Promise<RunCheckout | undefined> {
    const open = found.branch && !found.branch.remote ? await found.git.checkoutOf(found.branch.name) : undefined;
    return open && new RunCheckout(context, found, found.branch?.name as string, open);
  }

  /** Opens the branch with the task's current text on it: where it is open already, or else in a new worktree. */
  static async open(context: Context, found: TaskInGit): Promise<RunCheckout> {
    requireStartable(found);
    const { task, board, branch } = found;
    const name = checkedBranch(branch?.name ?? branchNameFor(board.settings.git.branch, task));
    const existing = await RunCheckout.existing(context, found);
    existing?.git.requireNoOperation();
    const dirty =
      (await existing?.changes.all())?.filter((file) => !existing?.isBoardPath(file.path) && !isKeptOutOfGit(file)) ??
      [];
    if (dirty.length > 0)
      throw new BoardError(
        'git',
        `${name} is open in ${existing?.git.root} with ${plural(dirty.length, 'uncommitted file')}, such as ${dirty[0]?.path}. Commit or stash them, then run it again.`,
      );
    const checkout = await openBranch({ ...found, git: found.git.withoutHooks() }, name, !existing);
    return existing ?? new RunCheckout(context, found, name, checkout);
  }

  readonly isBoardPath = (gitPath: string): boolean => {
    const board = this.found.boardRepository;
    return (
      board !== undefined &&
      (board.folder
        ? gitPath.startsWith(`${board.folder}/`)
        : gitPath.startsWith('sessions/') || this.found.board.at(gitPath) !== undefined)
    );
  };

  /** The folder that holds the board, such as `app/` in a large repository. It is empty for the root. */
  get projectFolder(): string {
    const { location } = this.context.store;
    const isBelow = basename(location.folder) === BOARD_FOLDER && location.repository?.root === this.found.git.root;
    const folder = isBelow ? location.pathInRepository.slice(0, -BOARD_FOLDER.length) : '';
    return existsSync(join(this.git.root, folder)) ? folder : '';
  }

  private async commit(subject: string, boardPaths: string[], known?: FileStatus[]): Promise<void> {
    const { git, branch, found } = this;
    if ((await git.currentBranch()) !== branch)
      throw new BoardError('git', `${git.root} has left ${branch}, so the work there was not committed.`);
    const paths = boardPaths.flatMap(
      (path) => (existsSync(this.store.location.absolute(path)) && found.boardRepository?.gitPath(path)) || [],
    );
    await this.changes.commit(withoutControls(`${found.task.id}: ${subject}`), paths, known);
  }

  /** The user's board with the task as the branch has it, which spares reading the branch's every task. */
  private board(): Board {
    const { board, task } = this.found;
    const text = this.store.readFile(task.path);
    const file = text && taskFromFile(task.path, text);
    if (!file) throw new BoardError('not-found', `${task.path} is gone from the branch.`);
    return new Board(board.settings, [...board.files.filter(({ path }) => path !== task.path), file]);
  }

  changeTask(work: (transaction: Transaction, task: Task) => void): Promise<unknown> {
    const known = this.board();
    return this.store.change((transaction) => work(transaction, known.at(this.found.task.path) as Task), { known });
  }

  /** Moves the task to the stage that `choose` gives for its present one, and commits that. */
  async start(agent: string, choose: (current: Stage) => Stage): Promise<Stage> {
    const user = await this.git.ask('config', 'user.name');
    let stage: Stage | undefined;
    await this.changeTask((transaction, task) => {
      stage = choose(transaction.board.stageOf(task));
      markStarted(transaction, task.path, user, stage);
    });
    await this.commit(`start ${agent}`, [this.found.task.path]);
    return stage as Stage;
  }

  /** Links the log, moves the task, and commits those with the work. */
  async save(
    { agent, log }: Pick<RunState, 'agent' | 'log'>,
    summary: string,
    stage?: Stage,
    known?: FileStatus[],
  ): Promise<void> {
    const { path } = this.found.task;
    try {
      await this.changeTask((transaction, task) => {
        if (log)
          transaction.rewrite(path, (text) => addSessionLink(text, path, `${today()} ${agent}: ${summary}`, log));
        if (stage) placeTasks(transaction, [task], stage);
      });
    } finally {
      await this.context.store.inGitTurn(() => this.commit(summary, [path, ...(log ? [log] : [])], known));
    }
  }
}
