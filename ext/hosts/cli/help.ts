import { COMMAND_WORDS } from '../../commands/table';
import { COMMON_PARAMETERS, type Parameter, parametersOf, type Signature } from './arguments';
import { allSubcommands } from './subcommands';

function twoColumns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}

export function usageOf(name: string, signature: Signature): string {
  const parameters = parametersOf(signature);
  const words = (signature.cli?.positional ?? []).map((field) => {
    const { type, isOptional } = parameters.find((parameter) => parameter.field === field) as Parameter;
    const word = field.toUpperCase() + (type === 'several' ? '...' : '');
    return isOptional ? `[${word}]` : word;
  });
  return [name, ...words].join(' ');
}

/** Each parameter as it is typed, with what it does. */
export function parameterRows(
  signature: Signature,
  parameters: Parameter[] = parametersOf(signature),
): [string, string][] {
  return parameters.map(({ field, flag, type, description }) => {
    if (signature.cli?.positional?.includes(field)) return [field.toUpperCase(), description];
    const value = type === 'boolean' ? '' : type === 'number' ? ' N' : field === 'dir' ? ' PATH' : ' VALUE';
    return [`--${flag}${value}`, description + (type === 'list' ? ' (repeatable)' : '')];
  });
}

export function commandHelp(name: string, signature: Signature): string {
  const examples = signature.cli?.examples.map((example) => `  agent-board ${example}`).join('\n');
  const rows = parameterRows(signature, [...parametersOf(signature), ...COMMON_PARAMETERS]);
  return `${signature.summary}.\n\nUsage: agent-board ${usageOf(name, signature)} [options]\n\n${twoColumns(rows)}\n\nExamples:\n${examples}`;
}

async function commandList(isWanted: (name: string) => boolean): Promise<string> {
  const wanted = [...(await allSubcommands())].filter(([name]) => isWanted(name));
  return twoColumns(
    wanted.map(([name, signature]) => [usageOf(name, signature), signature.summary.split('. ')[0] as string]),
  );
}

/** For a word that starts several commands, such as `sprint`. */
export async function groupHelp(word: string): Promise<string | undefined> {
  if (!Object.keys(COMMAND_WORDS).some((words) => words.startsWith(`${word} `))) return undefined;
  const list = await commandList((name) => name.split(' ')[0] === word);
  return `${list}\n\n"agent-board ${word} COMMAND --help" gives a command's options.`;
}

export async function generalHelp(): Promise<string> {
  return `A kanban board that is a folder of Markdown files.

Usage: agent-board COMMAND [--dir PATH] [--json]

${await commandList(() => true)}

Examples:
  agent-board init
  agent-board add "Add the login endpoint" --priority high
  agent-board serve

"agent-board COMMAND --help" gives a command's options.`;
}
