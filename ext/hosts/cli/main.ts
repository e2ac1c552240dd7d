import { readFileSync } from 'node:fs';
import { version } from '../../../package.json';
import { dispatch, mayStartAgents } from '../../commands/dispatch';
import { COMMAND_WORDS, type CommandName, isCommandName, loadCommand, type ResultOf } from '../../commands/table';
import { BoardError, messageOf } from '../../model/errors';
import { didYouMean } from '../../model/words';
import { type BoardLocation, findBoardFolder, newBoardFolder } from '../../store/location';
import { MarkdownStateManager } from '../../store/markdown-state-manager';
import { parseInvocation } from './arguments';
import { PRESENTERS, type Presentation } from './present';
import { allSubcommands, commandNameOf, findSubcommand } from './subcommands';
import { isTerminal, print, safeJson, tell } from './terminal';

function readMessage(json: string): { type?: unknown } {
  try {
    return JSON.parse(json === '-' ? new TextDecoder().decode(readFileSync(0)) : json) ?? {};
  } catch (error) {
    throw new BoardError('usage', `The message is not JSON: ${messageOf(error)}`);
  }
}

/** The subcommand is the first word or two, which may follow `--json` or `--dir PATH`. */
function splitSubcommand(argv: string[]): [name: string | undefined, args: string[]] {
  const at = argv.findIndex((arg, index) => !arg.startsWith('-') && argv[index - 1] !== '--dir');
  if (at < 0) return [undefined, argv];
  const args = argv.toSpliced(at, 1);
  const pair = `${argv[at]} ${args[at]}`;
  if (Object.hasOwn(COMMAND_WORDS, pair)) return [pair, args.toSpliced(at, 1)];
  return argv[at] === 'help' ? splitSubcommand([...args, '--help']) : [argv[at], args];
}

type Presenter = (result: unknown, location: BoardLocation, input: unknown) => Presentation;

const OTHER_PRESENTERS = [
  async () => (await import('./present-git')).GIT_PRESENTERS,
  async () => (await import('./present-planning')).PRESENTERS,
  async () => (await import('./present-exchange')).PRESENTERS,
  async () => (await import('./present-agents')).PRESENTERS,
  async () => (await import('./present-chat')).PRESENTERS,
];

async function presenterFor(name: CommandName): Promise<Presenter | undefined> {
  let presenter = PRESENTERS[name];
  for (const load of OTHER_PRESENTERS) presenter ??= (await load())[name];
  return presenter as Presenter | undefined;
}

async function unknownSubcommand(name: string, [next = '']: string[]): Promise<BoardError> {
  const known = [...(await allSubcommands()).keys()];
  const group = known.filter((words) => words.startsWith(`${name} `));
  return new BoardError(
    'usage',
    group.length > 0
      ? `"${name}" takes one of: ${group.map((words) => words.slice(name.length + 1)).join(', ')}.${didYouMean(`${name} ${next}`, group)}`
      : `There is no command "${name}".${didYouMean(name, known)}`,
  );
}

/** Gives the exit status. */
async function run(argv: string[]): Promise<number> {
  const [name, args] = splitSubcommand(argv);
  if (name === undefined) {
    const wantsVersion = args.includes('--version') || args.includes('-v');
    const isAsked = wantsVersion || args.includes('--help') || args.includes('-h');
    (isAsked ? print : tell)(wantsVersion ? version : await (await import('./help')).generalHelp());
    return isAsked ? 0 : 2;
  }
  if (name === 'merge-driver') return (await import('./merge-driver')).runMergeDriver(args);
  const signature = await findSubcommand(name);
  const groupHelp =
    args.some((arg) => arg === '--help' || arg === '-h') && (await (await import('./help')).groupHelp(name));
  if (groupHelp) {
    print(groupHelp);
    return 0;
  }
  if (!signature) throw await unknownSubcommand(name, args);
  const { dir, json, help, fields } = parseInvocation(name, signature, args);
  if (help) {
    print((await import('./help')).commandHelp(name, signature));
    return 0;
  }

  if (name === 'completion') return (await import('./completion')).runCompletion(fields).then(() => 0);

  const message = name === 'call' ? readMessage(fields.message as string) : { ...fields, type: commandNameOf(name) };
  const store = new MarkdownStateManager(
    (message.type === 'init' ? newBoardFolder : findBoardFolder)(process.cwd(), dir),
  );
  if (name === 'serve') {
    await (await import('./serve')).serve(store, fields, json);
    return 0;
  }

  const command = isCommandName(message.type) ? await loadCommand(message.type) : undefined;
  const own = { store, programFolder: __dirname, warn: tell, isCommandLine: true };
  const isLong = command?.isLong ?? mayStartAgents(command, own);
  const live = isLong ? (await import('./live')).liveContext(json === true || name === 'call') : undefined;
  const context = { ...own, ...live };
  if (name === 'mcp')
    return (await import('../mcp/serve')).serveMcp({ ...context, isCommandLine: false }).then(() => 0);
  const canPrompt = !json && isTerminal && process.stdin.isTTY;
  if (name === 'sprint complete' && fields.moveTo === undefined && canPrompt)
    Object.assign(message, { moveTo: await (await import('./ask-carry-over')).askCarryOver(fields, context) });
  const present = json || name === 'call' ? undefined : await presenterFor(message.type as CommandName);
  let result = await dispatch(message, context)
    .finally(live?.end)
    .catch(async (error: unknown) => {
      const hasNoBoard = dir === undefined && error instanceof BoardError && error.code === 'no-board';
      throw hasNoBoard ? (await import('./no-board')).withExistingTasks(error, store.location) : error;
    });
  if (name === 'finish' && canPrompt)
    result = await (await import('./offer-push')).offerPush(result as ResultOf<'finish'>, context);
  const { data, note } = present?.(result, store.location, fields) ?? {
    data: safeJson(result, isTerminal ? 2 : undefined),
  };
  if (data) print(data);
  if (note) tell(note);
  store.saveIndex();
  return command?.hasFailed?.(result) ? 1 : 0;
}

run(process.argv.slice(2)).then(
  (status) => {
    process.exitCode = status;
  },
  (error: unknown) => {
    const isUsage = error instanceof BoardError && error.code === 'usage';
    tell(`agent-board: ${messageOf(error)}${isUsage ? '\nSee "agent-board --help".' : ''}`);
    process.exitCode = isUsage ? 2 : 1;
  },
);
