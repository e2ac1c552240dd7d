import { BUILT_IN_TOOLS } from '../../ai/context/request';
import { memoryPiece, pieceOf, sourceOf } from '../../ai/context/sources';
import { McpServers } from '../../ai/mcp/servers';
import type { Tool } from '../../ai/tools/tool';
import { Workspace } from '../../ai/workspace';
import { type Agent, toolsOf } from '../../model/agents/agent';
import { TOOL_GROUPS } from '../../model/agents/tool-names';
import type { Mention } from '../../model/chat/mentions';
import { type Piece, type Source, sourceId } from '../../model/chat/pieces';
import { MODE_PROMPTS } from '../../model/chat/prompts';
import type { Mode } from '../../model/chat/thread';
import { uniqueBy } from '../../model/collections';
import { BoardError, messageOf } from '../../model/errors';
import { describeStack } from '../../model/stack';
import type { MarkdownStateManager } from '../../store/markdown-state-manager';
import { relevantMemories } from '../../store/memories';
import { planningContext } from '../../store/planning-context';
import { detectStack } from '../../store/stack';
import { ToolSwitches } from '../../store/tool-switches';
import { toolsFor } from '../agents/agent-tools';
import type { Context } from '../command';

/** Something that stops a message until the user mends or removes it. */
export interface Obstacle {
  id?: string;
  message: string;
}

const MOST_ATTACHMENTS = 100;

/** A pin is read again unasked, and its thread's file may have come with a clone. */
async function requirePinnable({ location }: MarkdownStateManager, path: string): Promise<void> {
  await new Workspace(location.projectRoot).visible(path).catch(() => {
    throw new BoardError(
      'invalid',
      `${path} is ignored or may hold secrets, so it cannot be pinned. Remove its chip, and name it in the message.`,
    );
  });
}

/** Reads what the user named. */
export async function readAttachments(
  { store }: Context,
  named: (Mention | Source)[],
  isExact: boolean,
  { arePinned = false } = {},
): Promise<{ pieces: Piece[]; obstacles: Obstacle[] }> {
  const [pieces, obstacles] = [[] as Piece[], [] as Obstacle[]];
  const idOf = (one: Mention | Source): string => ('typed' in one ? `mention:${one.typed}` : sourceId(one));
  for (const one of uniqueBy(named, idOf)) {
    if (pieces.length + obstacles.length === MOST_ATTACHMENTS)
      return {
        pieces,
        obstacles: [{ message: `A message takes up to ${MOST_ATTACHMENTS} attachments. Attach their folder.` }],
      };
    try {
      const source = 'typed' in one ? await sourceOf(store, one, isExact) : one;
      if (arePinned && isExact && source?.kind === 'file' && source.text === undefined)
        await requirePinnable(store, source.name);
      if (source) pieces.push(await pieceOf(store, source, isExact));
    } catch (error) {
      obstacles.push({ id: idOf(one), message: messageOf(error) });
    }
  }
  return { pieces: uniqueBy(pieces, ({ id }) => id), obstacles };
}

export const systemPiece = (text: string, agent?: Agent): Piece => ({
  id: 'system',
  kind: 'system',
  label: agent ? `Prompt of ${agent.name}` : 'System prompt',
  text,
});

async function retroPieces(context: Context): Promise<Piece[]> {
  const { retroFacts } = await import('../planning/reports');
  // Before the first sprint there are no facts, and the agent says so.
  const facts = await retroFacts.run({}, context).catch(() => undefined);
  return facts ? [{ id: 'sprint:facts', kind: 'sprint', label: 'Sprint facts', text: facts.markdown }] : [];
}

/** What goes into the system prompt. `topic` finds the memories. */
export async function standingPieces(
  context: Context,
  mode: Mode,
  agent: Agent | undefined,
  topic: string,
): Promise<Piece[]> {
  const { store } = context;
  const stacks = detectStack(store.location.projectRoot);
  const planning = mode === 'agile' || agent?.id === 'sprint-master' ? await planningContext(store) : [];
  const label = [...new Set(stacks.map(({ language }) => language))].join(', ');
  return [
    systemPiece(agent?.prompt ?? MODE_PROMPTS[mode], agent),
    ...(label
      ? [{ id: 'stack', kind: 'stack', label, text: `The project is built with:\n${describeStack(stacks)}` }]
      : []),
    ...planning.map((piece) => ({ id: piece.kind, ...piece })),
    ...(agent?.id === 'retro' ? await retroPieces(context) : []),
    ...relevantMemories(store.location, topic).map(memoryPiece),
  ];
}

const { read, write, shell, fetch, board, planning } = TOOL_GROUPS;

/** The tools that the user can turn off, besides those of MCP servers. */
export const SWITCHABLE_TOOLS: readonly string[] = [...read, ...write, ...shell, ...fetch, 'remember'];

/** The most needed first, since a small window takes only some. A file that the user attached may be read, whatever it is. */
export async function offeredTools(
  context: Context,
  mode: Mode,
  agent: Agent | undefined,
  attached: Piece[],
): Promise<Map<string, Tool[]>> {
  const { location } = context.store;
  const own = agent ? toolsOf(agent) : [...SWITCHABLE_TOOLS, 'mcp'];
  const switches = new ToolSwitches(location);
  const names = [
    ...new Set([...(mode === 'agile' ? board : []), ...own, ...(mode === 'agile' ? planning : [])]),
  ].filter((name) => switches.isOn(name));
  const paths = attached.flatMap(({ source }) => (source?.kind === 'file' && !source.lines ? source.name : []));
  const tools = await toolsFor(context, new Workspace(location.projectRoot, paths), new Set(names));
  return new Map([
    [BUILT_IN_TOOLS, names.flatMap((name) => tools.find((tool) => tool.name === name) ?? [])],
    ...(names.includes('mcp') ? McpServers.of(context.store).tools() : []),
  ]);
}
