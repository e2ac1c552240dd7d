import { isFinished, type Stage } from '../stages';

/** Where a finished run moves its task, if anywhere. It is never an earlier stage, so a pipeline ends. Only a merge takes a task out of review to done. */
export function stageAfter(stages: readonly Stage[], stage: Stage): Stage | undefined {
  const later = stages.slice(stages.findIndex(({ id }) => id === stage.id) + 1);
  const next = later.find(({ kind, agent }) => kind === 'review' || (agent !== undefined && !isFinished(kind)));
  return next ?? (stages.some(({ kind }) => kind === 'review') ? undefined : later.find(({ kind }) => kind === 'done'));
}

/** Where an agent does its work, or gets it back from review: its own stage before review, or else the first active one. */
export function workStage(stages: readonly Stage[], agent: string): Stage | undefined {
  const review = stages.findIndex(({ kind }) => kind === 'review');
  const active = stages.filter(({ kind }, index) => kind === 'active' && (review < 0 || index < review));
  return active.find((stage) => stage.agent === agent) ?? active[0];
}
