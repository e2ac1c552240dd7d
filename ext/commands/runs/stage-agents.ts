import { isLive } from '../../model/agents/run';
import type { Board } from '../../model/board';
import { messageOf } from '../../model/errors';
import { isFinished } from '../../model/stages';
import type { Task } from '../../model/task';
import { RunStates } from '../../store/run-states';
import type { Context } from '../command';
import { RunReporter } from './run-recorder';
import { runTask } from './run-task';

/** Starts the agents of the stages that a person has just moved tasks into. A page does not wait for them; a terminal does. */
export async function startStageAgents(context: Context, before: Board, moved: readonly Task[]): Promise<void> {
  const states = new RunStates(context.store.location);
  const start = async (task: Task): Promise<void> => {
    const stage = before.stages.find(({ id }) => id === task.stage);
    const previous = states.of(task.id);
    if (
      !stage?.agent ||
      isFinished(stage.kind) ||
      before.at(task.path)?.stage === stage.id ||
      (previous && isLive(previous))
    )
      return;
    const step = { agent: stage.agent, stage: stage.id };
    if (stage.approval) {
      const [{ id, title }, agent] = [task, previous?.agent ?? stage.agent];
      RunReporter.begin(context, previous, {
        id,
        title,
        agent,
        state: 'pending',
        text: `Moved to ${stage.name}.`,
        next: step,
      });
      if (!context.background)
        context.warn?.(`${stage.agent} waits for you. Start it with: agent-board run ${task.id}`);
      return;
    }
    // In a page the card shows how it went.
    const outcome = await runTask(context, task, step, { allow: [] }).then(() => undefined, messageOf);
    if (outcome && !context.background)
      context.warn?.(`${task.id} was moved, but ${stage.agent} did not start. ${outcome}`);
  };
  const all = Promise.all(moved.map(start));
  if (context.background) all.catch((error: unknown) => context.warn?.(messageOf(error)));
  else await all;
}
