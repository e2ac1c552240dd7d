import { isFinished, type Stage } from '../stages';

/** Where a finished run moves its task, if anywhere. Only a merge takes a task out of review to done. */
export function stageAfter(stages: readonly Stage[], stage: Stage): Stage | undefined {
  const later = stages.slice(stages.findIndex(({ id }) => id === stage.id) + 1);
  const next = later.find(({ kind, agent }) => kind === 'review' || (agent !== undefined && !isFinished(kind)));
  if (next ?? stage.kind === 'review') return next;
  return stages.find(({ kind }) => kind === 'review') ?? stages.find(({ kind }) => kind === 'done');
}

/** Where a reviewer sends work back to. */
export function stageToMend(stages: readonly Stage[]): Stage | undefined {
  const active = stages.filter(({ kind }) => kind === 'active');
  return active.find(({ agent }) => agent !== undefined) ?? active[0];
}
