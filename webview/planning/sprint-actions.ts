import type { Planning } from '../../ext/model/planning/planning';
import { DEFAULT_DAYS, type Sprint } from '../../ext/model/planning/sprint';
import { plural } from '../../ext/model/words';
import { call } from '../host';
import { showScreen } from '../screens';
import { attempt, nameOf } from '../state/actions';
import { type Card, cards } from '../state/cards';
import { setView } from '../state/view';
import type { Choice } from '../ui/controls';
import { openForm } from './form-dialog';
import { offerUndo } from './parts';

export function editSprint(sprint?: Sprint): void {
  const isOpen = sprint?.status !== 'completed';
  openForm({
    title: sprint ? 'Edit sprint' : 'New sprint',
    fields: {
      name: { label: 'Name', value: sprint?.name ?? '', placeholder: 'The next number' },
      goal: { label: 'Goal', value: sprint?.goal ?? '' },
      ...(isOpen && { days: { label: 'Days', type: 'number', value: String(sprint?.durationDays ?? DEFAULT_DAYS) } }),
      ...(sprint?.status === 'active' && { start: { label: 'Start', type: 'date', value: sprint.start ?? '' } }),
    },
    submit: sprint ? 'Save' : 'Create',
    async save({ name, goal, days, start }) {
      const durationDays = days ? Number(days) : undefined;
      const { id } = await (sprint
        ? call('editSprint', { sprintId: sprint.path, name, goal, durationDays, start })
        : call('createSprint', { name: name || undefined, goal, durationDays }));
      showScreen('sprints', id);
    },
    remove:
      sprint && isOpen
        ? () => call('deleteSprint', { sprintId: sprint.path }).then(() => offerUndo(`Deleted ${sprint.name}`))
        : undefined,
  });
}

export function completeSprint(sprint: Sprint, planning: Planning<Card>): void {
  const { tasks, points } = planning.progressOf(sprint);
  const left = tasks.total - tasks.done;
  const planned = planning.sprints.all.filter(({ status, unreadable }) => status === 'planned' && !unreadable);
  const choices: Choice[] = [
    ['backlog', 'The backlog'],
    ...(planned.length > 0
      ? planned.map(({ path, name }): Choice => [path, name])
      : [['next', 'A new sprint'] as const]),
  ];
  openForm({
    title: `Complete ${sprint.name}`,
    intro: `Its velocity will be ${plural(points.done, 'point')}. ${left > 0 ? `${plural(left, 'task')} ${left === 1 ? 'is' : 'are'} not finished.` : 'No task is left.'}`,
    fields: left > 0 ? { moveTo: { label: 'Move to', value: 'backlog', choices } } : {},
    submit: 'Complete',
    async save({ moveTo }) {
      const { id, velocity } = await call('completeSprint', { sprintId: sprint.path, moveTo });
      showScreen('sprints', id);
      offerUndo(`Completed ${sprint.name} with a velocity of ${velocity}`);
    },
  });
}

/** Painted at once, and rolled back if it is refused. With no sprint the card returns to the backlog. */
export async function schedule(card: Card, sprint: Sprint | undefined): Promise<void> {
  const taskId = card.path;
  const request = sprint
    ? call('addTaskToSprint', { sprintId: sprint.path, taskId })
    : call('removeTaskFromSprint', { taskId });
  setView({ announcement: `${nameOf([card])} moved to ${sprint?.name ?? 'the backlog'}` });
  await attempt(cards.expecting(new Map([[taskId, { sprint: sprint?.id ?? null }]]), request));
}
