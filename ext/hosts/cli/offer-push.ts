import { createInterface } from 'node:readline/promises';
import type { Context } from '../../commands/command';
import { type Publishing, publish } from '../../commands/git/finish';
import { openExternally } from './open-externally';
import { safeLine } from './terminal';

/** Asks a person at a terminal whether to push. Gives what `finish` has come to. */
export async function offerPush<Result extends Publishing>(finished: Result, context: Context): Promise<Result> {
  if (!finished.remote || finished.pushed) return finished;
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await prompt.question(
    safeLine(`Push ${finished.branch} to ${finished.remote}${finished.url ? ' and open a pull request' : ''}? [y/N] `),
  );
  prompt.close();
  if (!/^y/i.test(answer.trim())) return finished;
  const published = await publish.run({ id: finished.id }, context);
  // The address is printed too, for where no browser opens.
  if (published.url) await openExternally(published.url).catch(() => {});
  return { ...finished, ...published };
}
