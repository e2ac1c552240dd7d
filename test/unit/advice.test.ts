import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { adviceIn, inEditorWords } from '../../ext/hosts/session/advice';
import { root } from '../../scripts/tools.mjs';

test('a command in a message becomes a step with its argument, and the rest of the text stays', () => {
  const message = 'An agent is running A$&-1. Stop it with "agent-board stop A$&-1", or see "agent-board trust".';
  expect(inEditorWords(message)).toBe('An agent is running A$&-1. Stop it with "Stop A$&-1", or see "Approvals".');
  expect(adviceIn(message)).toMatchObject([
    { command: 'agentBoard.stop', argument: 'A$&-1' },
    { command: 'agentBoard.agents', argument: undefined },
  ]);
  expect(adviceIn('Start it with: agent-board run TASK-1\nOr not.')).toMatchObject([{ argument: 'TASK-1' }]);
  expect(adviceIn('Give another in the setting agentBoard.lmStudio.baseUrl.')).toMatchObject([
    { argument: 'agentBoard.lmStudio.baseUrl' },
  ]);
});

test('no message offers a step that approves something', () => {
  expect(adviceIn('Approve it with: agent-board trust lm-studio\nOr "agent-board trust lm-studio".')).toEqual([]);
});

test('every subcommand that a shared message advises has a button', () => {
  // Only the command line gives the first, and the second is about installing it.
  const forTerminals = ['"agent-board plan auto"', '"agent-board init --agents"'];
  const quoted = ['ai', 'commands', 'git', 'model', 'store'].flatMap((folder) =>
    readdirSync(join(root, 'ext', folder), { recursive: true, encoding: 'utf8' })
      .filter((path) => path.endsWith('.ts'))
      .flatMap((path) => readFileSync(join(root, 'ext', folder, path), 'utf8').match(/"agent-board [^"]+"/g) ?? [])
      .flatMap((words) => ['plan', 'sprint'].map((kind) => words.replace(/\$\{field\}/, kind))),
  );
  expect(quoted.length).toBeGreaterThan(10);
  expect(quoted.filter((words) => !forTerminals.includes(words) && adviceIn(words).length === 0)).toEqual([]);
});
