import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findOnPath, findTool } from '../../scripts/tools.mjs';
import { CLI, Project, taskText } from '../support/project';
import { cleanEnv, scratchFolder, writeFiles } from '../support/scratch';

const [bash, zsh, fish] = [findOnPath('bash'), findTool('zsh'), findTool('fish')];
const bin = scratchFolder('bin');
symlinkSync(CLI, join(bin, 'agent-board'));
const project = new Project({
  'TASK-12.md': taskText("title: 'One: $(exit)'\nlabels: ['x $(y); z:1']"),
  'archive/TASK-3.md': taskText('title: Old'),
});
writeFiles(project.root, { 'issues.csv': '' });
const options = {
  cwd: project.root,
  env: { ...cleanEnv, PATH: `${bin}:${cleanEnv.PATH}`, TERM: 'xterm' },
  encoding: 'utf8',
  timeout: 80_000,
} as const;

/** What is typed before Tab, and the last word that the program then gets. */
const CASES = {
  impo: 'import',
  'import iss': 'issues.csv',
  'export ht': 'html',
  'sprint comp': 'complete',
  'move task-': 'TASK-12',
  'restore T': 'TASK-3',
  '--dir . move 12 in-': 'in-progress',
  'add a --prio': '--priority',
  'add a --priority=cr': '--priority=critical',
  'edit 12 --label x': 'x $(y); z:1',
};

/** Types each line and Tab into a real terminal, then puts a command in front that prints the last word. */
function typeInto(shell: string, setup: string) {
  const script = `zmodload zsh/zpty; zpty shell ${shell}; zpty -w shell $1; shift
    zpty -w shell 'last() { printf "<%s>\\n" "\${@: -1}"; }; echo RE""ADY'; zpty -r shell out '*READY*'
    for line; do zpty -w shell "agent-board $line"$'\\t\\C-alast '; zpty -r shell out $'*<*>\\r\\n*'; print -r -- "\${\${out##*<}%>*}"; done`;
  return execFileSync(zsh, ['-fc', script, 'zsh', setup, ...Object.keys(CASES)], options)
    .trimEnd()
    .split('\n');
}

describe('completion', () => {
  test.skipIf(!zsh || !bash)('in bash', () => {
    expect(typeInto(`${bash} --norc`, 'eval "$(agent-board completion bash)"')).toEqual(Object.values(CASES));
  });

  test.skipIf(!zsh)('in zsh', () => {
    const setup = 'bindkey -e; autoload compinit; compinit -u -D; eval "$(agent-board completion zsh)"';
    expect(typeInto(`${zsh} -f`, setup)).toEqual(Object.values(CASES));
  });

  test.skipIf(!fish)('in fish', () => {
    const script = 'agent-board completion fish | source; for line in $argv; complete -C "agent-board $line"; end';
    const lines = execFileSync(fish, ['-Nc', script, '--', ...Object.keys(CASES)], options)
      .trimEnd()
      .split('\n');
    expect(lines.map((line) => line.split('\t')[0])).toEqual(Object.values(CASES));
  });
});
