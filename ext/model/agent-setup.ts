import { findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { parse, stringify } from 'smol-toml';
import { ReadError } from './errors';
import { applySplices, eolOf, insertAt, withEol } from './lines';

export const SERVER_NAME = 'agent-board';

/** How a client starts the server. */
export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

const MARKER = '<!-- agent-board -->';

const section = (folder: string): string => `${MARKER}
## Tasks

This project's tasks are Markdown files in \`${folder}\`. Use the \`${SERVER_NAME}\` MCP tools for them, or else the \`agent-board\` command.

- Take work with \`next_task\` and \`claim\`, so that no other agent gets the same task. Read it with \`get_task\`.
- Move the task when you start, tick its criteria as you meet them, and move it on when all are met. If you stop early, \`release_task\`.
- Search before you add a task. Give each new one acceptance criteria and its dependencies.
- After editing a task's file by hand, run \`agent-board check\`.
`;

function append(text: string, paragraph: string): string {
  const breaks = /^\ufeff?$/.test(text) ? 2 : (/\n{0,2}$/.exec(withEol(text.slice(-4), '\n'))?.[0].length ?? 0);
  return text + withEol('\n'.repeat(2 - breaks) + paragraph, eolOf(text));
}

/** Once it is there, the section is the team's to change. */
export const withInstructions = (text: string, folder: string): string =>
  text.includes(MARKER) ? text : append(text, section(folder));

/** An entry that an earlier run wrote for one machine. Any other is the user's own. */
const isForOneMachine = (entry: Partial<Launch> | undefined): boolean =>
  /agent-board[\\/]state[\\/]program[\\/]cli\.js$/.test(String(entry?.args?.[0]));

/** Adds the server to an `mcpServers` object. No other byte changes, so comments and layout stay. */
export function withJsonServer(original: string, launch: Launch): string {
  const text = original.trim() === '' ? '{}\n' : original;
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\ufeff/, ' '), errors, { allowTrailingComma: true });
  const servers = root && findNodeAtLocation(root, ['mcpServers']);
  if (errors[0] || root?.type !== 'object' || (servers && servers.type !== 'object'))
    throw new ReadError('invalid', 'This is not a JSON object with servers under "mcpServers".', errors[0]?.offset);

  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const indented = (json: string, depth: number): string => json.replaceAll('\n', eolOf(text) + unit.repeat(depth));
  const add = ({ offset, children = [] }: Node, key: string, value: unknown, depth: number): string => {
    const line = indented(`\n"${key}": ${JSON.stringify(value, null, unit)}`, depth + 1);
    return applySplices(text, [insertAt(offset + 1, line + (children.length > 0 ? ',' : indented('\n', depth)))]);
  };
  if (!servers) return add(root, 'mcpServers', { [SERVER_NAME]: launch }, 0);
  const entry = findNodeAtLocation(servers, [SERVER_NAME]);
  if (!entry) return add(servers, SERVER_NAME, launch, 1);
  const now = getNodeValue(entry);
  if (!isForOneMachine(now) || JSON.stringify(now) === JSON.stringify(launch)) return text;
  const json = indented(JSON.stringify(launch, null, unit), 2);
  return applySplices(text, [{ start: entry.offset, end: entry.offset + entry.length, text: json }]);
}

export function withTomlServer(text: string, launch: Launch): string {
  const serversIn = (toml: string): object => Object(parse(toml.replace(/^\ufeff/, '')).mcp_servers);
  try {
    if (SERVER_NAME in serversIn(text)) return text;
    const edited = append(text, `${stringify({ mcp_servers: { [SERVER_NAME]: launch } }).trimEnd()}\n`);
    serversIn(edited);
    return edited;
  } catch {
    throw new ReadError('invalid', 'This is not TOML that a [mcp_servers] table can be added to.');
  }
}
