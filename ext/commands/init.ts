import * as z from 'zod/mini';
import { SETTINGS_FILE } from '../model/settings';
import { newSettings } from '../model/settings-write';
import { defineCommand, optional } from './command';

const IGNORED = 'local/\n*.agent-board-tmp\n';

export const init = defineCommand({
  summary: 'Create a board. Files that are already there stay as they are',
  effect: 'write',
  input: { name: optional(z.string(), "The board's name (default: the project folder's)") },
  cli: { examples: ['init', 'init --name "Website relaunch"'] },
  async run({ name }, { store }) {
    const { changes } = await store.change(
      (transaction) => {
        const { settings, stages } = transaction.board;
        const text = newSettings(name ?? settings.name ?? store.location.defaultName, stages);
        if (!transaction.exists(SETTINGS_FILE)) transaction.write(SETTINGS_FILE, text);
        if (!transaction.exists('.gitignore')) transaction.write('.gitignore', IGNORED);
      },
      { creates: true },
    );
    return { folder: store.location.folder, created: changes.map((change) => change.path) };
  },
});
