import type { Accepted } from '../../commands/planning/accept';
import type { AcceptedOnBranch } from '../../commands/planning/accept-on-branch';
import type { PlannerPrompt } from '../../commands/planning/auto-plan';
import type { PlanDetail } from '../../commands/planning/plans';
import type { SprintRetrospective } from '../../commands/planning/retrospectives';
import type { SprintDetail } from '../../commands/planning/sprints';
import { today } from '../../model/dates';
import type { Group } from '../../model/planning/groups';
import type { Proposal } from '../../model/planning/proposal';
import { RETRO_SECTIONS } from '../../model/planning/retrospective';
import { sectionTitle } from '../../model/planning/sections';
import { loadLine, progressLine, sprintTime } from '../../model/planning/wording';
import type { Task } from '../../model/task';
import { plural } from '../../model/words';
import type { BoardLocation } from '../../store/location';
import { lastProposalFile } from '../../store/planning';
import { changed, fraction, type Presentation, type Presenters, taskTable } from './present';
import { presentInsights } from './present-insights';
import { paint, safeLine, safeText, table } from './terminal';

const heading = ({ id, name }: Pick<Group, 'id' | 'name'>): string =>
  `${paint('cyan', safeLine(id))}  ${paint('bold', safeLine(name))}`;

function groupDetail(group: Group & { tasks: Task[] }, facts: (string | false)[]): Presentation {
  const problems = group.problems.map(({ path, line, message }) => `${path}:${line}: ${message}`);
  const lines = [group.goal && `Goal: ${group.goal}`, ...facts, ...problems].flatMap((line) =>
    line ? safeLine(line) : [],
  );
  return {
    data: [heading(group), ...lines, ...(group.tasks.length > 0 ? ['', taskTable(group.tasks).data] : [])].join('\n'),
  };
}

const planDetail = (plan: PlanDetail): Presentation =>
  groupDetail(plan, [
    progressLine(plan.progress),
    plan.criticalPath.length > 0 && `Critical path: ${plan.criticalPath.join(' → ')}`,
  ]);

const sprintDetail = (sprint: SprintDetail): Presentation =>
  groupDetail(sprint, [
    sprintTime(sprint, today()),
    progressLine(sprint.progress),
    sprint.velocity === null
      ? loadLine(sprint.progress.points.total, sprint.recentVelocity)
      : `Velocity: ${sprint.velocity}`,
    ...sprint.blockedFromOutside.map(
      ({ id, blockers }) => `Warning: ${id} waits for ${blockers.join(', ')}, outside the sprint`,
    ),
  ]);

function retrospective(retro: SprintRetrospective): string {
  const texts = {
    ...retro,
    actionItems: retro.actionItems.map(
      ({ text, done, task }, index) => `${index + 1}. [${done ? 'x' : ' '}] ${text}${task ? ` → ${task}` : ''}`,
    ),
  };
  const list = (title: string, items: string[]): string[] =>
    items.length > 0 ? [paint('dim', title), ...items.map((item) => `  ${safeLine(item)}`)] : [];
  return [
    heading(retro),
    ...RETRO_SECTIONS.flatMap((section) => list(sectionTitle(section), texts[section])),
    ...list(
      'Still open from earlier',
      retro.openActions.map(({ text, sprintName }) => `${text} (${sprintName})`),
    ),
  ].join('\n');
}

function accepted(result: Accepted | AcceptedOnBranch): Presentation {
  const added = `Added ${plural(result.tasks.length, 'task')}${result.id ? ` to the plan ${result.id}` : ''}`;
  return {
    data: taskTable(result.tasks).data,
    note:
      'branch' in result
        ? `${added}, committed on ${result.branch}. "agent-board plan publish" pushes it for a pull request.`
        : `${added}.`,
  };
}

function proposed(result: Proposal | Accepted | PlannerPrompt, location: BoardLocation): Presentation {
  if ('prompt' in result) return { data: safeText(`${result.system}\n\n---\n\n${result.prompt}`) };
  if ('id' in result) return accepted(result);
  const tasks = result.tasks.flatMap(
    ({ id, title, description, priority, storyPoints, acceptanceCriteria, dependsOn }) => {
      const facts = [
        priority,
        storyPoints !== null && plural(storyPoints, 'point'),
        dependsOn.length > 0 && `after ${dependsOn.join(', ')}`,
      ];
      const details = [
        facts.filter(Boolean).join('; '),
        description,
        ...acceptanceCriteria.map((text) => `[ ] ${text}`),
      ];
      return ['', heading({ id, name: title }), ...details.filter(Boolean).map((line) => `  ${safeLine(line)}`)];
    },
  );
  const { title, goal, parent, planId, notes = [] } = result;
  return {
    data: [safeLine(`Proposal for ${title ?? parent ?? planId}${goal ? `: ${goal}` : ''}`), ...tasks].join('\n'),
    note: [
      ...notes,
      `The board is unchanged. To trim the proposal, edit ${lastProposalFile(location)}`,
      'Accept it with: agent-board plan accept [--branch]',
    ].join('\n'),
  };
}

const markdown = (result: { markdown: string }): Presentation => ({ data: safeText(result.markdown) });
const deleted = ({ id }: { id: string }): Presentation => ({ data: `Deleted ${safeLine(id)}` });

export const PRESENTERS: Presenters = {
  listPlans: (plans) =>
    plans.length === 0
      ? { note: 'There are no plans. Have one drafted with: agent-board plan auto "What you need"' }
      : {
          data: table(plans, [
            { title: 'ID', text: ({ id }) => id, colour: () => 'cyan' },
            { title: 'TASKS', text: ({ progress }) => fraction(progress.tasks) },
            { title: 'POINTS', text: ({ progress }) => fraction(progress.points) },
            { title: 'TITLE', text: ({ title }) => title, shrink: 1 },
            { title: 'NOTE', text: ({ problems }) => problems[0]?.message ?? '', colour: () => 'yellow', shrink: 2 },
          ]),
        },
  getPlan: planDetail,
  createPlan: planDetail,
  editPlan: planDetail,
  addTaskToPlan: changed('Planned'),
  deletePlan: deleted,
  planAndAccept: proposed,
  splitAndAccept: proposed,
  acceptPlanFile: accepted,
  publishPlan: ({ branch, remote, url }) => ({
    data: safeLine(`Pushed ${branch} to ${remote}.${url ? ` Open the pull request: ${url}` : ''}`),
  }),
  listSprints: (sprints) =>
    sprints.length === 0
      ? { note: 'There are no sprints. Create one with: agent-board sprint create' }
      : {
          data: table(sprints, [
            { title: 'ID', text: ({ id }) => id, colour: () => 'cyan' },
            { title: 'STATUS', text: ({ status }) => status },
            { title: 'START', text: ({ start }) => start ?? '' },
            { title: 'END', text: ({ completed, end }) => completed ?? end ?? '' },
            {
              title: 'DONE',
              text: ({ progress }) => `${fraction(progress.tasks)} tasks, ${fraction(progress.points)} points`,
            },
            { title: 'NAME', text: ({ name }) => name, shrink: 1 },
            { title: 'NOTE', text: ({ problems }) => problems[0]?.message ?? '', colour: () => 'yellow', shrink: 2 },
          ]),
        },
  getSprint: sprintDetail,
  createSprint: sprintDetail,
  editSprint: sprintDetail,
  startSprint: sprintDetail,
  addTaskToSprint: changed('Scheduled'),
  removeTaskFromSprint: changed('Unscheduled'),
  deleteSprint: deleted,
  completeSprint: ({ name, velocity, carriedOver, movedTo }) => ({
    data: safeLine(
      `Completed ${name} with a velocity of ${velocity}.${carriedOver.length > 0 ? ` ${plural(carriedOver.length, 'unfinished task')} went to ${movedTo ?? 'the backlog'}.` : ''}`,
    ),
    note: 'Look back with "agent-board retro facts" and "agent-board retro add".',
  }),
  getRetrospectives: (all) =>
    all.length > 0
      ? { data: all.map(retrospective).join('\n\n') }
      : { note: 'There is no retrospective. See: agent-board retro add --help' },
  addRetrospective: (retro) => ({ data: retrospective(retro) }),
  editRetrospective: (retro) => ({ data: retrospective(retro) }),
  actionToTask: changed('Added'),
  retroFacts: markdown,
  report: markdown,
  insights: presentInsights,
  next: (task, _, { claim }) =>
    task
      ? {
          data: `${heading({ id: task.id, name: task.title })}\nWhy: ${safeLine(task.reasons.join('; '))}`,
          note: claim ? `It is yours until it is finished, or until: agent-board release ${task.id}` : undefined,
        }
      : { note: 'No task is ready and free. "agent-board list is:blocked" shows what waits.' },
  release: ({ id }) => ({ data: `Released ${safeLine(id)}` }),
};
