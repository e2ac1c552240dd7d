import { markdownText } from '../plan/markdown';
import { dateOf, dayOf } from '../planning/days';
import { NextTasks } from '../planning/next';
import { progressLine, sprintTime } from '../planning/wording';
import type { Task } from '../task';
import { finishes } from './flow';
import { historyNote, type Past } from './insights';
import { markdownList } from './sprint-facts';

const NEXT_SHOWN = 3;

const taskLine = ({ id, title, assignees }: Task): string =>
  `${id} ${title}${assignees.length > 0 ? ` (${assignees.join(', ')})` : ''}`;

export function standUp(past: Past, since: string): string {
  const { board, planning, timelines } = past;
  const today = dateOf(timelines.today);
  const sprint = planning.sprints.current;
  const inSprint = new Set(sprint && planning.tasksOf(sprint));
  const open = board.sort(board.tasks.filter((task) => planning.isOpen(task)));
  const ofKind = (kind: string): string[] => open.filter((task) => planning.kindOf(task) === kind).map(taskLine);
  const done = finishes(timelines).filter(({ day }) => day >= dayOf(since));
  // The backlog waits for other work as a matter of course.
  const stuck = open.filter(
    (task) => task.blockedBy.length > 0 && (inSprint.has(task) || planning.kindOf(task) !== 'backlog'),
  );
  const next = new NextTasks(board, planning).rank(open.filter(({ ready }) => ready)).slice(0, NEXT_SHOWN);
  const lists = [
    ...markdownList(
      `Done since ${since}`,
      done.map(({ task }) => taskLine(task)),
    ),
    ...markdownList('In progress', ofKind('active')),
    ...markdownList('In review', ofKind('review')),
    ...markdownList(
      'Blocked',
      stuck.map((task) => `${taskLine(task)} waits for ${task.blockedBy.join(', ')}`),
    ),
    ...markdownList('Next up', next.map(taskLine)),
  ];
  const notes = [
    sprint && `${sprint.name}, ${sprintTime(sprint, today)}: ${progressLine(planning.progressOf(sprint))}.`,
    historyNote(past),
    lists.length === 0 && 'Nothing is done, under way or ready.',
  ];
  return [`# Stand-up, ${today}`, ...notes.flatMap((note) => (note ? markdownText(note) : [])), ...lists].join('\n\n');
}
