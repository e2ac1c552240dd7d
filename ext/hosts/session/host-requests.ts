import { type BranchWork, branchWork } from '../../commands/git/branches';
import { publish } from '../../commands/git/finish';
import { repos } from '../../commands/trust';
import { checkedRevision, GitService } from '../../git/git-service';
import { literal } from '../../git/raw';
import { BoardError } from '../../model/errors';
import { isRecordPath } from '../../model/layout';
import { LIMITS } from '../../model/limits';
import { SETTINGS_FILE } from '../../model/settings';
import { staysInProject } from '../../store/files';
import type { BoardLocation } from '../../store/location';
import { type Advice, adviceIn } from './advice';
import { CHAT_REQUESTS, type ChatHost } from './chat-requests';
import type { OpenBoard } from './open-board';
import type { HostMessage, HostRequest } from './protocol';

export interface Comparison {
  root: string;
  from: string;
  to: string;
  paths: string[];
  title: string;
}

/** What differs between VS Code and a browser. What a host lacks, the page shows itself. */
export interface Host extends ChatHost {
  send(message: HostMessage): void;
  openFile(file: string, line: number): Promise<void>;
  /** Shows the board of another repository. */
  switchTo(root: string): void;
  openDiff?(comparison: Comparison): Promise<void>;
  openUrl?(url: string): Promise<void>;
  openFolder?(folder: string): Promise<void>;
  /** Folders of the project that hold another tool's Markdown tasks. */
  existingTasks?(location: BoardLocation): Promise<string[]>;
  /** Opens one of those in place. With none, it imports. */
  useExistingTasks?(location: BoardLocation, folder?: string): Promise<void>;
  followAdvice?(advice: Advice): Promise<void>;
}

async function comparisonFor(
  work: BranchWork,
  boardFolder: string,
  { id, path, commit }: HostRequest & { type: 'openDiff' },
): Promise<Comparison> {
  const { root } = work;
  if (path !== undefined)
    return { root, from: work.fork, to: work.tip, paths: [String(path)], title: `${path} (${id})` };
  const isBoards = (file: string): number => Number(file.startsWith(`${boardFolder}/`));
  if (commit === undefined)
    return {
      root,
      from: work.fork,
      to: work.tip,
      paths: work.files.map((file) => file.path).sort((a, b) => isBoards(a) - isBoards(b)),
      title: `Changes for ${id}`,
    };
  const to = checkedRevision(String(commit));
  const paths = (await GitService.at(root).changes([`${to}^`, to])).map((change) => change.path);
  return { root, from: `${to}^`, to, paths, title: `${to.slice(0, 7)} (${id})` };
}

type Handlers = {
  [Type in HostRequest['type']]: (
    request: HostRequest & { type: Type },
    board: OpenBoard,
    host: Host,
  ) => Promise<unknown>;
};

/** A page names tasks and files of the board, never a path or an address of its own. */
export const HOST_REQUESTS: Handlers = {
  ...CHAT_REQUESTS,

  async openFile({ path, line }, { store }, host) {
    const file = store.location.absolute(String(path));
    const isRecord = isRecordPath(String(path)) && /^(\w+\/)?[^\\/]+\.(md|json)$/i.test(path);
    const isKnown = path === SETTINGS_FILE || isRecord || (await store.read()).at(path);
    if (!isKnown || !staysInProject(store.location, file))
      throw new BoardError('not-found', `${path} is not a file of this board.`);
    return host.openFile(file, Number(line) || 1);
  },

  answer: async ({ key, answer }, { activity }) => activity.answer(key, answer),

  findPaths: async ({ text }, { store }) => [...(await store.search(String(text))).keys()],

  async openDiff(request, { context }, host) {
    const comparison = await comparisonFor(
      await branchWork.run({ id: String(request.id) }, context),
      context.store.location.pathInRepository,
      request,
    );
    if (host.openDiff) return host.openDiff(comparison);
    const { root, from, to, paths } = comparison;
    const patch = await GitService.at(root).run([
      'diff',
      '--no-color',
      '--no-ext-diff',
      '--no-textconv',
      from,
      to,
      '--',
      ...(paths.length === 1 ? paths.map(literal) : []),
    ]);
    return patch.slice(0, LIMITS.renderedCharacters);
  },

  async openPullRequest({ id }, { context }, host) {
    const { url } = await publish.run({ id: String(id) }, context);
    if (url) await host.openUrl?.(url);
    return url;
  },

  async openPlanPullRequest(_, board, host) {
    const { url } = (await board.run({ type: 'publishPlan' })) as { url: string | null };
    if (url) await host.openUrl?.(url);
    return url;
  },

  async openWorktree({ id }, { context }, host) {
    const { worktree } = await branchWork.run({ id: String(id) }, context);
    if (worktree) await host.openFolder?.(worktree);
  },

  existingTasks: async (_, { store }, host) => host.existingTasks?.(store.location) ?? [],

  useExistingTasks: async ({ folder }, { store }, host) => host.useExistingTasks?.(store.location, folder),

  async followAdvice({ message, step }, _, host) {
    const advice = adviceIn(String(message))[Number(step)];
    if (advice) await host.followAdvice?.(advice);
  },

  async switchBoard({ root }, { context }, host) {
    const { repositories } = await repos.run({}, context);
    if (!repositories.some((repository) => repository.root === root))
      throw new BoardError('not-found', `${root} is not a known repository.`);
    host.switchTo(root);
  },
};
