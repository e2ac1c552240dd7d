import { join } from 'node:path';
import { findTool } from '../../scripts/tools.mjs';
import type { ScriptedModel } from './model';
import { Project } from './project';
import { cleanEnv, scratchFolder, writeFiles } from './scratch';

/** A committed project with some code, a secret, and one task. Its worktrees go beside it, in the same scratch folder. */
export async function codeProject(settings = '', files: Record<string, string> = {}, name = 'shop') {
  const project = new Project(undefined, join(scratchFolder(), name));
  writeFiles(project.root, {
    '.tasks/board.yaml': settings,
    '.gitignore': '.env\ndist/\n',
    '.env': 'DATABASE_PASSWORD=correct-horse-battery\n',
    'README.md': '# Shop\n',
    'src/cart.js': 'export const total = (items) => 0;\n',
    ...files,
  });
  await project.call('add', {
    title: 'Add up the cart',
    description: 'Fix src/cart.js.',
    criterion: ['Sums the prices'],
  });
  return project.commitAll();
}

export const BRANCH = 'task/TASK-1-add-up-the-cart';

/** What aims the project's own copy of each program at the scripted model. */
export function backendEnv(backend: string, model: ScriptedModel): Record<string, string> {
  if (backend === 'claude-cli')
    return {
      AGENT_BOARD_CLAUDE_COMMAND: findTool('claude'),
      ANTHROPIC_BASE_URL: model.origin,
      ANTHROPIC_API_KEY: 'made-up-key',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    };
  if (backend !== 'cline') return model.env;
  const settings = { provider: 'openai-compatible', baseUrl: `${model.origin}/v1`, model: 'scripted' };
  const providers = { 'openai-compatible': { settings, updatedAt: '2027-01-01T00:00:00.000Z', tokenSource: 'manual' } };
  writeFiles(cleanEnv.HOME, { '.cline/data/settings/providers.json': JSON.stringify({ version: 1, providers }) });
  return {
    AGENT_BOARD_ACP_COMMAND: JSON.stringify([findTool('cline'), '--acp']),
    CLINE_PROVIDER: 'openai-compatible',
    CLINE_API_KEY: 'made-up-key',
    CLINE_TELEMETRY_DISABLED: '1',
  };
}

/** A Node script as a shell command, since the tests' PATH has little else. */
export const nodeCommand = (script: string) => `node -e "${script}"`;

export function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
