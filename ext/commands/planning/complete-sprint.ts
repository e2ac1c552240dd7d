import * as z from 'zod/mini';
import { today } from '../../model/dates';
import { BoardError } from '../../model/errors';
import { burndownSeries } from '../../model/insights/burndown';
import { outcomesOf } from '../../model/insights/sprint-facts';
import { type Planning, totalPoints } from '../../model/planning/planning';
import { recordResult, type Sprint } from '../../model/planning/sprint';
import { fold } from '../../model/words';
import type { Transaction } from '../../store/transaction';
import { defineCommand, optional } from '../command';
import { activeSprintRef, assign, changePlanning, uncompleted } from './groups';
import { pastOf, readHistory } from './past';
import { addSprint, type SprintDetail, sprintDetail } from './sprints';

export interface CompletedSprint extends SprintDetail {
  velocity: number;
  /** The sprint that the unfinished tasks went to, or null for the backlog. */
  movedTo: string | null;
}

export function completable({ sprints }: Planning, ref: string | undefined): Sprint {
  const sprint = uncompleted(sprints.resolve(ref));
  if (sprint.status === 'active') return sprint;
  throw new BoardError('invalid', `${sprint.name} has not started, so it cannot be completed.`);
}

function destination(
  transaction: Transaction,
  planning: Planning,
  sprint: Sprint,
  moveTo: string,
  isNeeded: boolean,
): string | null {
  if (['', 'backlog', 'none'].includes(fold(moveTo))) return null;
  if (fold(moveTo) === 'next') {
    const { durationDays } = sprint;
    return planning.nextSprint?.id ?? (isNeeded ? addSprint(transaction, planning, undefined, { durationDays }) : null);
  }
  const target = uncompleted(planning.sprints.resolve(moveTo));
  if (target === sprint)
    throw new BoardError('invalid', 'Unfinished tasks cannot stay in the sprint that is completed.');
  return target.id;
}

export const completeSprint = defineCommand({
  summary: 'Complete a sprint and record its velocity. At a terminal it asks where unfinished tasks go',
  effect: 'write',
  isLong: true,
  input: {
    sprintId: activeSprintRef,
    moveTo: optional(
      z.string(),
      'For unfinished tasks: "backlog" (the default), a sprint, or "next", which creates one if need be',
    ),
  },
  cli: { positional: ['sprintId'], examples: ['sprint complete', 'sprint complete --move-to next'] },
  async run({ sprintId, moveTo = 'backlog' }, context): Promise<CompletedSprint> {
    const history = await readHistory(context);
    const { id, ...outcome } = await changePlanning(context, 'complete sprint', (transaction, planning) => {
      const sprint = completable(planning, sprintId);
      const past = pastOf(transaction.board, planning, history);
      const { done, carriedOver } = outcomesOf(sprint, past);
      const velocity = totalPoints(done);
      const burndown = burndownSeries(sprint, planning, past.timelines);
      const movedTo = destination(transaction, planning, sprint, moveTo, carriedOver.length > 0);
      transaction.rewrite(sprint.path, (text) =>
        recordResult(text, { completed: today(), velocity, burndown, done, carriedOver }),
      );
      assign(
        transaction,
        'sprint',
        planning.tasksOf(sprint).filter((task) => planning.isOpen(task)),
        movedTo,
      );
      return { id: sprint.id, velocity, movedTo };
    });
    return { ...(await sprintDetail(context, id)), ...outcome };
  },
});
