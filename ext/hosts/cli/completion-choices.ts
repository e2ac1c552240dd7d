import type * as z from 'zod/mini';
import type { Board } from '../../model/board';
import { uniqueBy } from '../../model/collections';
import type { Task } from '../../model/task';
import { PRIORITIES } from '../../model/vocabulary';
import { findBoardFolder } from '../../store/location';
import { MarkdownStateManager } from '../../store/markdown-state-manager';
import { COMMON_PARAMETERS, type Parameter, parametersOf } from './arguments';
import { allSubcommands } from './subcommands';

type Choice = [value: string, description: string];

const plain = (values: Iterable<unknown>): Choice[] =>
  [...new Set(values)].filter(Boolean).map((value) => [String(value), '']);

function fromBoard(board: Board, command: string, flag: string): Choice[] {
  const used = (valuesOf: (task: Task) => readonly string[] | string | null): Choice[] =>
    plain(board.tasks.flatMap(valuesOf));
  if (/^(id|task(s|-id)?|parent|before|after|(remove-)?depends-on)$/.test(flag))
    return board
      .sort(board.tasks.filter((task) => task.archived === (command === 'restore')))
      .map(({ id, title }) => [id, title]);
  if (flag === 'stage') return board.stages.map(({ id, name }) => [id, name]);
  if (flag === 'priority') return plain(PRIORITIES);
  if (flag.endsWith('label')) return used((task) => task.labels);
  if (flag.endsWith('assignee')) return used((task) => task.assignees);
  if (/^sprint(-id)?$/.test(flag)) return used((task) => task.sprint);
  return /^plan(-id)?$/.test(flag) ? used((task) => task.plan) : [];
}

function fixedValues(schema: z.core.$ZodType | undefined): Choice[] | undefined {
  const values = schema?._zod.values;
  return values && plain(values);
}

/** The positional words, the options' values, and the option that waits for its value. */
function readWords(words: string[], parameters: Parameter[]): { plainWords: string[]; dir?: string; open?: Parameter } {
  const read: ReturnType<typeof readWords> = { plainWords: [] };
  for (const word of words) {
    const { open } = read;
    read.open = open ? undefined : parameters.find(({ flag, type }) => word === `--${flag}` && type !== 'boolean');
    if (open?.field === 'dir') read.dir = word;
    else if (!open && !word.startsWith('--')) read.plainWords.push(word);
  }
  return read;
}

async function allChoices(before: string[], current: string): Promise<Choice[]> {
  const subcommands = await allSubcommands();
  const { plainWords: start, open: common } = readWords(before, COMMON_PARAMETERS);
  const name = [start.slice(0, 2).join(' '), start[0]].find((words) => subcommands.has(words ?? '')) ?? '';
  const signature = subcommands.get(name);
  const nextWords = [...subcommands].flatMap(([words, { summary }]): Choice[] => {
    const parts = words.split(' ');
    const next = start.every((word, index) => word === parts[index]) ? parts[start.length] : undefined;
    return next ? [[next, summary.split('. ')[0] as string]] : [];
  });
  const parameters = [...(signature ? parametersOf(signature) : []), ...COMMON_PARAMETERS];
  const positional = (signature?.cli?.positional ?? []).flatMap((field) =>
    parameters.filter((known) => known.field === field),
  );
  const { plainWords, dir, open } = readWords(before, parameters);
  if (!open && current.startsWith('-'))
    return parameters
      .filter((known) => !positional.includes(known))
      .map(({ flag, description }) => [`--${flag}`, description]);
  if (common) return [];

  const wanted =
    open ?? positional[plainWords.length - name.split(' ').length] ?? positional.find(({ type }) => type === 'several');
  if (!wanted) return nextWords;
  const store = new MarkdownStateManager(findBoardFolder(process.cwd(), dir));
  const values = fixedValues(signature?.input[wanted.field]) ?? fromBoard(await store.refresh(), name, wanted.flag);
  return open ? values : [...nextWords, ...values];
}

/** What the last of these words may become. */
export async function choicesAfter(typed: string[]): Promise<Choice[]> {
  // `--stage=todo` is three words to bash, and one to the others.
  const words = typed.flatMap((word, index) => {
    if (word === '=') return index === typed.length - 1 ? '' : [];
    return /^(--[a-z-]+)=(.*)/.exec(word)?.slice(1) ?? word;
  });
  const option = /^--[a-z-]+=/.exec(typed.at(-1) ?? '')?.[0] ?? '';
  const current = (words.at(-1) ?? '').toLowerCase();
  return uniqueBy(await allChoices(words.slice(0, -1), current), ([value]) => value)
    .filter(([value]) => value.toLowerCase().startsWith(current))
    .map(([value, description]) => [option + value, description]);
}
