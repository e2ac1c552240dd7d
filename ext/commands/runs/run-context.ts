import { fileTree, keyFiles } from '../../ai/project-overview';
import type { Workspace } from '../../ai/workspace';
import { literal } from '../../git/raw';
import { cutMiddle, estimateTokens, fenced } from '../../model/agents/conversation';
import type { ContextPiece } from '../../model/agents/run';
import { isSecretPath } from '../../model/agents/secrets';
import { resultInLog } from '../../model/agents/session-log';
import { LIMITS } from '../../model/limits';
import { describeMemory } from '../../model/memory';
import { relevantMemories } from '../../store/memories';
import { describeTask, planningContext } from '../../store/planning-context';
import { sessionLogs } from '../../store/session-files';
import type { Context } from '../command';
import type { RunCheckout } from './run-checkout';

/** The rest of the window is for the tools and the work. */
const WINDOW_SHARE = 0.35;
const MOST_TOKENS = 24_000;
const LEAST_TOKENS = 80;
const MOST_LOGS = 3;
const MOST_CHANGED_FILES = 100;

/** A piece, its heading, and the most of the budget that it may take. */
type Offer = [piece: ContextPiece, heading: string, share: number];

/** What earlier runs and people have done on the branch, outside the board. */
async function changesSoFar({ git, found, isBoardPath }: RunCheckout, workspace: Workspace): Promise<string> {
  if (!found.branch) return '';
  const range = `${found.base.commit}...HEAD`;
  const paths = (await git.changes([range]))
    .map(({ path }) => path)
    .filter((path) => !isBoardPath(path) && !isSecretPath(path));
  const readable = paths.filter((path) => workspace.sizeOf(path) <= LIMITS.fileBytes).slice(0, MOST_CHANGED_FILES);
  const shown = workspace.firstWithin(readable, 5 * LIMITS.fileBytes);
  const others = paths.filter((path) => !shown.includes(path));
  const flags = ['--no-color', '--no-ext-diff', '--no-textconv', '--no-renames', '--irreversible-delete'];
  const diff = shown.length > 0 ? await git.run(['diff', ...flags, range, '--', ...shown.map(literal)]) : '';
  return others.length > 0 ? `${diff}\nAlso changed, and not shown: ${others.join(', ')}` : diff;
}

async function offers(
  { store }: Context,
  checkout: RunCheckout,
  workspace: Workspace,
  taskText: string,
  budget: number,
): Promise<Offer[]> {
  const { board, task } = checkout.found;
  const [all, changes, planning] = await Promise.all([
    workspace.files(checkout.found.boardRepository?.folder),
    changesSoFar(checkout, workspace),
    planningContext(store),
  ]);
  const { projectFolder } = checkout;
  const instructions = await Promise.all(
    all
      .filter((path) => path === 'AGENTS.md' || path === `${projectFolder}AGENTS.md`)
      .map(
        async (path): Promise<Offer> => [
          { kind: 'instructions', path, text: await workspace.read(path).catch(() => '') },
          "The project's instructions",
          0.3,
        ],
      ),
  );
  const files = all.filter((path) => !checkout.isBoardPath(path));
  const lastResult = (id: string): string => {
    const log = sessionLogs(store.location, id).at(-1);
    return log ? `\n${cutMiddle(resultInLog(store.readFile(log)?.text ?? ''), 600)}` : '';
  };
  const dependencies = board.dependenciesOf(task).map((other) => describeTask(other) + lastResult(other.id));
  const logs = sessionLogs(checkout.store.location, task.id).slice(-MOST_LOGS);
  return [
    ...instructions,
    [{ kind: 'dependencies', text: dependencies.join('\n') }, 'Tasks that this one depends on', 0.1],
    ...logs.map(
      (path): Offer => [
        { kind: 'log', path, text: resultInLog(checkout.store.readFile(path)?.text ?? '') },
        'An earlier run',
        0.08,
      ],
    ),
    ...relevantMemories(store.location, taskText).map(
      (memory): Offer => [
        { kind: 'memory', path: memory.path, text: describeMemory(memory) },
        'From the team’s memory',
        0.03,
      ],
    ),
    [{ kind: 'changes', text: changes }, 'Changes on this branch so far', 0.45],
    ...planning
      .filter(({ kind }) => kind === 'sprint')
      .map(({ kind, path, text }): Offer => [{ kind, path, text }, 'The sprint', 0.05]),
    [{ kind: 'tree', text: fileTree(files, budget * 0.6, projectFolder) }, 'Files', 0.2],
    ...(await keyFiles(workspace, files, taskText, projectFolder)).map((piece): Offer => [piece, 'File', 0.12]),
  ];
}

/** All that the agent is told, in order. The task and the feedback are whole. The rest is cut, visibly, to a budget. */
export async function runContext(
  context: Context,
  checkout: RunCheckout,
  workspace: Workspace,
  { window, feedback, extra }: { window: number; feedback: string | undefined; extra: readonly ContextPiece[] },
): Promise<ContextPiece[]> {
  const { id, path } = checkout.found.task;
  const taskText = checkout.store.readFile(path)?.text ?? '';
  const lead = `Do your part of ${id} with the tools. You are on its branch, and your changes are committed for you, so make no commits and switch no branches. When you have finished, answer with your report and no tool call.`;
  const where =
    checkout.projectFolder &&
    ` The task belongs to the folder ${checkout.projectFolder}, but your paths and commands start at the repository's root.`;
  const task = {
    kind: 'task',
    path,
    text: `${lead}${where}\n\n# The task (${path})\n\n${fenced(taskText, 'markdown')}`,
  };
  const last = feedback ? [{ kind: 'feedback', text: `# Feedback to act on now\n\n${feedback}` }] : [];

  const budget = Math.min(MOST_TOKENS, window * WINDOW_SHARE);
  let left = budget - [task, ...last].reduce((sum, { text }) => sum + estimateTokens(text), 0);
  const fitted = (piece: ContextPiece, most: number, frame: (text: string) => string): ContextPiece[] => {
    const room = Math.min(left, Math.max(most, LEAST_TOKENS));
    if (!piece.text.trim() || room < LEAST_TOKENS) return [];
    const text = frame(cutMiddle(piece.text, Math.floor((piece.text.length * room) / estimateTokens(piece.text))));
    left -= estimateTokens(text);
    return [{ ...piece, text }];
  };
  const pieces = (await offers(context, checkout, workspace, taskText, budget)).flatMap(([piece, heading, share]) =>
    fitted(piece, budget * share, (text) => `# ${heading}${piece.path ? ` (${piece.path})` : ''}\n\n${fenced(text)}`),
  );
  return [task, ...pieces, ...extra.flatMap((piece) => fitted(piece, budget, (text) => text)), ...last];
}
