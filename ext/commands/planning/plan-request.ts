import type { ModelChoice } from '../../ai/agent-loop';
import { tokensIn } from '../../ai/fit-window';
import { cutMiddle, estimateTokens, type Message } from '../../model/agents/conversation';
import type { Board } from '../../model/board';
import { BoardError } from '../../model/errors';
import { shorten } from '../../model/plan/wording';
import { jsonInAnswer } from '../../model/planning/answer';
import { isInScope } from '../../model/planning/planning';
import { type Proposal, withoutTask } from '../../model/planning/proposal';
import { mostRelated } from '../../model/planning/related';
import { describeStack } from '../../model/stack';
import type { Task } from '../../model/task';
import { fold } from '../../model/words';
import { requireAgent } from '../../store/agents';
import { describeTask } from '../../store/planning-context';
import { detectStack } from '../../store/stack';
import { askModel } from '../agents/choose-model';
import type { Context } from '../command';
import { checkedProposal } from './accept';
import { loadPlanning } from './groups';

export interface PlanPiece {
  kind: 'stack' | 'task';
  label: string;
  text: string;
}

const ATTEMPTS = 3;
const RELATED_TASKS = 40;

const FORMAT = `You have no tools here. Answer with one JSON object and nothing else, in this shape:

{"title": "A short name for the plan", "goal": "One sentence", "tasks": [{"id": "new-1", "title": "…", "description": "…", "priority": "high", "storyPoints": 3, "acceptanceCriteria": ["…"], "dependsOn": []}]}

"priority" is critical, high, medium or low. "dependsOn" lists ids: "new-1" for a task in your answer, or the id of one that is on the board. The dependencies must not form a cycle.`;

/** What the planner is told besides the requirement itself. */
export async function planRequest(
  context: Context,
  requirement: string,
): Promise<{ system: string; pieces: PlanPiece[] }> {
  const { store } = context;
  const { board, planning } = await loadPlanning(context);
  const existing = board.tasks.filter((task) => isInScope(planning.kindOf(task), task.archived));
  const openFirst = existing.sort((a, b) => Number(planning.isOpen(b)) - Number(planning.isOpen(a)));
  const related = mostRelated(requirement, openFirst, RELATED_TASKS);
  const stack = describeStack(detectStack(store.location.projectRoot));
  const tasks = `These tasks are on the board already. Do not propose them again, but depend on them where needed:\n${related.map(describeTask).join('\n')}`;
  return {
    system: `${requireAgent(store, 'planner').prompt}\n\n${FORMAT}`,
    pieces: [
      ...(stack ? [{ kind: 'stack', label: 'Stack', text: `The project's stack:\n${stack}` } as const] : []),
      ...(related.length > 0 ? [{ kind: 'task', label: 'Related tasks', text: tasks } as const] : []),
    ],
  };
}

/** A model that was told what exists may still propose it. What waited for the double waits for the real one. */
function withoutDoubles(proposal: Proposal, existing: readonly Task[]): Proposal {
  const byTitle = new Map(existing.map((task) => [fold(task.title), task]));
  let rest = proposal;
  for (const task of proposal.tasks) {
    const twin = byTitle.get(fold(task.title));
    if (twin)
      rest = {
        ...withoutTask(rest, task, [twin.id]),
        notes: [...(rest.notes ?? []), `Left out "${task.title}", which is ${twin.id} already.`],
      };
  }
  if (rest.tasks.length === 0)
    throw new BoardError('invalid', `All that the model proposed is on the board. ${rest.notes?.join(' ')}`);
  return rest;
}

function readAnswer(answer: string, board: Board): Proposal | BoardError {
  try {
    const { title, goal, tasks } = checkedProposal(jsonInAnswer(answer), board);
    return { title, goal, tasks };
  } catch (error) {
    if (error instanceof BoardError) return error;
    throw error;
  }
}

/** Asks until the answer is a valid proposal, and tells the model each time what was wrong. `parent` is a task to split. */
export async function askForProposal(
  context: Context,
  choice: ModelChoice,
  system: string,
  messages: readonly Message[],
  parent?: Task,
): Promise<Proposal> {
  const needed = estimateTokens(system) + tokensIn(messages);
  const { name, window } = choice.model;
  if (needed > window * 0.75)
    throw new BoardError(
      'invalid',
      `The request has about ${needed} tokens, which leaves no room for a plan in the ${window} of ${name}. Plan one part at a time, or use a larger model.`,
    );
  let correction: Message[] = [];
  for (let attempt = 1; ; attempt++) {
    context.emit?.({
      type: 'progress',
      text: attempt === 1 ? `Asking ${name}` : `Asking ${name} to mend its answer, try ${attempt} of ${ATTEMPTS}`,
    });
    const answer = await askModel(context, choice, system, [...messages, ...correction]);
    const board = await context.store.read();
    const outcome = readAnswer(answer, board);
    if (!(outcome instanceof BoardError)) {
      const rivals = board.tasks.filter(
        (task) =>
          !task.archived &&
          board.stageOf(task).kind !== 'cancelled' &&
          (!parent || board.parentOf(task)?.path === parent.path),
      );
      const title = outcome.title ?? shorten(outcome.tasks[0]?.title ?? '', 60);
      return withoutDoubles(parent ? { parent: parent.id, tasks: outcome.tasks } : { ...outcome, title }, rivals);
    }
    if (attempt === ATTEMPTS)
      throw new BoardError(
        'backend',
        `${name} gave no usable plan in ${ATTEMPTS} tries, and nothing was written. Try again, or use a larger model. The last fault: ${outcome.message}`,
      );
    correction = [
      { role: 'assistant', content: cutMiddle(answer, Math.max(200, window - needed)) || '(nothing)' },
      {
        role: 'user',
        content: `That cannot be used. ${outcome.message}\nAnswer again with the whole JSON object and nothing else.`,
      },
    ];
  }
}
