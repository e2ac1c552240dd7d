import { html, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { parseQuickAdd } from '../../ext/model/filter';
import type { Plan } from '../../ext/model/planning/plan';
import type { Planning } from '../../ext/model/planning/planning';
import { call } from '../host';
import { showScreen } from '../screens';
import { attempt, openFile } from '../state/actions';
import type { Card } from '../state/cards';
import { planning } from '../state/planning';
import { setView, view } from '../state/view';
import { suggestTasks } from '../task/links';
import { iconButton, linkButton, notice, select } from '../ui/controls';
import { LiveElement } from '../ui/element';
import { renderMarkdown } from '../ui/markdown';
import '../ui/text-field';
import { button } from '../ui/toolkit';
import { openForm } from './form-dialog';
import './graph';
import { emptyState, fileNotices, loading, meter, offerUndo } from './parts';
import { proposalEditor } from './proposal-editor';
import { drafting, propose } from './proposal-state';
import { requirementForm } from './requirement-form';

function editPlan(plan?: Plan): void {
  openForm({
    title: plan ? 'Edit plan' : 'New plan',
    fields: { title: { label: 'Title', value: plan?.title ?? '' }, goal: { label: 'Goal', value: plan?.goal ?? '' } },
    submit: plan ? 'Save' : 'Create',
    async save(changes) {
      const { id } = await (plan
        ? call('editPlan', { planId: plan.path, ...changes })
        : call('createPlan', { title: '', ...changes }));
      showScreen('plans', id);
    },
    remove: plan && (() => call('deletePlan', { planId: plan.path }).then(() => offerUndo(`Deleted ${plan.title}`))),
  });
}

/** The id of a task on the board brings that one in. Anything else is a new task. */
async function addTask(plan: Plan, text: string): Promise<boolean> {
  const known = planning()?.withId(text);
  const { title, assignees: assignee, labels: label, priority } = parseQuickAdd(text);
  const request = known
    ? call('addTaskToPlan', { planId: plan.path, taskId: known.path })
    : call('add', { title, assignee, label, priority, plan: plan.id });
  return (await attempt<unknown>(request)) !== undefined;
}

function showOnBoard(plan: Plan): void {
  setView({ filter: `plan:"${plan.id}"` });
  showScreen('board');
}

function planView(plan: Plan, known: Planning<Card>): TemplateResult {
  const tasks = known.tasksOf(plan);
  const progress = known.progressOf(plan);
  return html`<div class="summary">
      ${fileNotices(plan)}${plan.goal ? html`<p class="goal" dir="auto">${plan.goal}</p>` : nothing}
      ${plan.notes ? html`<details><summary>Notes</summary><div class="markdown">${renderMarkdown(plan.notes)}</div></details>` : nothing}
      <div class="meters">
        ${meter(progress.tasks, `${progress.tasks.done} of ${progress.tasks.total} tasks done`)}
        ${meter(progress.points, `${progress.points.done} of ${progress.points.total} points done${progress.unestimated > 0 ? `, ${progress.unestimated} without an estimate` : ''}`)}
      </div>
      <div class="actions">
        <ab-field label="Add a task to the plan" placeholder="Add a task by title or id…" .save=${(text: string) => addTask(plan, text)} .suggest=${suggestTasks()}></ab-field>
        ${linkButton('On the board', () => showOnBoard(plan))}${linkButton('Forecast', () => showScreen('insights', plan.path))}
      </div>
      ${
        tasks.length === 0 && !plan.unreadable
          ? notice(
              'info',
              'No tasks yet. Add one above, or',
              linkButton('have a model draft them.', () => propose({ planId: plan.id })),
            )
          : nothing
      }
    </div>
    ${tasks.length > 0 ? html`<ab-graph .tasks=${tasks} .isStacked=${view.isNarrow}></ab-graph>` : nothing}`;
}

@customElement('ab-plans')
export class PlansScreen extends LiveElement {
  protected override render(): unknown {
    const known = planning();
    if (drafting.proposal) return proposalEditor(drafting.proposal);
    if (drafting.request) return requirementForm(drafting.request);
    if (!known) return loading('Reading the plans');
    const { plans } = known;
    const plan = plans.find(view.screenItem ?? 'current') ?? plans.current;
    const autoPlan = button('Auto-plan', () => propose({}), 'primary');
    if (!plan) {
      const text =
        'A plan is a goal and the tasks that reach it. A model can draft one from a requirement, for you to edit.';
      return emptyState('No plans yet', text, html`${autoPlan}${button('New plan', () => editPlan())}`);
    }
    return html`<header class="toolbar">
        <h1 class="unseen">Plans</h1>
        ${select(
          'Plan',
          plans.all.toReversed().map(({ path, title }) => [path, title]),
          plan.path,
          (path) => showScreen('plans', path),
        )}
        <div class="tools">
          ${iconButton('edit', 'Edit the plan', () => editPlan(plan))}${iconButton('go-to-file', 'Open its file', () => openFile(plan.path))}
          ${iconButton('add', 'New plan', () => editPlan())}${autoPlan}
        </div>
      </header>
      <main class="planning">${planView(plan, known)}</main>`;
  }
}
