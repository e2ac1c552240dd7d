import { readFileSync } from 'node:fs';
import { version } from '../../../package.json';
import { dispatch } from '../../commands/dispatch';
import type { CommandName, ResultOf } from '../../commands/table';
import { BoardError, messageOf } from '../../model/errors';
import { didYouMean } from '../../model/words';
import { type BoardLocation, findBoardFolder, newBoardFolder } from '../../store/location';
import { MarkdownStateManager } from '../../store/markdown-state-manager';
import { parseInvocation } from './arguments';
import { PRESENTERS, type Presentation } from './present';
import { allSubcommands, findSubcommand } from './subcommands';
import { isTerminal, print, safeJson, tell } from './terminal';

function readMessage(json: string): { type?: unknown } {
  try {
    return JSON.parse(json === '-' ? new TextDecoder().decode(readFileSync(0)) : json) ?? {};
  } catch (error) {
    throw new BoardError('usage', `The message is not JSON: ${messageOf(error)}`);
  }
}

/** The subcommand is the first word, which may follow `--json` or `--dir PATH`. */
function splitSubcommand(argv: string[]): [name: string | undefined, args: string[]] {
  const at = argv.findIndex((arg, index) => !arg.startsWith('-') && argv[index - 1] !== '--dir');
  if (at < 0) return [undefined, argv];
  const args = argv.toSpliced(at, 1);
  return argv[at] === 'help' ? splitSubcommand([...args, '--help']) : [argv[at], args];
}

function hasFailed(type: unknown, result: unknown): boolean {
  if (type === 'resolve') return (result as ResultOf<'resolve'>).conflicts.length > 0;
  return type === 'check' && (result as ResultOf<'check'>).problems.some((problem) => problem.severity === 'error');
}

type Presenter = (result: unknown, location: BoardLocation, input: unknown) => Presentation;

const presenterFor = async (name: CommandName): Promise<Presenter | undefined> =>
  (PRESENTERS[name] ?? (await import('./present-git')).GIT_PRESENTERS[name]) as Presenter | undefined;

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
  if (!signature)
    throw new BoardError('usage', `There is no command "${name}".${didYouMean(name, (await allSubcommands()).keys())}`);
  const { dir, json, help, fields } = parseInvocation(name, signature, args);
  if (help) {
    print((await import('./help')).commandHelp(name, signature));
    return 0;
  }

  const message = name === 'call' ? readMessage(fields.message as string) : { ...fields, type: name };
  const store = new MarkdownStateManager(
    (message.type === 'init' ? newBoardFolder : findBoardFolder)(process.cwd(), dir),
  );
  if (name === 'serve') {
    await (await import('./serve')).serve(store, fields, json);
    return 0;
  }

  const context = { store, programFolder: __dirname, warn: tell };
  let result = await dispatch(message, context);
  if (name === 'finish' && !json && isTerminal && process.stdin.isTTY)
    result = await (await import('./offer-push')).offerPush(result as ResultOf<'finish'>, context);
  const present = json ? undefined : await presenterFor(name as CommandName);
  const { data, note } = present?.(result, store.location, fields) ?? {
    data: safeJson(result, isTerminal ? 2 : undefined),
  };
  if (data) print(data);
  if (note) tell(note);
  store.saveIndex();
  return hasFailed(message.type, result) ? 1 : 0;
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
