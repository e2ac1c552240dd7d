import type { Permissions } from '../../ai/permissions';
import { runShell } from '../../ai/tools/shell';
import type { RunEntry } from '../../model/agents/run';
import { BoardError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { requireApproval } from '../agents/choose-model';
import type { Context } from '../command';

export type Check = RunEntry & { type: 'check' };

const PURPOSES = { setup: 'to prepare each new worktree', verify: "to check each run's work" };

/** Runs `setup` or `verify` from `board.yaml`, or says why it may not. */
export async function runCheck(
  context: Context & { signal: AbortSignal },
  name: Check['name'],
  command: string,
  { root, owner, permissions, onStart }: { root: string; owner: string; permissions: Permissions; onStart(): void },
): Promise<Check> {
  const result = (outcome: Check['outcome'], detail: string, output = ''): Check => ({
    type: 'check',
    name,
    command,
    outcome,
    detail,
    output,
  });
  try {
    await requireApproval(context, 'commands', command, {
      title: `Let this board run a command ${PURPOSES[name]}?`,
      detail: command,
      note: `It is "${name}" in board.yaml.`,
      owner,
    });
  } catch (error) {
    if (!(error instanceof BoardError && error.code === 'unapproved')) throw error;
    return result('skipped', 'the command is not approved; see "agent-board trust"');
  }
  const question = {
    kind: 'shell' as const,
    title: `Run ${name}`,
    detail: command,
    note: 'It runs code that the agent wrote and nobody has looked at.',
  };
  const denial = permissions.hasUnseenWrites ? await permissions.denial(question, context.signal) : undefined;
  if (denial)
    return result(
      'skipped',
      denial.outcome === 'rejected'
        ? 'rejected by the user'
        : 'it would run code that nobody has looked at, which needs --allow shell',
    );
  onStart();
  const { isOk, ending, output } = await runShell(command, root, LIMITS.longestCommandSeconds, context.signal);
  return result(isOk ? 'passed' : 'failed', ending, output);
}
