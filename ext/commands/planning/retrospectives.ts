import * as z from 'zod/mini';
import { today } from '../../model/dates';
import { BoardError } from '../../model/errors';
import { oneLine } from '../../model/lines';
import { markdownText } from '../../model/plan/markdown';
import type { Planning } from '../../model/planning/planning';
import {
  addToRetrospective,
  type EarlierAction,
  earlierActions,
  findAction,
  hasRetrospective,
  linkAction,
  RETRO_SECTIONS,
  type Retrospective,
  removeItem,
  tickAction,
} from '../../model/planning/retrospective';
import type { Sprint } from '../../model/planning/sprint';
import type { Task } from '../../model/task';
import { type Context, defineCommand, described, optional } from '../command';
import { createTasks } from '../create-tasks';
import { changePlanning, latestSprint, loadPlanning, readable } from './groups';

export interface SprintRetrospective extends Retrospective {
  /** A sprint has one retrospective, so both are the sprint's id. */
  id: string;
  sprintId: string;
  name: string;
  date: string | null;
  velocity: number | null;
  /** From earlier sprints, and still open. */
  openActions: EarlierAction[];
}

const sprintId = optional(
  z.string(),
  "A sprint's id or name (default: the one just completed, or else the active one)",
);
const lines = z.union([z.string(), z.array(z.string())]);
const itemRef = z.union([z.string(), z.int()]);

/** A team looks back on the sprint that it has just completed, even if the next has started. */
export function sprintToReview(planning: Planning, ref: string | undefined): Sprint {
  const last = planning.completedSprints.at(-1);
  const isDue = last && (!hasRetrospective(last.retrospective) || last.completed === today());
  return latestSprint(planning, ref ?? (isDue ? last.path : undefined));
}

function summaryOf(sprint: Sprint, planning: Planning): SprintRetrospective {
  const { id, name, completed, end, velocity, retrospective } = sprint;
  return {
    id,
    sprintId: id,
    name,
    date: completed ?? end,
    velocity,
    ...retrospective,
    openActions: earlierActions(sprint, planning),
  };
}

async function changeRetrospective(
  context: Context,
  ref: string | undefined,
  edit: (text: string) => string,
): Promise<SprintRetrospective> {
  const path = await changePlanning(context, 'edit retrospective', (transaction, planning) => {
    const sprint = sprintToReview(planning, ref);
    transaction.rewrite(sprint.path, edit);
    return sprint.path;
  });
  const { planning } = await loadPlanning(context);
  return summaryOf(planning.sprints.resolve(path), planning);
}

export const getRetrospectives = defineCommand({
  summary: 'Show the retrospectives, oldest first',
  effect: 'read',
  input: { sprintId: optional(z.string(), "A sprint's id or name (default: all)") },
  cli: { positional: ['sprintId'], examples: ['retro list', 'retro list sprint-1'] },
  async run({ sprintId: ref }, context): Promise<SprintRetrospective[]> {
    const { planning } = await loadPlanning(context);
    const sprints = ref === undefined ? planning.sprints.all : [readable(planning.sprints.resolve(ref))];
    return sprints
      .filter(({ retrospective }) => hasRetrospective(retrospective))
      .map((sprint) => summaryOf(sprint, planning));
  },
});

export const addRetrospective = defineCommand({
  summary: "Add to a sprint's retrospective",
  effect: 'write',
  input: {
    sprintId,
    wentWell: optional(lines, 'Something that went well'),
    needsImprovement: optional(lines, 'Something that needs improvement'),
    actionItems: optional(lines, 'Something to do about it'),
  },
  cli: {
    positional: ['sprintId'],
    examples: [
      'retro add --went-well "Pairing" --needs-improvement "Slow reviews" --action-items "Review before noon"',
    ],
  },
  run({ sprintId: ref, ...lists }, context): Promise<SprintRetrospective> {
    const added = RETRO_SECTIONS.map(
      (section) => [section, [lists[section] ?? []].flat().map(oneLine).filter(Boolean)] as const,
    );
    if (added.every(([, items]) => items.length === 0))
      throw new BoardError(
        'usage',
        'Give something that went well, something that needs improvement, or an action item.',
      );
    return changeRetrospective(context, ref, (text) =>
      added.reduce((edited, [section, items]) => addToRetrospective(edited, section, items), text),
    );
  },
});

export const editRetrospective = defineCommand({
  summary: "Tick an action item, or remove an item from a sprint's retrospective",
  effect: 'write',
  input: {
    sprintId,
    check: optional(itemRef, 'Ticks an action item, by number from 1 or by text'),
    uncheck: optional(itemRef, 'Unticks an action item'),
    remove: optional(itemRef, 'Removes an item'),
    from: optional(
      z.enum(RETRO_SECTIONS),
      `The list to remove it from: ${RETRO_SECTIONS.join(', ')} (default: actionItems)`,
    ),
  },
  cli: { positional: ['sprintId'], examples: ['retro edit sprint-1 --check 1'] },
  run: ({ sprintId: ref, check, uncheck, remove, from = 'actionItems' }, context): Promise<SprintRetrospective> =>
    changeRetrospective(context, ref, (original) => {
      let text = check === undefined ? original : tickAction(original, check, true);
      if (uncheck !== undefined) text = tickAction(text, uncheck, false);
      return remove === undefined ? text : removeItem(text, from, remove);
    }),
});

export const actionToTask = defineCommand({
  summary: 'Turn an action item into a task',
  effect: 'write',
  input: { item: described(itemRef, 'The action item, by number from 1 or by text'), sprintId },
  cli: { positional: ['item', 'sprintId'], examples: ['retro task 1', 'retro task 2 sprint-1'] },
  async run({ item, sprintId: ref }, context): Promise<Task> {
    const path = await changePlanning(context, 'add task', async (transaction, planning) => {
      const sprint = sprintToReview(planning, ref);
      const action = findAction(transaction.read(sprint.path) ?? '', item);
      if (action.task && transaction.board.find(action.task))
        throw new BoardError('invalid', `That action item is already ${action.task}.`);
      const draft = {
        title: action.text,
        label: ['retro'],
        description: `From the retrospective of ${markdownText(sprint.name)}.`,
      };
      const [{ id, path: created }] = (await createTasks(transaction, context.store.location, [draft])) as [Task];
      transaction.rewrite(sprint.path, (text) => linkAction(text, item, id));
      return created;
    });
    return (await context.store.read()).resolve(path);
  },
});
