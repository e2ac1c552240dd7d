import { DEFAULT_AGENT } from '../../model/agents/built-in';
import { stageAfter, workStage } from '../../model/agents/pipeline';
import type { Stage } from '../../model/stages';
import { plural } from '../../model/words';
import type { AgentWork } from './agent-work';

/** How one agent's work ended, and what follows from that. */
export interface Ending {
  state: 'done' | 'failed' | 'stopped';
  /** Why the work is not handed in, if it is not. */
  obstacle?: string;
  /** Where the task goes. */
  movedTo?: Stage;
  /** What a reviewer wants changed. */
  sendBack?: string;
}

export const handedIn = (stages: readonly Stage[], stage: Stage): Ending => ({
  state: 'done',
  movedTo: stageAfter(stages, stage),
});

export function sentBack(
  stages: readonly Stage[],
  sendBack: string,
  isAllowed: boolean,
  author = DEFAULT_AGENT,
): Ending {
  return isAllowed
    ? { state: 'done', sendBack, obstacle: `Sent back: ${sendBack}`, movedTo: workStage(stages, author) }
    : { state: 'done', sendBack, obstacle: `Still wants changes, and may not send it back again: ${sendBack}` };
}

/** What a person should know that the agent's own report may not say. */
export function notesOn({ checks: { setup, verify }, unapproved }: AgentWork, leftOut: readonly string[]): string[] {
  return [
    ...[setup, verify].map((check) => check?.outcome === 'skipped' && `${check.name} was skipped: ${check.detail}.`),
    verify?.outcome === 'passed' && 'verify passed.',
    leftOut.length > 0 &&
      `Not committed, since they may hold secrets: ${leftOut.slice(0, 20).join(', ')}. If they belong on the branch, commit them in its worktree.`,
    unapproved > 0 && `${plural(unapproved, 'tool call')} had no permission. See --allow.`,
  ].filter((note) => note !== false);
}
