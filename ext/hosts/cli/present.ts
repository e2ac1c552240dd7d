import { relative } from 'node:path';
import type { TaskDetail } from '../../commands/show';
import type { CommandName, InputOf, ResultOf } from '../../commands/table';
import { firstError, type Problem, type Progress, type Task } from '../../model/task';
import { plural } from '../../model/words';
import type { BoardLocation } from '../../store/location';
import { githubAnnotations } from './annotations';
import { type Colour, paint, safeLine, safeText, table } from './terminal';

/** What a person reads: data for stdout, a note for stderr. */
export interface Presentation {
  data?: string;
  note?: string;
}

export type Presenters = {
  [Name in CommandName]?: (result: ResultOf<Name>, location: BoardLocation, input: InputOf<Name>) => Presentation;
};

const PRIORITY_COLOURS: Record<string, Colour> = { critical: 'red', high: 'yellow', low: 'dim' };
export const fraction = (progress: Progress | null): string => (progress ? `${progress.done}/${progress.total}` : '');

function stateOf(task: Task): string {
  const error = firstError(task);
  if (error) return `error: ${error.code}`;
  return task.archived ? 'archived' : task.blockedBy.length > 0 ? `blocked by ${task.blockedBy.join(', ')}` : '';
}

export function taskTable(tasks: Task[]): Presentation {
  if (tasks.length === 0) return { note: 'No tasks found. Add one with: agent-board add "Title"' };
  return {
    data: table(tasks, [
      { title: 'ID', text: (task) => task.id, colour: () => 'cyan' },
      { title: 'STAGE', text: (task) => task.stage },
      {
        title: 'PRIORITY',
        text: (task) => task.priority ?? '',
        colour: (task) => PRIORITY_COLOURS[task.priority ?? ''],
      },
      { title: 'PTS', text: (task) => String(task.points ?? '') },
      { title: 'TITLE', text: (task) => task.title, shrink: 1 },
      { title: 'PEOPLE', text: (task) => task.assignees.join(', '), shrink: 4 },
      { title: 'LABELS', text: (task) => task.labels.join(', '), colour: () => 'dim', shrink: 4 },
      { title: 'NOTE', text: stateOf, colour: (task) => (firstError(task) ? 'red' : 'yellow'), shrink: 1 },
    ]),
  };
}

const fromHere = (location: BoardLocation, path: string): string => relative('', location.absolute(path)) || '.';

function problemLine({ path, line, severity, code, message }: Problem, location: BoardLocation): string {
  const label = paint(severity === 'error' ? 'red' : 'yellow', severity);
  return `${safeLine(fromHere(location, path))}:${line}: ${label}: ${safeLine(message)} ${paint('dim', `[${code}]`)}`;
}

function detail(task: TaskDetail, location: BoardLocation): Presentation {
  const fields = Object.entries({
    Stage: task.stage + (task.archived ? ' (archived)' : ''),
    Priority: task.priority,
    Points: task.points,
    Assignees: task.assignees.join(', '),
    Labels: task.labels.join(', '),
    'Depends on': task.dependsOn.map((id) => (task.blockedBy.includes(id) ? `${id} (blocking)` : id)).join(', '),
    Blocks: task.blocks.join(', '),
    Parent: task.parent,
    Subtasks:
      task.subtasks.length > 0 ? `${task.subtasks.join(', ')} (${fraction(task.subtaskProgress) || 'none'} done)` : '',
    Criteria: fraction(task.criteriaProgress),
    Sprint: task.sprint,
    Plan: task.plan,
    Workspace: task.workspace,
    Due: task.due,
    Created: task.created,
    File: fromHere(location, task.path),
  }).filter(([, value]) => value !== null && value !== '');
  const parts = [
    `${paint('cyan', safeLine(task.id))}  ${paint('bold', safeLine(task.title))}`,
    fields.map(([name, value]) => `${paint('dim', name.padEnd(11))}${safeLine(String(value))}`).join('\n'),
    task.problems.map((problem) => problemLine(problem, location)).join('\n'),
    safeText(task.body).trim(),
  ];
  return { data: parts.filter(Boolean).join('\n\n') };
}

export const changed =
  (verb: string) =>
  (result: Task | Task[]): Presentation => ({
    data: [result]
      .flat()
      .map((task) => `${verb} ${paint('cyan', safeLine(task.id))} ${safeLine(`(${task.stage}): ${task.title}`)}`)
      .join('\n'),
  });

export const PRESENTERS: Presenters = {
  init: ({ created, workflow, mergeDriver, agents }, location) => {
    const extras = [
      ...(agents ? [agents.note] : []),
      ...(mergeDriver ? ['Git now merges the tasks in this clone by field.'] : []),
      ...(workflow.length > 0 ? [`Wrote ${workflow.join(' and ')}. Commit them on your base branch.`] : []),
    ];
    const board = `${created.length > 0 ? 'Created a board' : 'There is already a board'} in ${fromHere(location, '')}. Add a task with: agent-board add "Title"`;
    return { note: [...(created.length > 0 || extras.length === 0 ? [board] : []), ...extras].join('\n') };
  },
  list: taskTable,
  search: (tasks) => (tasks.length > 0 ? taskTable(tasks) : { note: 'No task matches.' }),
  show: detail,
  add: changed('Added'),
  edit: changed('Edited'),
  move: changed('Moved'),
  archive: changed('Archived'),
  restore: changed('Restored'),
  check: ({ problems, fixed }, location, { github }) => {
    const errors = problems.filter((problem) => problem.severity === 'error').length;
    const count =
      problems.length > 0
        ? `${plural(errors, 'error')}, ${plural(problems.length - errors, 'warning')}.`
        : 'No problems.';
    return {
      data: github
        ? githubAnnotations(problems, location)
        : problems.map((problem) => problemLine(problem, location)).join('\n'),
      note: fixed ? `Mended ${plural(fixed.length, 'file')}. ${count}` : count,
    };
  },
};
