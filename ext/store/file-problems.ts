import { readAgent } from '../model/agents/agent-read';
import type { Board } from '../model/board';
import { mcpProblems, typingProblems, unknownAgents } from '../model/editing/record-problems';
import { MCP_FILE, RECORD_FOLDERS, type RecordFolder } from '../model/layout';
import { memoryOf } from '../model/memory';
import { readPlan } from '../model/planning/plan';
import { Planning } from '../model/planning/planning';
import { readSprint } from '../model/planning/sprint';
import { readSettings, SETTINGS_FILE } from '../model/settings';
import type { Problem } from '../model/task';
import { isTaskText, readTask } from '../model/task-read';
import { findAgent, readAgents, waitingAgentPaths } from './agents';
import type { MarkdownStateManager } from './markdown-state-manager';
import { readRecords, recordFrom, type StoredRecord } from './records';

export type FileKind = 'tasks' | RecordFolder | typeof SETTINGS_FILE | typeof MCP_FILE;

/** A file of the board, with its text as an editor has it. */
export interface BoardFile {
  kind: FileKind;
  path: string;
  text: string;
}

/** What each kind's own reader finds in records that can be read. */
const READERS: Record<RecordFolder, (records: StoredRecord[]) => Problem[]> = {
  plans: (records) => records.flatMap((record) => readPlan(record).problems),
  sprints: (records) => new Planning({ sprints: records.map(readSprint), plans: [] }, [], []).problems,
  agents: (records) => records.flatMap(({ path, text }) => readAgent(path, text).problems),
  memory: (records) => records.flatMap((record) => memoryOf(record).problems),
  templates: (records) => records.flatMap(({ path, text }) => readTask(path, text).problems ?? []),
};

function recordProblems(folder: RecordFolder, records: StoredRecord[]): Problem[] {
  const readable = records.filter(({ problem }) => !problem);
  return [
    ...records.flatMap(({ problem }) => problem ?? []),
    ...READERS[folder](readable),
    // A template is read as a task, and that reader finds these itself.
    ...(folder === 'templates' ? [] : readable.flatMap(({ path, text }) => typingProblems(folder, path, text))),
  ];
}

/** Those that the settings' own reader leaves out. */
function moreSettingsProblems(store: MarkdownStateManager, text: string): Problem[] {
  const agents = /agent["']?\s*:/i.test(text) && waitingAgentPaths(store).length === 0 ? readAgents(store) : undefined;
  return [
    ...typingProblems(SETTINGS_FILE, SETTINGS_FILE, text),
    ...(agents
      ? unknownAgents(
          text,
          (ref) => findAgent(agents, ref) !== undefined,
          agents.map(({ id }) => id),
        )
      : []),
  ];
}

function problemsOfOther(store: MarkdownStateManager, { kind, path, text }: BoardFile): Problem[] {
  if (kind === 'tasks') return [];
  if (kind === MCP_FILE) return mcpProblems(text);
  if (kind === SETTINGS_FILE) return [...readSettings(text).problems, ...moreSettingsProblems(store, text)];
  // Only sprints can be at odds with each other.
  const others = kind === 'sprints' ? readRecords(store.location, kind).filter((other) => other.path !== path) : [];
  return recordProblems(kind, [...others, recordFrom(path, { text })]).filter((problem) => problem.path === path);
}

/** What `check` would say of each of these files if they were saved now. */
export function problemsIn(
  store: MarkdownStateManager,
  board: Board,
  files: readonly BoardFile[],
): (readonly Problem[])[] {
  const drafts = files.filter(({ kind, path, text }) => kind === 'tasks' && isTaskText(path, text));
  const tasks = board.tasksAfter(
    drafts.map(({ path, text }) => readTask(path, text)),
    [],
  );
  const byPath = new Map(tasks.map(({ path, problems }) => [path, problems]));
  return files.map((file) => byPath.get(file.path) ?? problemsOfOther(store, file));
}

/** Those of the tasks, and of every other file. */
export function allProblems(store: MarkdownStateManager, board: Board): Problem[] {
  const [settings, mcp] = [SETTINGS_FILE, MCP_FILE].map((path) => store.readFile(path));
  const unreadable = mcp?.error && recordFrom(MCP_FILE, mcp).problem;
  const personas = readAgents(store).filter(({ source, path }) => source === 'board' && /\.json$/i.test(path ?? ''));
  return [
    ...board.problems,
    ...(settings ? moreSettingsProblems(store, settings.text) : []),
    ...(unreadable ? [unreadable] : mcp ? mcpProblems(mcp.text) : []),
    ...RECORD_FOLDERS.flatMap((folder) => recordProblems(folder, readRecords(store.location, folder))),
    ...personas.flatMap(({ problems }) => problems),
  ];
}
