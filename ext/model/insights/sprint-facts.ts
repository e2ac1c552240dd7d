import { markdownText } from '../plan/markdown';
import { type GroupProgress, rounded } from '../planning/planning';
import { type EarlierAction, earlierActions, RETRO_SECTIONS } from '../planning/retrospective';
import { sectionTitle } from '../planning/sections';
import { isRecorded, type Outcome, type Sprint } from '../planning/sprint';
import { progressLine } from '../planning/wording';
import type { Task } from '../task';
import { plural } from '../words';
import { burndownOf } from './burndown';
import { finishes, SLOWEST_SHOWN } from './flow';
import type { Past } from './insights';

export interface SprintFacts extends Pick<Sprint, 'done' | 'carriedOver'> {
  sprint: Sprint;
  /** In points. */
  planned: number;
  progress: GroupProgress;
  /** What came and went after the first day, in the burndown's unit. */
  scope: { unit: string; added: number; removed: number };
  slowest: Outcome[];
  openActions: EarlierAction[];
}

const MOST_LISTED = 30;

/** What completing wrote down, or else what it would write now. */
export function outcomesOf(sprint: Sprint, { board, planning, timelines }: Past): Pick<Sprint, 'done' | 'carriedOver'> {
  if (isRecorded(sprint)) return { done: sprint.done, carriedOver: sprint.carriedOver };
  const days = new Map(finishes(timelines).map((finish) => [finish.task, finish.days]));
  const outcomeOf = (task: Task): Outcome => ({
    id: task.id,
    title: task.title,
    points: task.points ?? 0,
    days: days.get(task) ?? null,
  });
  const tasks = board.sort(planning.tasksOf(sprint));
  return {
    done: tasks.filter((task) => !planning.isOpen(task)).map(outcomeOf),
    carriedOver: tasks.filter((task) => planning.isOpen(task)).map(outcomeOf),
  };
}

export function sprintFacts(sprint: Sprint, past: Past): SprintFacts {
  const { planning, timelines } = past;
  const outcomes = outcomesOf(sprint, past);
  const { unit = 'points', days = [] } = burndownOf(sprint, planning, timelines) ?? {};
  const total = (field: 'added' | 'removed'): number => rounded(days.reduce((sum, day) => sum + day[field], 0));
  const slow = outcomes.done.filter((outcome) => (outcome.days ?? 0) > 1);
  return {
    sprint,
    ...outcomes,
    planned: planning.plannedOf(sprint),
    progress: planning.progressOf(sprint),
    scope: { unit, added: total('added'), removed: total('removed') },
    slowest: slow.sort((a, b) => (b.days ?? 0) - (a.days ?? 0)).slice(0, SLOWEST_SHOWN),
    openActions: earlierActions(sprint, planning),
  };
}

/** A heading and its list, or nothing for an empty one. The items are plain text. */
export function markdownList(title: string, items: readonly string[]): string[] {
  const rest = items.length > MOST_LISTED ? [`And ${items.length - MOST_LISTED} more`] : [];
  const lines = [...items.slice(0, MOST_LISTED), ...rest].map((item) => `- ${markdownText(item)}`);
  return items.length > 0 ? [`## ${title}`, lines.join('\n')] : [];
}

function figureLines({ sprint, planned, progress, scope }: SprintFacts): string[] {
  return [
    `Planned: ${plural(planned, 'point')}`,
    sprint.velocity !== null && `Velocity: ${plural(sprint.velocity, 'point')}`,
    progressLine(progress),
    scope.added + scope.removed > 0 && `Scope change in ${scope.unit}: ${scope.added} added, ${scope.removed} removed`,
  ].filter((line) => line !== false);
}

export function sprintSummary(facts: SprintFacts): string {
  const { id, name, goal, status, start, end, completed, retrospective } = facts.sprint;
  const withPoints = (task: Outcome): string =>
    `${task.id} ${task.title}${task.points > 0 ? ` (${plural(task.points, 'point')})` : ''}`;
  const texts = {
    ...retrospective,
    actionItems: retrospective.actionItems.map(
      ({ text, task, done }) => text + (task ? ` (${task})` : done ? ' (done)' : ''),
    ),
  };
  return [
    `# ${markdownText(name)}`,
    markdownText(`${id}, ${status}${start ? `, ${start} to ${completed ?? end}` : ''}.${goal && ` Goal: ${goal}`}`),
    ...markdownList('Figures', figureLines(facts)),
    ...markdownList('Done', facts.done.map(withPoints)),
    ...markdownList(status === 'completed' ? 'Carried over' : 'Not done yet', facts.carriedOver.map(withPoints)),
    ...markdownList(
      'Slowest',
      facts.slowest.map((task) => `${task.id} ${task.title} (${plural(task.days ?? 0, 'day')})`),
    ),
    ...markdownList(
      'Open action items from earlier sprints',
      facts.openActions.map(({ text, sprintName }) => `${text} (${sprintName})`),
    ),
    ...RETRO_SECTIONS.flatMap((section) => markdownList(sectionTitle(section), texts[section])),
  ].join('\n\n');
}
