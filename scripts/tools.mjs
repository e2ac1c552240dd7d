import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const root = join(import.meta.dirname, '..');
export const toolsFolder = join(root, '.tools');

const FROM_CONDA = 'It comes from conda-forge: put micromamba, mamba or conda on your PATH and run this again.';

const FROM_NPM = 'The tests use a copy of their own from npm, never yours.';

/** The programs that tests drive, and where each comes from. */
export const TOOLS = {
  chromium: {
    debian: 'chromium',
    advice: 'Install Chromium or Chrome, and put it on your PATH or its path in CHROMIUM.',
  },
  'code-server': { conda: 'code-server=4.114.0', advice: FROM_CONDA },
  actionlint: { conda: 'actionlint', advice: FROM_CONDA },
  // For reftable.
  git: { conda: 'git>=2.45', advice: FROM_CONDA },
  'ssh-keygen': { debian: 'openssh-client', advice: 'Install OpenSSH.' },
  zsh: { conda: 'zsh', advice: FROM_CONDA },
  fish: { conda: 'fish', advice: FROM_CONDA },
  claude: { npm: '@anthropic-ai/claude-code@2.1.359', advice: FROM_NPM },
  cline: { npm: 'cline@3.0.76', advice: FROM_NPM },
};

export function findOnPath(name) {
  const candidates = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => [join(folder, name), join(folder, `${name}.exe`)]);
  return candidates.find(existsSync);
}

export function findTool(name) {
  if (name === 'chromium')
    return process.env.CHROMIUM ?? ['chromium', 'chromium-browser', 'google-chrome'].map(findOnPath).find(Boolean);
  if (TOOLS[name].debian) return findOnPath(name);
  return ['bin', 'node_modules/.bin'].map((folder) => join(toolsFolder, name, folder, name)).find(existsSync);
}
