import * as z from 'zod/mini';
import { literal } from '../git/raw';
import { readGitFile } from '../git/repository';
import { BoardError } from '../model/errors';
import { SETTINGS_FILE } from '../model/settings';
import { newSettings } from '../model/settings-write';
import type { MarkdownStateManager } from '../store/markdown-state-manager';
import { BoardRepository } from '../store/versions/board-repository';
import { defineCommand, optional } from './command';
import { addWorkflow } from './git/github-workflow';
import { installMergeDriver } from './git/merge-driver';

const IGNORED = 'local/\n*.agent-board-tmp\n';

/** A new board where a sparse checkout hides the team's would be committed over it. */
async function refuseIfLeftOut(store: MarkdownStateManager): Promise<void> {
  const { repository } = store.location;
  if (!repository || !readGitFile(repository.gitDir, 'info', 'sparse-checkout')) return;
  const { git, folder } = new BoardRepository(store);
  if (/^S /m.test((await git.ask('ls-files', '-t', '--', literal(folder))) ?? ''))
    throw new BoardError(
      'git',
      `The repository has a board, which your sparse checkout leaves out. Get it with "git sparse-checkout add ${folder}".`,
    );
}

export const init = defineCommand({
  summary: 'Create a board. Files that are already there stay as they are',
  effect: 'write',
  input: {
    name: optional(z.string(), "The board's name (default: the project folder's)"),
    github: optional(z.boolean(), 'Add a GitHub workflow that checks the board and comments on plan changes'),
    mergeDriver: optional(z.boolean(), "Make git merge this clone's tasks by field"),
    agents: optional(
      z.boolean(),
      'Add a section to AGENTS.md, and the MCP server to the configuration of outside agents',
    ),
  },
  cli: {
    examples: ['init', 'init --name "Website relaunch"', 'init --merge-driver', 'init --github', 'init --agents'],
  },
  async run({ name, github, mergeDriver, agents }, { store, programFolder }) {
    if (!store.exists) await refuseIfLeftOut(store);
    const repository = github || mergeDriver ? new BoardRepository(store) : undefined;
    const workflow = repository && github ? addWorkflow(repository, programFolder) : [];
    if (repository && mergeDriver) await installMergeDriver(repository, programFolder);
    const setup = agents ? (await import('./set-up-agents')).setUpAgents(store.location, programFolder) : undefined;
    const outcome = { folder: store.location.folder, workflow, mergeDriver: Boolean(mergeDriver), agents: setup };
    if ((repository || agents) && store.exists) return { ...outcome, created: [] };

    const { changes } = await store.change(
      (transaction) => {
        const { settings, stages } = transaction.board;
        const text = newSettings(name ?? settings.name ?? store.location.defaultName, stages);
        if (!transaction.exists(SETTINGS_FILE)) transaction.write(SETTINGS_FILE, text);
        if (!transaction.exists('.gitignore')) transaction.write('.gitignore', IGNORED);
      },
      { creates: true },
    );
    return { ...outcome, created: changes.map((change) => change.path) };
  },
});
