import { readdirSync } from 'node:fs';
import type { Board } from '../model/board';
import { type BoardExport, type ExportedTask, isExportedFile, RECORDS_EXPORTED } from '../model/exchange/own-export';
import { entriesAsData } from '../model/exchange/yaml-data';
import { readRecord, splitRecord } from '../model/record';
import { FORMAT_VERSION, SETTINGS_FILE } from '../model/settings';
import type { Task } from '../model/task';
import { fieldEntries } from '../model/task-read';
import { staysInProject } from './files';
import { isFolder, toPosix } from './location';
import type { MarkdownStateManager } from './markdown-state-manager';

function exportTask(board: Board, task: Task, text: string): ExportedTask {
  const { unreadable, hasOwnKeys, problems } = board.fileOf(task);
  if (unreadable) return { ...task, body: text, extra: {}, unreadable };
  if (!hasOwnKeys && !problems) return { ...task, body: text.slice(splitRecord(text).bodyStart), extra: {} };
  const record = readRecord(text);
  const fields = fieldEntries(text, record);
  // A value that could not be read, such as `priority: soon`, is still the user's.
  const isRead = (field: string): boolean =>
    !['priority', 'points', 'due'].includes(field) || task[field as 'due'] !== null;
  const ours = new Set(
    Object.entries(fields).flatMap(([field, entry]) =>
      isRead(field) || entry.value.end <= entry.afterKey ? entry.keyStart : [],
    ),
  );
  const own = record.frontmatter?.root.entries.filter(({ keyStart }) => !ours.has(keyStart)) ?? [];
  return { ...task, body: text.slice(record.bodyStart), extra: entriesAsData(own) };
}

/** The settings and the records other than tasks. */
export function exportFiles(store: MarkdownStateManager): Record<string, string> {
  const { location } = store;
  const paths = RECORDS_EXPORTED.flatMap((name) => {
    const folder = location.absolute(name);
    const found = isFolder(folder) && staysInProject(location, folder) ? readdirSync(folder, { recursive: true }) : [];
    return found.map((path) => `${name}/${toPosix(String(path))}`).sort();
  });
  return Object.fromEntries(
    [SETTINGS_FILE, ...paths].flatMap((path) => {
      const file = isExportedFile(path) && staysInProject(location, location.absolute(path)) && store.readFile(path);
      return file && !file.error ? [[path, file.text]] : [];
    }),
  );
}

export function exportTasks(store: MarkdownStateManager, board: Board, tasks: Task[]): BoardExport {
  const stages = new Set([...board.stages, ...tasks.map((task) => board.stageOf(task))]);
  return {
    format: 'agent-board',
    version: FORMAT_VERSION,
    name: board.settings.name ?? store.location.defaultName,
    stages: [...stages].map(({ id, name, kind, limit }) => ({ id, name, kind, limit })),
    // Of two tasks with one id, links mean the one on the board, so that comes first.
    tasks: tasks
      .toSorted((a, b) => Number(a.archived) - Number(b.archived))
      .map((task) => exportTask(board, task, store.readFile(task.path)?.text ?? '')),
    files: {},
  };
}
