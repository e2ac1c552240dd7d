import type { ModelChoice } from '../../ai/agent-loop';
import { countRequest, prepareTurn, rememberWritten } from '../../ai/coach/pipeline';
import type { ContextPiece } from '../../model/agents/run';
import type { Context } from '../command';
import { boardWith } from '../git/task-branch';
import { readBody } from '../show';
import type { RunCheckout } from './run-checkout';

export interface CoachedRun {
  choice: ModelChoice;
  pieces: ContextPiece[];
  summary: string;
  remember(checkout: RunCheckout): Promise<void>;
}

/** The coach's related code and choice of model. What is open in the editor has nothing to do with a task, so it stays out. */
export async function coachRun(
  context: Context,
  path: string,
  choice: ModelChoice,
  feedback = '',
): Promise<CoachedRun> {
  const { store, signal } = context;
  const { title } = (await boardWith(store, path)).resolve(path);
  const { tiers, user } = context.coachOptions?.() ?? {};
  const prompt = [title, readBody(store.readFile(path)?.text ?? '').description, feedback].filter(Boolean).join('\n\n');
  const models = choice.isNamed ? undefined : await choice.backend.models();
  const turn = await prepareTurn({ store, signal, prompt, tiers, user, models, generateAnyway: true });
  await countRequest(turn);
  return {
    choice: turn.route ? { ...choice, model: await choice.backend.model(turn.route.model) } : choice,
    pieces: turn.pieces.filter(({ kind }) => kind === 'snippet'),
    summary: ['Coach:', turn.summary, turn.route?.reason].filter(Boolean).join(' '),
    async remember({ git, found }) {
      const changes = await git.changes([`${found.base.commit}...HEAD`]);
      await rememberWritten(
        turn,
        git.root,
        changes.map((change) => change.path),
      );
    },
  };
}
