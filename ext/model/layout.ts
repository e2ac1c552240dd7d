/** Folders at the top of a board that hold other records than tasks. */
export const RECORD_FOLDERS = ['plans', 'sprints', 'agents', 'memory', 'templates'] as const;
export type RecordFolder = (typeof RECORD_FOLDERS)[number];
const RESERVED = new Set<string>([...RECORD_FOLDERS, 'sessions', 'local']);

export const MCP_FILE = 'mcp.json';

export const isRecordPath = (path: string): boolean =>
  path === MCP_FILE || RECORD_FOLDERS.some((folder) => path.startsWith(`${folder}/`));

/** Backlog.md keeps these beside its `config.yml`, and again in its archive. */
const BESIDE_CONFIG = new Set(['docs', 'decisions', 'milestones']);

export const isOtherToolConfig = (name: string): boolean => name === 'config.yml' || name === 'config.yaml';

/** Whether the folder `name` inside `parent` (empty, or ending in a slash) may hold tasks. */
export function holdsTasks(parent: string, name: string, hasConfig: (folder: string) => boolean): boolean {
  const lower = name.toLowerCase();
  const home = parent.replace(/(^|\/)archive\/$/i, '$1');
  if (lower === '.git' || lower === 'node_modules' || (home === '' && RESERVED.has(lower))) return false;
  return !(BESIDE_CONFIG.has(lower) && hasConfig(home));
}

/** macOS leaves `._name` files on shared drives, and Emacs `.#name` links. */
export const mayBeTask = (name: string): boolean => /\.md$/i.test(name) && !/^(readme\.md$|\.[_#])/i.test(name);

/** The same rules for a whole path, as git lists it. */
export function isTaskPath(path: string, hasConfig: (folder: string) => boolean): boolean {
  const names = path.split('/');
  let parent = '';
  for (const name of names.slice(0, -1)) {
    if (!holdsTasks(parent, name, hasConfig)) return false;
    parent += `${name}/`;
  }
  return mayBeTask(names.at(-1) as string);
}
