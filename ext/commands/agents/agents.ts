import * as z from 'zod/mini';
import { type Agent, backendNamed, unknownBackend } from '../../model/agents/agent';
import { readAgent } from '../../model/agents/agent-read';
import { BoardError } from '../../model/errors';
import { editRecord, newRecord } from '../../model/record-write';
import { isDeviceName, slug } from '../../model/words';
import { findAgent, readAgents, requireAgent } from '../../store/agents';
import { change, defineCommand, described, optional } from '../command';

export const agents = defineCommand({
  summary: 'List the agents: built in, on the board, and in .claude/agents and .github/agents',
  effect: 'read',
  input: {},
  cli: { examples: ['agents'] },
  run: async (_, { store }): Promise<Agent[]> => readAgents(store),
});

const ownFile = (agent: Agent | undefined): string | undefined =>
  agent?.source === 'board' && agent.path?.endsWith('.md') ? agent.path : undefined;

export const saveAgent = defineCommand({
  summary: "Create or change an agent's file. One that is built in or from elsewhere gets a file that stands in for it",
  effect: 'write',
  input: {
    id: optional(z.string(), 'The agent to change. Without it, the name makes a new one'),
    name: described(z.string(), 'What people call it'),
    description: optional(z.string(), 'What it is for'),
    prompt: optional(z.string(), 'Its system prompt'),
    backend: optional(z.nullable(z.string()), "Its own backend, or null for the board's"),
    model: optional(z.nullable(z.string()), 'Its own model'),
    tools: optional(z.array(z.string()), 'The tools and groups of tools that it is offered'),
  },
  async run({ id: ref, prompt, ...fields }, context): Promise<Agent> {
    const old = ref === undefined ? undefined : requireAgent(context.store, ref);
    const id = old?.id ?? slug(fields.name);
    if (!fields.name.trim() || !id)
      throw new BoardError('invalid', 'An agent needs a name with a letter or a digit in it.');
    if (!old && findAgent(readAgents(context.store), id))
      throw new BoardError('invalid', `There is already an agent "${id}". Choose another name.`);
    if (fields.backend && !backendNamed(fields.backend))
      throw new BoardError('invalid', unknownBackend(fields.backend));
    if (isDeviceName(id))
      throw new BoardError('invalid', `"${id}" cannot be a file's name on Windows. Choose another name.`);
    const path = ownFile(old) ?? `agents/${id}.md`;
    const { result } = await change(context, `save agent ${id}`, (transaction) => {
      const body = prompt === undefined || prompt.trim() === old?.prompt ? undefined : `\n${prompt.trim()}\n`;
      const {
        name,
        description = old?.description,
        backend = old?.backend,
        model = old?.model,
        tools = old?.tools ?? undefined,
      } = fields;
      if (ownFile(old))
        transaction.rewrite(path, (text) =>
          editRecord(text, {
            set: {
              ...fields,
              description: fields.description?.trim() || (fields.description === undefined ? undefined : null),
            },
            body,
          }),
        );
      else
        transaction.create(
          path,
          newRecord(
            { name, description: description || null, backend: backend ?? null, model: model ?? null, tools },
            prompt ?? old?.prompt ?? '',
          ),
          (text) => text,
        );
      return transaction.read(path) as string;
    });
    return readAgent(path, result);
  },
});

export const deleteAgent = defineCommand({
  summary: "Delete an agent's file. A built-in agent that it stood in for comes back",
  effect: 'write',
  input: { id: described(z.string(), "The agent's id") },
  async run({ id }, context): Promise<{ id: string }> {
    const agent = findAgent(readAgents(context.store), id) ?? requireAgent(context.store, id);
    const path = ownFile(agent);
    if (!path)
      throw new BoardError(
        'invalid',
        agent.path ? `Remove ${agent.id} from ${agent.path} yourself.` : `${agent.id} is built in, and always there.`,
      );
    await change(context, `delete agent ${agent.id}`, (transaction) => transaction.write(path, undefined));
    return { id: agent.id };
  },
});
