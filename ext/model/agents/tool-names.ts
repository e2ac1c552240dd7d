import { fold } from '../words';

/** What an agent's `tools` may name besides single tools. `mcp` stands for every approved server's tools. */
export const TOOL_GROUPS = {
  read: ['readFile', 'listDir', 'search', 'findFiles'],
  write: ['writeFile', 'editFile', 'createDir', 'deleteFile'],
  shell: ['runCommand'],
  fetch: ['fetchUrl'],
  mcp: ['mcp'],
  board: ['listTasks', 'showTask', 'searchTasks', 'addTask', 'editTask', 'moveTask'],
  memory: ['memories', 'remember'],
  planning: [
    'next',
    'listPlans',
    'getPlan',
    'acceptPlan',
    'listSprints',
    'getSprint',
    'createSprint',
    'addTaskToSprint',
    'startSprint',
    'completeSprint',
    'retroFacts',
    'addRetrospective',
  ],
} as const satisfies Record<string, readonly string[]>;

export const TOOL_NAMES: readonly string[] = Object.values(TOOL_GROUPS).flat();

/** How Claude's and Copilot's agent files name the same things. */
const OTHER_NAMES: Record<string, readonly string[]> = {
  '*': TOOL_NAMES,
  all: TOOL_NAMES,
  grep: ['search'],
  glob: ['findFiles'],
  ls: ['listDir'],
  codebase: TOOL_GROUPS.read,
  edit: TOOL_GROUPS.write,
  editfiles: TOOL_GROUPS.write,
  multiedit: TOOL_GROUPS.write,
  bash: TOOL_GROUPS.shell,
  execute: TOOL_GROUPS.shell,
  terminal: TOOL_GROUPS.shell,
  runcommands: TOOL_GROUPS.shell,
  runinterminal: TOOL_GROUPS.shell,
  web: TOOL_GROUPS.fetch,
  webfetch: TOOL_GROUPS.fetch,
};

const MEANINGS = new Map<string, readonly string[]>([
  ...TOOL_NAMES.map((name): [string, string[]] => [fold(name), [name]]),
  ...Object.entries({ ...TOOL_GROUPS, ...OTHER_NAMES }),
]);

/** The tools that a word means. `Bash(git:*)` and `search/codebase` count by their parts. */
export function toolsNamed(word: string): readonly string[] | undefined {
  if (word.startsWith('mcp__')) return TOOL_GROUPS.mcp;
  return fold(word.replace(/\(.*/, ''))
    .split('/')
    .map((part) => MEANINGS.get(part))
    .findLast(Boolean);
}
