import * as z from 'zod/mini';
import { quoteTypedValues } from '../model/editing/file-yaml';
import type { Problem } from '../model/task';
import { compareText } from '../model/words';
import { allProblems } from '../store/file-problems';
import { type Context, change, defineCommand, optional } from './command';

const problemsOf = async ({ store }: Context): Promise<Problem[]> =>
  allProblems(store, await store.read()).sort((a, b) => compareText(a.path, b.path) || a.line - b.line);

export const check = defineCommand({
  summary: 'Report what is wrong with the files. Exits with 1 while an error remains',
  effect: 'write',
  input: {
    fix: optional(z.boolean(), 'Mend what has only one meaning: values that YAML wants in quotes'),
    github: optional(z.boolean(), 'Print annotations for GitHub Actions'),
  },
  cli: { examples: ['check', 'check --fix'] },
  hasFailed: ({ problems }: { problems: Problem[]; fixed?: string[] }) =>
    problems.some(({ severity }) => severity === 'error'),
  async run({ fix }, context): Promise<{ problems: Problem[]; fixed?: string[] }> {
    if (!fix) return { problems: await problemsOf(context) };
    const { changes } = await change(context, 'fix problems', (transaction) => {
      for (const { path, code } of allProblems(context.store, transaction.board)) {
        const text = code === 'needs-quotes' ? transaction.read(path) : undefined;
        if (text !== undefined) transaction.write(path, quoteTypedValues(path, text));
      }
    });
    return { problems: await problemsOf(context), fixed: changes.map(({ path }) => path) };
  },
});
