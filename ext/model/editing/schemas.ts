import * as z from 'zod/mini';
import { BACKEND_IDS } from '../agents/conversation';
import { TOOL_GROUPS, TOOL_NAMES } from '../agents/tool-names';
import { MCP_FILE } from '../layout';
import { mcpFileSchema } from '../mcp-config';
import { MEMORY_KINDS } from '../memory-kinds';
import { SETTINGS_FILE } from '../settings';
import { type Field, PRIORITIES, STAGE_KINDS } from '../vocabulary';
import { memoize } from '../words';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

type Key = [schema: z.ZodMiniType, description: string];

/** Every key is optional, and other keys are the user's own. */
function keys(described: Record<string, Key>): z.ZodMiniType {
  const shape = Object.entries(described).map(([key, [schema, text]]) => [
    key,
    z.optional(schema).check(z.describe(text)),
  ]);
  return z.looseObject(Object.fromEntries(shape));
}

const text = z.string();
const texts = z.array(text);
const backend = z.enum(['auto', ...BACKEND_IDS]);
const oneOrMore = z.union([text, texts]);
const count = z.int().check(z.minimum(0));

const TASK_KEYS: Record<Field, Key> = {
  id: [text, 'The name by which other tasks, branches and comments mean this task'],
  title: [text, 'What is to be done, in one line'],
  stage: [text, 'Its column on the board'],
  rank: [text, 'Its place in the column. Dragging the card sets it'],
  priority: [z.enum(PRIORITIES), PRIORITIES.join(', ')],
  points: [z.number(), 'The estimate, from 0 up'],
  assignees: [texts, 'The people who work on it'],
  labels: [texts, 'Words to filter by'],
  dependsOn: [texts, 'Tasks that must be finished first'],
  sprint: [text, 'The sprint that it is in'],
  created: [text, 'The day it was added, as YYYY-MM-DD'],
  due: [text, 'The day it is due, as YYYY-MM-DD'],
  parent: [text, 'The task that this is a subtask of'],
  plan: [text, 'The plan that it is in'],
  workspace: [text, 'The repository that its branch and code go in'],
};

const stage = keys({
  id: [text, 'What tasks write as their stage'],
  name: [text, "The column's title"],
  kind: [z.enum(STAGE_KINDS), 'What the stage means to the rules (default: from its name)'],
  limit: [count, 'The most tasks that it should hold'],
  agent: [text, 'The agent that runs when a task is moved here'],
  approval: [z.boolean(), 'Whether that agent waits until a person says so'],
});

const settings = keys({
  version: [z.int(), 'The version of the file format'],
  board: [
    keys({
      name: [text, "The board's name"],
      maxTasksPerStage: [count, 'The limit of unfinished stages that have none of their own'],
      stages: [z.array(z.union([text, stage])), 'The columns, in order: a name, or the long form'],
    }),
    'The name and the columns',
  ],
  workspaces: [texts, 'Other repositories that tasks may name. Each needs approval'],
  agents: [
    keys({
      configPath: [text, 'A file or folder of more agents'],
      repoPaths: [texts, 'Repositories of agent files. Each needs approval'],
      maxRuns: [count, 'The most runs at once'],
      verifyRetries: [count, 'How often an agent tries again after "verify" fails'],
      reviewRounds: [count, 'How often a reviewer may send a task back'],
    }),
    'Where agents come from, and how they run',
  ],
  backends: [keys({ default: [backend, 'The backend that the team uses. It needs approval'] }), 'Models'],
  git: [
    keys({
      branch: [text, "The name of a task's branch, with {id} and {slug}"],
      base: [text, "The branch that tasks start from (default: the repository's default branch)"],
      autoCommit: [z.boolean(), 'Whether each change to the board is committed'],
    }),
    'Branches and commits',
  ],
  setup: [oneOrMore, 'A command that runs once in each new worktree. It needs approval'],
  verify: [oneOrMore, "A command that checks an agent's work. It needs approval"],
});

const goal: Key = [text, 'What it is to achieve'];
const order: Key = [count, 'Counts up as they are created'];

/** By file, or by folder. */
const SCHEMAS: Record<string, z.ZodMiniType> = {
  [SETTINGS_FILE]: settings,
  [MCP_FILE]: mcpFileSchema,
  tasks: keys(TASK_KEYS),
  templates: keys({ about: [text, 'When to use this template'], ...TASK_KEYS }),
  plans: keys({ title: [text, 'What the plan is called'], goal, order }),
  sprints: keys({
    name: [text, 'What the sprint is called'],
    goal,
    status: [z.enum(['planned', 'active', 'completed']), 'One sprint is active at a time'],
    start: [text, 'Its first day, as YYYY-MM-DD'],
    durationDays: [count, 'Its length in days'],
    order,
  }),
  agents: keys({
    name: [text, 'What the agent is called'],
    description: [text, 'What it is for'],
    backend: [backend, 'Where its model runs. It needs approval'],
    model: [text, "The model's id"],
    tools: [
      z.array(z.enum([...Object.keys(TOOL_GROUPS), ...TOOL_NAMES])),
      'What it may ask to use (default: everything)',
    ],
  }),
  memory: keys({
    kind: [z.enum(MEMORY_KINDS), MEMORY_KINDS.join(', ')],
    tags: [texts, 'More words to find it by'],
    created: TASK_KEYS.created,
  }),
};

export const jsonSchemaOf: (kind: string) => JsonSchema = memoize((kind) =>
  z.toJSONSchema(SCHEMAS[kind] as z.ZodMiniType, { target: 'draft-7', io: 'input' }),
);
