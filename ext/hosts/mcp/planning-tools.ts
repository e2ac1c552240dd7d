import * as z from 'zod/mini';
import { memories, remember } from '../../commands/chat/memory';
import { diff } from '../../commands/git/diff';
import type { PlanDetail, PlanSummary } from '../../commands/planning/plans';
import type { SprintDetail, SprintSummary } from '../../commands/planning/sprints';
import { BoardError } from '../../model/errors';
import { MEMORY_KINDS } from '../../model/memory-kinds';
import { phrasesOf, shorten, summaryLine } from '../../model/plan/wording';
import { brief, PAGE, page } from './results';
import { mcpTool, offset, pick } from './tool';

const kind = z.enum(['plan', 'sprint']);
const text = z.optional(z.string());

function summary(group: PlanSummary | SprintSummary): object {
  const { id, name, goal, progress, problems } = group;
  const dates = 'status' in group && {
    status: group.status,
    start: group.start,
    end: group.end,
    velocity: group.velocity,
  };
  return { id, name, goal: shorten(goal, 500), ...dates, ...progress, problem: problems[0]?.message };
}

const withTasks = (group: PlanDetail | SprintDetail, from?: number): object => ({
  ...summary(group),
  ...('notes' in group
    ? { notes: shorten(group.notes, 4000), criticalPath: group.criticalPath.slice(0, PAGE) }
    : { retrospective: group.status === 'completed' && group.retrospective }),
  ...page(group.tasks, { offset: from }, brief),
});

export const PLANNING_TOOLS = {
  get_plans: mcpTool({
    description: 'List plans or sprints with their progress. With id (or "current"), one with its tasks',
    effect: 'reads',
    input: { kind, id: text, offset },
    async run({ kind, id, offset: from }, call) {
      if (id)
        return withTasks(
          await (kind === 'plan' ? call('getPlan', { planId: id }) : call('getSprint', { sprintId: id })),
          from,
        );
      const all = await call(kind === 'plan' ? 'listPlans' : 'listSprints', {});
      return page<PlanSummary | SprintSummary>(all.toReversed(), { offset: from }, summary);
    },
  }),
  edit_plans: mcpTool({
    description:
      "Create or edit a plan or sprint; start or complete a sprint. A task's plan and sprint fields put it in one",
    effect: 'overwrites',
    input: {
      kind,
      action: z.enum(['create', 'edit', 'start', 'complete']),
      id: text,
      name: text,
      goal: text,
      durationDays: z.optional(z.int()),
    },
    async run({ kind, action, id, name, goal, durationDays }, call) {
      if (action === 'edit' && !id) throw new BoardError('usage', `Say which ${kind} to edit, with "id".`);
      if (kind === 'plan') {
        if (action === 'create') return summary(await call('createPlan', { planId: id, title: name ?? '', goal }));
        if (action === 'edit') return summary(await call('editPlan', { planId: id as string, title: name, goal }));
        throw new BoardError('usage', 'Only a sprint is started or completed. A plan is done when its tasks are.');
      }
      if (action === 'create') return summary(await call('createSprint', { name, goal, durationDays }));
      if (action === 'edit')
        return summary(await call('editSprint', { sprintId: id as string, name, goal, durationDays }));
      return summary(await call(action === 'start' ? 'startSprint' : 'completeSprint', { sprintId: id }));
    },
  }),
  search_memory: mcpTool({
    description: 'Search what the team has recorded about the project',
    effect: 'reads',
    input: { ...pick(memories.input, 'text'), offset },
    run: async ({ text, offset: from }, call) =>
      page(await call('memories', { text }), { offset: from, limit: 10 }, ({ id, kind, text }) => ({
        id,
        kind,
        text: shorten(text, 2000),
      })),
  }),
  remember: mcpTool({
    description: `Record a lasting fact for the team. kind: ${MEMORY_KINDS.join(', ')}`,
    effect: 'adds',
    input: pick(remember.input, 'text', 'kind'),
    run: async (fields, call) => ({ id: (await call('remember', fields)).id }),
  }),
  plan_diff: mcpTool({
    description: 'How the tasks changed between git revisions (default: base branch to work tree)',
    effect: 'reads',
    input: { ...pick(diff.input, 'base', 'head'), offset },
    async run({ offset: from, ...revisions }, call) {
      const plan = await call('diff', revisions);
      return {
        summary: summaryLine(plan),
        warnings: plan.warnings.slice(0, PAGE),
        ...page(plan.changes, { offset: from }, (change) => {
          const { id, title, kind } = change;
          return { id, title: shorten(title, 200), kind, changes: phrasesOf(change) };
        }),
      };
    },
  }),
};
