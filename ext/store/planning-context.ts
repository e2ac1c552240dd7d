import { today } from '../model/dates';
import { shorten } from '../model/plan/wording';
import type { Group, GroupField } from '../model/planning/groups';
import { loadLine, progressLine, sprintTime } from '../model/planning/wording';
import type { Task } from '../model/task';
import { plural } from '../model/words';
import type { MarkdownStateManager } from './markdown-state-manager';
import { readPlanning } from './planning';

export interface PlanningContext {
  kind: GroupField;
  path: string;
  label: string;
  text: string;
}

const MOST_TASKS = 40;

/** One line that tells a model what it needs to plan with a task. */
export function describeTask({ id, title, stage, priority, points, assignees, blockedBy }: Task): string {
  const facts = [
    stage,
    priority,
    points !== null && plural(points, 'point'),
    ...assignees,
    blockedBy.length > 0 && `blocked by ${blockedBy.join(' ')}`,
  ];
  return `- ${id}: ${shorten(title, 120)} (${facts.filter(Boolean).join(', ')})`;
}

/** The active sprint and the plan that has work left, as a model is told of them. */
export async function planningContext(store: MarkdownStateManager): Promise<PlanningContext[]> {
  const planning = readPlanning(store.location, await store.read());
  const describe = (kind: GroupField, group: Group, ...facts: string[]): PlanningContext => {
    const tasks = planning.tasksOf(group).toSorted((a, b) => Number(planning.isOpen(b)) - Number(planning.isOpen(a)));
    const lines = [
      `${kind === 'sprint' ? 'Active sprint' : 'Current plan'}: ${group.name} (id ${group.id})`,
      group.goal && `Goal: ${shorten(group.goal, 1000)}`,
      ...facts,
      progressLine(planning.progressOf(group)),
      ...tasks.slice(0, MOST_TASKS).map(describeTask),
      tasks.length > MOST_TASKS && `And ${tasks.length - MOST_TASKS} more tasks.`,
    ];
    return { kind, path: group.path, label: group.name, text: lines.filter(Boolean).join('\n') };
  };
  const [sprint, plan] = [planning.sprints.current, planning.openPlan];
  const load = sprint ? loadLine(planning.progressOf(sprint).points.total, planning.recentVelocity) : '';
  return [
    ...(sprint ? [describe('sprint', sprint, sprintTime(sprint, today()), load)] : []),
    ...(plan ? [describe('plan', plan)] : []),
  ];
}
