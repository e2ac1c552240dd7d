import { tryGit } from '../../git/run';
import { messageOf } from '../../model/errors';
import { plural } from '../../model/words';
import { findAgent, readAgents } from '../../store/agents';
import { BoardRepository } from '../../store/versions/board-repository';
import { type Context, defineCommand } from '../command';
import { trust } from '../trust';
import { backends } from './backends';

export interface Finding {
  name: string;
  /** `off` is for something optional that is not set up. */
  status: 'ok' | 'off' | 'problem';
  message: string;
}

async function checked(name: string, check: () => Promise<string>): Promise<Finding> {
  return check().then(
    (message) => ({ name, status: 'ok', message }),
    (error: unknown) => ({ name, status: 'problem', message: messageOf(error) }),
  );
}

async function checkGit({ store }: Context): Promise<string> {
  const version = (await tryGit(store.location.repository?.root ?? process.cwd(), ['--version'])).stdout
    .toString()
    .trim();
  const { git } = new BoardRepository(store);
  const base = (await git.refs()).base(store.settings.read().git.base);
  await git.run(['var', 'GIT_COMMITTER_IDENT']);
  return `${version}. Task branches start from ${base.name}.`;
}

async function checkBoard({ store }: Context): Promise<string> {
  const board = await store.read();
  const agents = readAgents(store);
  const errors = [...board.problems, ...agents.flatMap(({ problems }) => problems)].filter(
    ({ severity }) => severity === 'error',
  );
  const [first] = errors;
  if (first)
    throw new Error(`${plural(errors.length, 'error')}, such as ${first.path}:${first.line}: ${first.message}`);
  const stage = board.stages.find(({ agent }) => agent !== undefined && !findAgent(agents, agent));
  if (stage) throw new Error(`The stage ${stage.id} names the agent "${stage.agent}", and there is none.`);
  return `${plural(board.tasks.length, 'task')} and ${plural(agents.length, 'agent')}.`;
}

async function checkBackends(context: Context): Promise<Finding[]> {
  const chosen = context.store.settings.read().backend;
  return (await backends.run({}, context)).map(({ id, problem, models, isConfirmed }) => ({
    name: id,
    status: problem === null ? 'ok' : id === chosen ? 'problem' : 'off',
    message:
      problem ??
      `${plural(models.length, 'model')}. ${isConfirmed ? 'Approved' : 'Not yet approved'} for this repository.`,
  }));
}

export const doctor = defineCommand({
  summary: 'Check git, the board and each backend, and say how to fix what is wrong',
  effect: 'execute',
  input: {},
  cli: { examples: ['doctor'] },
  hasFailed: ({ findings }: { findings: Finding[] }) => findings.some(({ status }) => status === 'problem'),
  async run(_, context): Promise<{ findings: Finding[] }> {
    const [git, board, each] = await Promise.all([
      checked('git', () => checkGit(context)),
      checked('board', () => checkBoard(context)),
      checkBackends(context).catch((error: unknown): Finding[] => [
        { name: 'backends', status: 'problem', message: messageOf(error) },
      ]),
    ]);
    const { waiting } = context.store.exists ? await trust.run({}, context) : { waiting: [] };
    const approvals: Finding[] =
      waiting.length > 0
        ? [
            {
              name: 'approvals',
              status: 'off',
              message: `Not used until you approve them with "agent-board trust": ${waiting.join(', ')}`,
            },
          ]
        : [];
    return { findings: [git, board, ...approvals, ...each] };
  },
});
