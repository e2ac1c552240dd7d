import type { RunResult } from '../../commands/runs/run-task';
import type { RunEvent } from '../../model/agents/run';
import { plural } from '../../model/words';
import type { Presenters } from './present';
import { type Colour, paint, safeLine, safeText, table, tell } from './terminal';

const COLOURS: Record<string, Colour> = {
  done: 'green',
  ok: 'green',
  failed: 'red',
  problem: 'red',
  interrupted: 'red',
  off: 'dim',
};
const firstLine = (text: string): string => text.split('\n')[0] as string;

const outcome = ({ id, state, branch, log, text, pending }: RunResult): string =>
  [
    `${paint('cyan', safeLine(id))} ${paint(COLOURS[state], state)}${branch ? ` on ${safeLine(branch)}` : ''}`,
    safeText(text),
    log && `Log: ${safeLine(log)}`,
    pending && safeLine(`${pending} waits for you. Start it with: agent-board run ${id}`),
  ]
    .filter(Boolean)
    .join('\n');

export const PRESENTERS: Presenters = {
  agents: (agents) => ({
    data: table(agents, [
      { title: 'AGENT', text: ({ id }) => id, colour: () => 'cyan' },
      { title: 'FROM', text: ({ path }) => path ?? 'built in', shrink: 1 },
      { title: 'BACKEND', text: ({ backend, model }) => [backend, model].filter(Boolean).join(' ') },
      { title: 'DOES', text: ({ description }) => description, shrink: 2 },
      { title: 'PROBLEM', text: ({ problems }) => problems[0]?.message ?? '', colour: () => 'red', shrink: 1 },
    ]),
  }),
  backends: (reports) => ({
    data: reports
      .map(({ id, problem, models, isConfirmed }) =>
        [
          `${paint('cyan', id)}: ${problem ? safeText(problem) : `available${isConfirmed ? ', approved here' : ''}`}`,
          ...models.map((model) => `  ${safeLine(model.id)} ${paint('dim', `${model.window} tokens`)}`),
        ].join('\n'),
      )
      .join('\n'),
  }),
  doctor: ({ findings }) => ({
    data: findings
      .map(
        ({ name, status, message }) =>
          `${paint(COLOURS[status], status.padEnd(8))}${name.padEnd(12)}${safeLine(message)}`,
      )
      .join('\n'),
  }),
  run: (result) => ({
    data: outcome(result),
    note:
      result.state === 'done'
        ? `Next: "agent-board merge ${result.id}", "run ${result.id} --feedback TEXT" or "discard ${result.id}".`
        : undefined,
  }),
  runReady: ({ runs, waiting }, _, { dryRun }) => ({
    data: [
      ...runs.map(outcome),
      ...waiting.map(({ id, waitsFor }) =>
        safeLine(waitsFor.length > 0 ? `${id} waits for ${waitsFor.join(', ')} to be merged` : `${id} is ready`),
      ),
    ].join('\n'),
    note:
      runs.length + waiting.length === 0
        ? 'No task is ready.'
        : waiting.length > 0 && !dryRun
          ? `Merge those, then run this again for the ${plural(waiting.length, 'task')} left.`
          : undefined,
  }),
  runs: (runs) =>
    runs.length === 0
      ? { note: 'No task has a run. Start one with: agent-board run ID' }
      : {
          data: table(runs, [
            { title: 'ID', text: ({ id }) => id, colour: () => 'cyan' },
            { title: 'AGENT', text: ({ agent, next }) => next?.agent ?? agent },
            { title: 'STATE', text: ({ state }) => state, colour: ({ state }) => COLOURS[state] },
            { title: 'NOTE', text: ({ text }) => firstLine(text), shrink: 1 },
            { title: 'LOG', text: ({ log }) => log ?? '', colour: () => 'dim' },
          ]),
        },
  stop: ({ id, state, branch }) => ({
    note: `The run of ${id} is ${state}.${branch ? ` Its work is on ${branch}.` : ''}`,
  }),
  discard: ({ branch, commit }) => ({
    note: `Deleted ${branch}. To bring it back: git branch ${branch} ${commit.slice(0, 12)}`,
  }),
};

/** The run whose answer is on the current line. */
let streaming: string | undefined;
const working = new Map<string, string>();

/** A lone run streams its text. Of several, only the steps show, each with its task. */
export function showRunEvent(event: RunEvent): void {
  const { id } = event;
  const say = (text: string): void => {
    tell(`${streaming ? '\n' : ''}${id}: ${text}`);
    streaming = undefined;
  };
  if ('text' in event) {
    if (working.size > 1) return;
    process.stderr.write(safeText(event.text));
    streaming = id;
  } else if ('state' in event) {
    const { state, text, agent, backend, model, worktree } = event.state;
    const line =
      state === 'queued'
        ? text
        : text === 'Reading the project'
          ? `${agent} with ${backend} (${model}) in ${worktree}`
          : undefined;
    if (line && line !== working.get(id)) say(line);
    if (line) working.set(id, line);
    else if (state !== 'running' && working.delete(id)) say(state);
  } else {
    const { entry } = event;
    if (entry.type === 'notice') say(entry.text);
    else if (entry.type === 'check')
      say(
        `${entry.name} ${entry.outcome} (${entry.detail})${entry.outcome === 'failed' ? `\n${entry.output.slice(-2000)}` : ''}`,
      );
    else if (entry.type === 'message' && entry.message.role === 'tool') {
      const { summary, outcome: how, content } = entry.message;
      say(how === 'done' ? summary : `${summary}: ${how}. ${content.split('\n').at(-1)?.slice(0, 200)}`);
    }
  }
}
