import { fetchTool } from '../../ai/tools/fetch';
import { readTools } from '../../ai/tools/read-tools';
import { commandTool } from '../../ai/tools/shell';
import { defineTool, type Tool } from '../../ai/tools/tool';
import { writeTools } from '../../ai/tools/write-tools';
import type { Workspace } from '../../ai/workspace';
import { TOOL_GROUPS } from '../../model/agents/tool-names';
import { compactJson } from '../../model/compact-json';
import { titleCase } from '../../model/words';
import type { Context } from '../command';
import { dispatch } from '../dispatch';
import { type CommandName, isCommandName, loadCommand } from '../table';

/** Board tools whose message has another name. */
const MESSAGES: Record<string, CommandName> = {
  listTasks: 'list',
  showTask: 'show',
  searchTasks: 'search',
  addTask: 'add',
  editTask: 'edit',
  moveTask: 'move',
};

/** Fields that are for a person or a page, or that reach beyond the board's files. */
const NOT_FOR_MODELS = new Set([
  'body',
  'baseBody',
  'before',
  'after',
  'workspace',
  'template',
  'claim',
  'by',
  'branch',
  'onBranch',
]);
const MOST_ITEMS = 100;

function forModel(result: unknown): string {
  const more = Array.isArray(result) ? result.length - MOST_ITEMS : 0;
  const json = compactJson(Array.isArray(result) ? result.slice(0, MOST_ITEMS) : result) ?? 'Done.';
  return json + (more > 0 ? `\n[${more} more. Use a filter.]` : '');
}

/** A message of the command table as a tool. One that runs or approves something is never offered. */
async function boardTool(context: Context, name: string): Promise<Tool | undefined> {
  const type = MESSAGES[name] ?? name;
  const command = isCommandName(type) ? await loadCommand(type) : undefined;
  if (command?.effect !== 'read' && command?.effect !== 'write') return undefined;
  const shape = Object.fromEntries(Object.entries(command.input).filter(([field]) => !NOT_FOR_MODELS.has(field)));
  return defineTool(name, `${command.summary}.`, shape, (args) => {
    const subject = [args.id, args.title, args.name, args.filter, args.text].find((value) => typeof value === 'string');
    const words = titleCase(name).replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    const summary = subject ? `${words}: ${subject}` : words;
    const title = command.summary.split('. ')[0] as string;
    return {
      summary,
      question:
        command.effect === 'write' ? { kind: 'write', title, detail: JSON.stringify(args, undefined, 2) } : undefined,
      run: async () =>
        forModel(
          await dispatch(
            { ...args, type },
            { ...context, ask: undefined, background: undefined, isCommandLine: false, isModel: true },
          ),
        ),
    };
  });
}

/** The file, shell, fetch and board tools that have these names. */
export async function toolsFor(context: Context, workspace: Workspace, names: ReadonlySet<string>): Promise<Tool[]> {
  const own = [...readTools(workspace), ...writeTools(workspace), commandTool(workspace), fetchTool()];
  const onBoard = [...TOOL_GROUPS.board, ...TOOL_GROUPS.planning, ...TOOL_GROUPS.memory].filter((name) =>
    names.has(name),
  );
  const derived = await Promise.all(onBoard.map((name) => boardTool(context, name)));
  return [...own.filter(({ name }) => names.has(name)), ...derived.filter((tool) => tool !== undefined)];
}
