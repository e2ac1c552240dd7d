import { html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { today } from '../../ext/model/dates';
import type { Planning } from '../../ext/model/planning/planning';
import type { Sprint } from '../../ext/model/planning/sprint';
import { loadLine, progressLine, sprintTime } from '../../ext/model/planning/wording';
import { followChatIntent } from '../chat/chat-screen';
import { call } from '../host';
import { showChat, showScreen } from '../screens';
import { attempt, openFile } from '../state/actions';
import type { Card } from '../state/cards';
import { planning } from '../state/planning';
import { view } from '../state/view';
import { type Choice, iconButton, linkButton, select } from '../ui/controls';
import { LiveElement } from '../ui/element';
import { button } from '../ui/toolkit';
import { showNext } from './next';
import { emptyState, fileNotices, loading, meter } from './parts';
import './retrospective';
import { completeSprint, editSprint } from './sprint-actions';
import './sprint-planner';

function figures(sprint: Sprint, known: Planning<Card>): TemplateResult {
  const progress = known.progressOf(sprint);
  const { total } = progress.points;
  const done = meter(total > 0 ? progress.points : progress.tasks, progressLine(progress));
  if (sprint.status === 'completed') {
    const [velocity, planned] = [known.velocityOf(sprint), known.plannedOf(sprint)];
    return html`${meter({ done: velocity, total: planned }, `Velocity ${velocity}, of ${planned} planned`)}${done}`;
  }
  const velocity = known.recentVelocity;
  const isOver = velocity !== null && total > velocity;
  const notes = `${isOver ? ': more than usual' : ''}${progress.unestimated > 0 ? `. ${progress.unestimated} without an estimate` : ''}`;
  const load = meter(
    { done: total, total: velocity === null ? 0 : velocity || total },
    loadLine(total, velocity) + notes,
    isOver ? 'is-over' : 'is-load',
  );
  return html`${load}${sprint.status === 'active' ? done : nothing}`;
}

/** Types the request into Agile chat, for the user to send. */
function askAgent(agent: 'retro' | 'sprint-master', { id, name }: Sprint): TemplateResult {
  const text = `@${agent} ${agent === 'retro' ? 'Lead the retrospective of' : 'Fill'} ${name} (${id}).`;
  return linkButton(`Ask @${agent}`, () => {
    showChat();
    return followChatIntent({ text, mode: 'agile' });
  });
}

function mainAction(sprint: Sprint, known: Planning<Card>): unknown {
  if (sprint.unreadable || sprint.status === 'completed') return nothing;
  return sprint.status === 'active'
    ? button('Complete sprint', () => completeSprint(sprint, known), 'primary')
    : button('Start sprint', () => attempt(call('startSprint', { sprintId: sprint.path })), 'primary');
}

@customElement('ab-sprints')
export class SprintsScreen extends LiveElement {
  @state() private looksBack = false;

  private tabs(sprint: Sprint): TemplateResult {
    const tab = (label: string, looksBack: boolean): TemplateResult =>
      html`<button type="button" aria-pressed=${this.looksBack === looksBack} @click=${() => Object.assign(this, { looksBack })}>${label}</button>`;
    return html`<div class="tabs">${sprint.status === 'active' ? html`${tab('Planning', false)}${tab('Retrospective', true)}` : nothing}
      <span class="more">${askAgent(sprint.status === 'completed' || this.looksBack ? 'retro' : 'sprint-master', sprint)}${sprint.status === 'completed' ? nothing : linkButton('What next?', showNext)}
      ${sprint.status === 'planned' ? nothing : linkButton('Burndown', () => showScreen('insights', sprint.path))}</span></div>`;
  }

  private summary(sprint: Sprint, known: Planning<Card>): TemplateResult {
    return html`${sprint.goal ? html`<p class="goal" dir="auto">${sprint.goal}</p>` : nothing}
      <p class="muted">${sprintTime(sprint, today()).replace(/^./, (first) => first.toUpperCase())}</p>
      <div class="meters">${figures(sprint, known)}</div>${this.tabs(sprint)}`;
  }

  private content(sprint: Sprint, known: Planning<Card>): unknown {
    if (sprint.unreadable) return nothing;
    return sprint.status === 'completed' || (sprint.status === 'active' && this.looksBack)
      ? html`<ab-retrospective .sprint=${sprint} .planning=${known}></ab-retrospective>`
      : html`<ab-sprint-planner .sprint=${sprint} .planning=${known}></ab-sprint-planner>`;
  }

  protected override render(): unknown {
    const known = planning();
    if (!known) return loading('Reading the sprints');
    const { all, current } = known.sprints;
    const sprint = known.sprints.find(view.screenItem ?? 'current') ?? current ?? known.nextSprint ?? all.at(-1);
    if (!sprint) {
      const text =
        'A sprint is the work that you commit to for two weeks or so. Create one, and fill it from the backlog.';
      return emptyState(
        'No sprints yet',
        text,
        button('New sprint', () => editSprint(), 'primary'),
      );
    }
    const choices = all.toReversed().map(({ path, name, status }): Choice => [path, `${name} (${status})`]);
    const step = (name: string, label: string, other: Sprint | undefined): TemplateResult =>
      iconButton(name, label, () => showScreen('sprints', other?.path), { disabled: !other });
    const at = all.indexOf(sprint);
    return html`<header class="toolbar">
        <h1 class="unseen">Sprints</h1>
        ${select('Sprint', choices, sprint.path, (path) => showScreen('sprints', path))}
        <div class="tools">
          ${step('chevron-left', 'Earlier sprint', all[at - 1])}${step('chevron-right', 'Later sprint', all[at + 1])}
          ${iconButton('edit', 'Edit the sprint', () => editSprint(sprint))}${iconButton('go-to-file', 'Open its file', () => openFile(sprint.path))}
          ${iconButton('add', 'New sprint', () => editSprint())}${mainAction(sprint, known)}
        </div>
      </header>
      <main class="planning">
        <div class="summary">
          ${fileNotices(
            sprint,
            known.problems.filter(({ path, code }) => path === sprint.path || code === 'two-active-sprints'),
          )}
          ${sprint.unreadable ? nothing : this.summary(sprint, known)}
        </div>
        ${keyed(sprint.path, this.content(sprint, known))}
      </main>`;
  }
}
