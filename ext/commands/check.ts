import * as z from 'zod/mini';
import type { Problem } from '../model/task';
import { quoteTypedValues } from '../model/task-write';
import { compareText } from '../model/words';
import { change, defineCommand, optional } from './command';

const inFileOrder = (problems: Problem[]): Problem[] =>
  problems.sort((a, b) => compareText(a.path, b.path) || a.line - b.line);

export const check = defineCommand({
  summary: 'Report what is wrong with the files. Exits with 1 while an error remains',
  effect: 'write',
  input: {
    fix: optional(z.boolean(), 'Mend what has only one meaning: values that YAML wants in quotes'),
    github: optional(z.boolean(), 'Print annotations for GitHub Actions'),
  },
  cli: { examples: ['check', 'check --fix'] },
  async run({ fix }, context): Promise<{ problems: Problem[]; fixed?: string[] }> {
    if (!fix) return { problems: inFileOrder((await context.store.read()).problems) };
    const { changes } = await change(context, 'fix problems', (transaction) => {
      for (const { path, problems } of transaction.board.tasks) {
        if (problems.some((problem) => problem.code === 'needs-quotes')) transaction.rewrite(path, quoteTypedValues);
      }
    });
    return { problems: inFileOrder((await context.store.read()).problems), fixed: changes.map(({ path }) => path) };
  },
});
