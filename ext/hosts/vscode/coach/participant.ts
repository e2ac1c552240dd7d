import type * as vscode from 'vscode';
import type { CommandName, InputOf, ResultOf } from '../../../commands/table';
import { requireTrust } from '../../../git/run';
import { BoardError, messageOf } from '../../../model/errors';
import type { Task } from '../../../model/task';
import { plural } from '../../../model/words';
import { adviceIn, inEditorWords } from '../../session/advice';
import { currentTask } from '../status-bar';
import { coachedAnswer } from './coached-answer';
import { button, controlsOf, escaped, type Reply } from './reply';

const MOST_MATCHES = 5;

const HELP = `Ask for code or about the code, such as *add a date picker to the booking form*.

- \`/plan\` and a requirement proposes tasks.
- \`/next\` says which task to do next.
- \`/task\` and an id shows a task, or asks about it if more words follow. Other words find or add one.`;

const call = <Name extends CommandName>(reply: Reply, type: Name, input: InputOf<Name>): Promise<ResultOf<Name>> =>
  reply.palette.current.board.run({ ...input, type }, controlsOf(reply)) as Promise<ResultOf<Name>>;

const sizeOf = (points: number | null): string | false => points !== null && plural(points, 'point');

function heading({ id, title, stage, priority, points, blockedBy }: Task): string {
  const facts = [stage, priority, sizeOf(points), blockedBy.length > 0 && `blocked by ${blockedBy.join(', ')}`];
  return `**${escaped(`${id} ${title}`)}** (${escaped(facts.filter(Boolean).join(', '))})`;
}

const list = (lines: string[]): string => `\n\n${lines.map((line) => `- ${line}`).join('\n')}\n\n`;

async function next(reply: Reply, filter: string): Promise<undefined> {
  const task = await call(reply, 'next', { filter });
  if (!task) return void reply.stream.markdown('No task is ready. Make some with `/plan`, or add one with `/task`.');
  reply.stream.markdown(heading(task) + list(task.reasons.map(escaped)));
  button(reply, `Open ${task.id}`, 'coach.showTask', task.path);
}

async function plan(reply: Reply, requirement: string): Promise<undefined> {
  if (!requirement) return void reply.stream.markdown('Say what to plan, such as `/plan let guests cancel a booking`.');
  const proposal = await call(reply, 'autoPlan', { requirement });
  const titles = new Map(proposal.tasks.map(({ id, title }) => [id, title]));
  const lines = proposal.tasks.map(({ title, priority, storyPoints, dependsOn }) => {
    const after = dependsOn.length > 0 && `after ${dependsOn.map((id) => titles.get(id) ?? id).join(', ')}`;
    const facts = [priority, sizeOf(storyPoints), after].filter(Boolean).join(', ');
    return `**${escaped(title)}**${facts && ` (${escaped(facts)})`}`;
  });
  reply.stream.markdown(
    `${escaped(proposal.title ?? 'Proposed tasks')}${list(lines)}Nothing is written until you accept them.`,
  );
  button(reply, `Review ${plural(lines.length, 'task')}`, 'coach.review', proposal);
}

async function findOrAdd(reply: Reply, words: string): Promise<undefined> {
  const found = (await call(reply, 'search', { text: words })).slice(0, MOST_MATCHES);
  reply.stream.markdown(found.length > 0 ? `These tasks match:${list(found.map(heading))}` : 'No task matches that.');
  for (const { id, path } of found.slice(0, 1)) button(reply, `Open ${id}`, 'coach.showTask', path);
  button(reply, 'Add it as a new task', 'coach.addTask', words);
}

async function task(reply: Reply, words: string): Promise<vscode.ChatResult | undefined> {
  const { board } = reply.palette.current;
  const [, first = '', rest = ''] = /^#?([^\s:,]*)[\s:,]*(.*)$/s.exec(words) ?? [];
  // "3 new icons" is a title, where "3" and "TASK-3 add tests" name a task.
  const isId = /^[\w-]*\d[\d.]*$/.test(first) && (rest === '' || /^[a-z]+-\d/i.test(first));
  const named = (await board.store.read()).find(first);
  if (words && !isId && !(named && rest === '')) return findOrAdd(reply, words);
  const id = first || (await currentTask(board))?.path;
  if (!id)
    return void reply.stream.markdown('Name a task, as in `/task TASK-7`. No task has the branch that is checked out.');
  const detail = await call(reply, 'show', { id });
  const text = `The task, ${detail.id}: ${detail.title}\n\n${detail.body.trim()}`;
  if (rest) return coachedAnswer(reply, rest, { id: 'task', kind: 'coaching', label: detail.id, text }, detail.title);
  const criteria = detail.criteria.map(({ text, done }) => `${done ? '☑' : '☐'} ${escaped(text)}`);
  reply.stream.markdown(`${heading(detail)}\n\n${detail.description}${list(criteria)}`);
  button(reply, `Open ${detail.id}`, 'coach.showTask', detail.path);
}

const COMMANDS: Record<string, (reply: Reply, words: string) => Promise<vscode.ChatResult | undefined>> = {
  plan,
  next,
  task,
};

export async function answer(reply: Reply): Promise<vscode.ChatResult | undefined> {
  const { request, status, stream, token } = reply;
  const command = COMMANDS[request.command ?? ''];
  if (!command && !request.prompt.trim()) return void stream.markdown(HELP);
  status.set({ isBusy: true });
  try {
    if (!command) requireTrust();
    const result = await (command ? command(reply, request.prompt.trim()) : coachedAnswer(reply, request.prompt));
    status.set({});
    return result;
  } catch (error) {
    const code = error instanceof BoardError ? error.code : undefined;
    status.set({ failure: code === 'backend' ? messageOf(error) : undefined });
    for (const { label, command, argument } of adviceIn(messageOf(error)))
      stream.button({ title: label, command, arguments: argument ? [argument] : [] });
    return token.isCancellationRequested
      ? undefined
      : { errorDetails: { message: escaped(inEditorWords(messageOf(error))) } };
  }
}
