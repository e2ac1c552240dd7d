import * as z from 'zod/mini';
import type { AgentBackend } from '../ai/backend';
import type { UserAiSettings } from '../ai/user-settings';
import type { Ask } from '../model/approval';
import type { CoachOptions } from '../model/coach/types';
import type { Task } from '../model/task';
import { plural } from '../model/words';
import type { Committed, MarkdownStateManager } from '../store/markdown-state-manager';
import type { Transaction } from '../store/transaction';
import type { UndoHistory } from '../store/undo-history';
import type { LiveEvent } from './events';

export interface Context {
  store: MarkdownStateManager;
  /** Present where a person has a board open. */
  history?: UndoHistory;
  /** The folder that holds the bundled CLI. */
  programFolder: string;
  /** Folders in which the user has told the host to look for repositories. */
  hostFolders?: readonly string[];
  /** Tells the user of something that did not stop the command. */
  warn?(message: string): void;
  /** Aborted when the user cancels. */
  signal?: AbortSignal;
  emit?(event: LiveEvent): void;
  /** Absent where no person can be asked. What needs approval is then refused. */
  ask?: Ask;
  /** Where a board is open: for work that goes on after its request's page has closed. */
  background?: Pick<Context, 'signal' | 'emit'>;
  /** In an editor: what is open there, and the coach's settings. */
  coachOptions?(): CoachOptions;
  /** Set for a model's tool call. It commits nothing, since a hook could run code that the model wrote. */
  isModel?: boolean;
  /** There, a flag that names a backend approves it. */
  isCommandLine?: boolean;
  /** A host's own settings and backends. Without them the environment decides. */
  ai?: { settings(): Promise<UserAiSettings>; backends: readonly AgentBackend[] };
}

/** One operation. The screens' messages, the command line and the reference docs all derive from this. */
export interface Command<Shape extends z.core.$ZodShape = z.core.$ZodShape, Result = unknown> {
  summary: string;
  /** `execute` runs git and its hooks, or a model. `approve` is for a person alone. */
  effect: 'read' | 'write' | 'execute' | 'approve';
  input: Shape;
  /** Present for an operation that is a subcommand of the CLI. */
  cli?: { positional?: (keyof Shape & string)[]; examples: string[] };
  /** Set for one that reports progress, asks, or can be cancelled. */
  isLong?: true;
  /** Set for one that answers with tasks that it may have moved, which can start a stage's agent. */
  movesTasks?: true;
  /** For a result that is printed as usual but makes the CLI exit with 1. */
  hasFailed?(result: Result): boolean;
  run(input: z.output<z.ZodMiniObject<Shape>>, context: Context): Promise<Result>;
}

export const defineCommand = <Shape extends z.core.$ZodShape, Result>(
  command: Command<Shape, Result>,
): Command<Shape, Result> => command;

export const described = <Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema =>
  schema.check(z.describe(description));

export const optional = <Schema extends z.ZodMiniType>(
  schema: Schema,
  description: string,
): z.ZodMiniOptional<Schema> => described(z.optional(schema), description);

export const taskRef = (): z.ZodMiniString<string> =>
  described(z.string(), "A task's id, or its path where two files share an id");

export const taskRefs = (): z.ZodMiniType<string | string[], string | string[]> =>
  described(z.union([z.string(), z.array(z.string()).check(z.minLength(1))]), 'One task or several, by id or path');

/** Runs a change and records it as one step to undo. */
export async function change<T>(
  context: Context,
  label: string,
  work: (transaction: Transaction) => T | Promise<T>,
): Promise<Committed<T>> {
  const committed = await context.store.change(work);
  context.history?.record({ label, changes: committed.changes });
  return committed;
}

/** Changes one task or several, and answers in the same shape. `work` gives the paths afterwards if they differ. */
export async function changeTasks(
  context: Context,
  verb: string,
  refs: string | string[],
  work: (transaction: Transaction, tasks: Task[]) => string[] | undefined,
): Promise<Task | Task[]> {
  const { result, tasksAt, changes } = await context.store.change((transaction) => {
    const tasks = [
      ...new Set([refs].flat().map((ref) => transaction.board.resolve(ref, { preferArchived: verb === 'restore' }))),
    ];
    return work(transaction, tasks) ?? tasks.map((task) => task.path);
  });
  const tasks = tasksAt(result);
  context.history?.record({
    label: `${verb} ${tasks.length === 1 ? tasks[0]?.id : plural(tasks.length, 'task')}`,
    changes,
  });
  return typeof refs === 'string' ? (tasks[0] as Task) : tasks;
}
