import * as z from 'zod/mini';
import { today } from '../../model/dates';
import { type Insights, insightsOf } from '../../model/insights/insights';
import { type SprintFacts, sprintFacts, sprintSummary } from '../../model/insights/sprint-facts';
import { standUp } from '../../model/insights/stand-up';
import { previousWorkday } from '../../model/planning/days';
import { defineCommand, optional } from '../command';
import { checkedDate } from '../task-fields';
import { latestSprint, latestSprintRef } from './groups';
import { loadPast } from './past';
import { sprintToReview } from './retrospectives';

const DEFAULT_DAYS = 30;

export const insights = defineCommand({
  summary: 'Burndown, velocity, cumulative flow, cycle time and a forecast, from git history and the work tree',
  effect: 'read',
  isLong: true,
  input: {
    sprintId: latestSprintRef,
    planId: optional(z.string(), 'The plan to forecast (default: all open tasks)'),
    days: optional(
      z.int().check(z.minimum(1), z.maximum(3660)),
      `How far back flow and cycle time go (default: ${DEFAULT_DAYS})`,
    ),
  },
  cli: { examples: ['insights', 'insights --plan-id user-login --days 90 --json'] },
  async run({ sprintId, planId, days = DEFAULT_DAYS }, context): Promise<Insights> {
    const past = await loadPast(context);
    const { sprints, plans, latestSprint: latest } = past.planning;
    const plan = planId === undefined ? undefined : plans.resolve(planId);
    return insightsOf(past, sprintId === undefined ? latest : sprints.resolve(sprintId), plan, days);
  },
});

export const report = defineCommand({
  summary: 'Print a stand-up or a summary of a sprint as Markdown',
  effect: 'read',
  isLong: true,
  input: {
    kind: optional(z.enum(['standup', 'stand-up', 'sprint']), '"standup" (the default) or "sprint"'),
    sprintId: latestSprintRef,
    since: optional(z.string(), 'For a stand-up, the first day that counts (default: the previous workday)'),
  },
  cli: { positional: ['kind', 'sprintId'], examples: ['report', 'report --since 2027-03-01', 'report sprint'] },
  async run({ kind, sprintId, since }, context): Promise<{ markdown: string }> {
    const past = await loadPast(context);
    if (kind === 'sprint' || sprintId !== undefined)
      return { markdown: sprintSummary(sprintFacts(latestSprint(past.planning, sprintId), past)) };
    return { markdown: standUp(past, since === undefined ? previousWorkday(today()) : checkedDate(since)) };
  },
});

export const retroFacts = defineCommand({
  summary: 'What a retrospective starts from: planned against done, carry-over, slowest tasks and open action items',
  effect: 'read',
  isLong: true,
  input: {
    sprintId: optional(z.string(), "A sprint's id or name (default: the one just completed, or else the active one)"),
  },
  cli: { positional: ['sprintId'], examples: ['retro facts'] },
  async run({ sprintId }, context): Promise<SprintFacts & { markdown: string }> {
    const past = await loadPast(context);
    const facts = sprintFacts(sprintToReview(past.planning, sprintId), past);
    return { ...facts, markdown: sprintSummary(facts) };
  },
});
