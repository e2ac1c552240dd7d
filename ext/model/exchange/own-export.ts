import { BoardError } from '../errors';
import { FORMAT_VERSION, SETTINGS_FILE } from '../settings';
import { type Stage, stageNamed } from '../stages';
import type { Task } from '../task';
import { STAGE_KINDS } from '../vocabulary';
import { itemFrom, textIn } from './fields';
import { type Data, isData, listOf, locate, type Skipped, type Source } from './item';

export interface ExportedTask extends Task {
  /** The whole text, for a file that cannot be read. */
  body: string;
  /** The frontmatter keys that are the user's own. */
  extra: Data;
  unreadable?: true;
}

export interface BoardExport {
  format: 'agent-board';
  version: number;
  name: string;
  stages: Pick<Stage, 'id' | 'name' | 'kind' | 'limit'>[];
  tasks: ExportedTask[];
  files: Record<string, string>;
}

/** What follows from the other fields. */
const DERIVED = ['blockedBy', 'path', 'problems', 'ready', 'criteriaProgress', 'subtaskProgress'];

/** What travels with a board. `mcp.json` may hold keys, and `local/` is private. */
export const RECORDS_EXPORTED = ['plans', 'sprints', 'memory', 'templates', 'agents', 'sessions'];

export function isExportedFile(path: string): boolean {
  const [folder = '', ...names] = path.split('/');
  const isRecord =
    RECORDS_EXPORTED.includes(folder) &&
    path.endsWith('.md') &&
    names.every((name) => /^[^.\\:\0][^\\:\0]*$/.test(name));
  return isRecord || path === SETTINGS_FILE;
}

export const isOwnExport = (file: Data): boolean => file.format === 'agent-board';

function stageIn(value: unknown): Stage[] {
  const id = textIn(isData(value) ? value.id : value);
  if (id === undefined) return [];
  const { name, kind, limit } = isData(value) ? value : ({} as Data);
  const usual = stageNamed(id);
  return [
    {
      ...usual,
      name: textIn(name) ?? usual.name,
      kind: STAGE_KINDS.find((known) => known === kind) ?? usual.kind,
      limit: typeof limit === 'number' ? limit : null,
    },
  ];
}

export function readOwnExport(file: Data): Source {
  if (Number(file.version) > FORMAT_VERSION)
    throw new BoardError('invalid', 'This export is from a later version of Agent Board. Update, then import it.');
  const skipped: Skipped[] = [];
  const items = locate(listOf(file.tasks), skipped, 'task').flatMap(
    ({ where, record: { body, extra, unreadable, ...fields } }) => {
      if (unreadable) {
        skipped.push({
          source: textIn(fields.path) ?? where,
          reason: 'Its file could not be read when it was exported.',
        });
        return [];
      }
      const item = itemFrom(
        where,
        Object.entries(fields).filter(([key]) => !DERIVED.includes(key)),
      );
      return {
        ...item,
        body: typeof body === 'string' ? body : undefined,
        extra: { ...(isData(extra) && extra), ...item.extra },
      };
    },
  );
  const files = Object.entries(isData(file.files) ? file.files : {}).flatMap(([path, text]) => {
    if (typeof text === 'string' && isExportedFile(path)) return [[path, text]];
    skipped.push({ source: path, reason: 'It is not one of the files of a board.' });
    return [];
  });
  return {
    format: 'agent-board',
    items,
    skipped,
    stages: listOf(file.stages).flatMap(stageIn),
    files: Object.fromEntries(files),
  };
}

export const columnsOf = ({ stages, tasks }: BoardExport): { name: string; tasks: ExportedTask[] }[] =>
  stages.map(({ id, name }) => ({ name, tasks: tasks.filter((task) => task.stage === id && !task.archived) }));
