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

const rowOf = (name: string, signature: Signature): [string, string] => [
  usageOf(name, signature),
  signature.summary.split('. ')[0] as string,
];

/** The commands that start with a word, such as `sprint`, without that word. */
const groupOf = (word: string): string[] =>
  Object.keys(COMMAND_WORDS).flatMap((words) => (words.startsWith(`${word} `) ? words.slice(word.length + 1) : []));

export async function groupHelp(word: string): Promise<string | undefined> {
  if (groupOf(word).length === 0) return undefined;
  const rows = [...(await allSubcommands())].flatMap(([name, signature]) =>
    name.split(' ')[0] === word ? [rowOf(name, signature)] : [],
  );
  return `${twoColumns(rows)}\n\n"agent-board ${word} COMMAND --help" gives a command's options.`;
}

export async function generalHelp(): Promise<string> {
  const rows = new Map<string, [string, string]>();
  for (const [name, signature] of await allSubcommands()) {
    const word = name.split(' ')[0] as string;
    rows.set(word, groupOf(word).length > 0 ? [`${word} …`, groupOf(word).join(', ')] : rowOf(name, signature));
  }
  return `A kanban board that is a folder of Markdown files.

Usage: agent-board COMMAND [--dir PATH] [--json]

${twoColumns([...rows.values()])}

Examples:
  agent-board init
  agent-board add "Add the login endpoint" --priority high
  agent-board serve

"agent-board COMMAND --help" gives a command's options.`;
}
