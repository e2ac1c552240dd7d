import type * as z from 'zod/mini';
import { AGENT_COMMANDS, AGENT_WORDS } from './agents/table';
import { CHAT_COMMANDS, CHAT_WORDS } from './chat/table';

import type { Command } from './command';
import { EXCHANGE_COMMANDS, EXCHANGE_WORDS } from './exchange/table';
import { PLANNING_COMMANDS, PLANNING_WORDS } from './planning/table';

/** Every operation, by the `type` of its message. Each loads when first used, so one command does not pay for the rest. */
const COMMANDS = {
  init: async () => (await import('./init')).init,
  list: async () => (await import('./list')).list,
  show: async () => (await import('./show')).show,
  search: async () => (await import('./search')).search,
  add: async () => (await import('./add')).add,
  addTasks: async () => (await import('./add')).addTasks,
  edit: async () => (await import('./edit')).edit,
  move: async () => (await import('./move')).move,
  archive: async () => (await import('./archive')).archive,
  restore: async () => (await import('./archive')).restore,
  check: async () => (await import('./check')).check,
  start: async () => (await import('./git/start')).start,
  finish: async () => (await import('./git/finish')).finish,
  publish: async () => (await import('./git/finish')).publish,
  merge: async () => (await import('./git/merge')).merge,
  cleanup: async () => (await import('./git/cleanup')).cleanup,
  branches: async () => (await import('./git/branches')).branches,
  commit: async () => (await import('./git/commit')).commit,
  log: async () => (await import('./git/log')).log,
  diff: async () => (await import('./git/diff')).diff,
  resolve: async () => (await import('./git/resolve')).resolve,
  repos: async () => (await import('./trust')).repos,
  trust: async () => (await import('./trust')).trust,
  conflicts: async () => (await import('./git/resolve')).conflicts,
  branchWork: async () => (await import('./git/branches')).branchWork,
  branchNames: async () => (await import('./git/branches')).branchNames,
  stages: async () => (await import('./stages')).stages,
  addStage: async () => (await import('./stages')).addStage,
  editStage: async () => (await import('./stages')).editStage,
  removeStage: async () => (await import('./stages')).removeStage,
  undo: async () => (await import('./undo')).undo,
  redo: async () => (await import('./undo')).redo,
  addDetailedTask: async () => (await import('./task-messages')).addDetailedTask,
  updateTaskStatus: async () => (await import('./task-messages')).updateTaskStatus,
  setStoryPoints: async () => (await import('./task-messages')).setStoryPoints,
  setAcceptanceCriteria: async () => (await import('./task-messages')).setAcceptanceCriteria,
  setDependencies: async () => (await import('./task-messages')).setDependencies,
  ...AGENT_COMMANDS,
  ...CHAT_COMMANDS,

  ...EXCHANGE_COMMANDS,
  ...PLANNING_COMMANDS,
} as const;

export type CommandName = keyof typeof COMMANDS;
type Loaded<Name extends CommandName> = Awaited<ReturnType<(typeof COMMANDS)[Name]>>;
export type InputOf<Name extends CommandName> = z.input<z.ZodMiniObject<Loaded<Name>['input']>>;
export type ResultOf<Name extends CommandName> = Awaited<ReturnType<Loaded<Name>['run']>>;

export const COMMAND_NAMES = Object.keys(COMMANDS) as CommandName[];

/** Subcommands that are typed otherwise than their message, such as `plan auto`. */
export const COMMAND_WORDS: Readonly<Record<string, CommandName>> = {
  ...AGENT_WORDS,
  ...CHAT_WORDS,

  ...EXCHANGE_WORDS,
  ...PLANNING_WORDS,
};

export const isCommandName = (name: unknown): name is CommandName =>
  typeof name === 'string' && Object.hasOwn(COMMANDS, name);

export const loadCommand = (name: CommandName): Promise<Command> =>
  COMMANDS[name]() as Promise<unknown> as Promise<Command>;
