import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { repeat } from 'lit/directives/repeat.js';
import { messageOf } from '../../ext/model/errors';
import { findPath } from '../../ext/model/graph';
import { totalPoints } from '../../ext/model/planning/planning';
import { type Proposal, type ProposedTask, withoutTask } from '../../ext/model/planning/proposal';
import { PRIORITIES, type Priority } from '../../ext/model/vocabulary';
import { plural } from '../../ext/model/words';
import { problemNotice } from '../advice';

import { askHost, call, surface } from '../host';
import { showScreen } from '../screens';
import { attempt, openTask, showToast } from '../state/actions';
import { cards } from '../state/cards';
import { type Choice, iconButton, linkButton, notice, select, valueOfEvent } from '../ui/controls';
import { focusSoon } from '../ui/element';
import { button } from '../ui/toolkit';
import { offerUndo } from './parts';
import { drafting, openProposal, setDrafting } from './proposal-state';

const PRIORITY_CHOICES: Choice[] = [['', 'No priority'], ...PRIORITIES.map((name): Choice => [name, name])];

const update = (changes: Partial<Proposal>): void =>
  setDrafting({ proposal: { ...(drafting.proposal as Proposal), ...changes } });

const updateTask = ({ id }: ProposedTask, changes: Partial<ProposedTask>): void =>
  update({ tasks: drafting.proposal?.tasks.map((task) => (task.id === id ? { ...task, ...changes } : task)) });

function addTask({ tasks }: Proposal): void {
  const id = `new-${Math.max(0, ...tasks.map((task) => Number(task.id.slice(4)) || 0)) + 1}`;
  const lists = { acceptanceCriteria: [], dependsOn: [], labels: [], assignees: [] };
  update({ tasks: [...tasks, { id, title: '', description: '', priority: null, storyPoints: null, ...lists }] });
  focusSoon('.proposed:last-child input');
}

/** `next` takes the proposal's place, and a toast brings it back. */
function replace(proposal: Proposal, next: Proposal | undefined, text: string): void {
  setDrafting({ proposal: next });
  showToast({ text, action: { label: 'Undo', run: () => openProposal(proposal) } });
}

async function publish(): Promise<void> {
  const url = await attempt(askHost<string | null>({ type: 'openPlanPullRequest' }));
  const action = { label: 'Open the pull request', run: () => window.open(url as string, '_blank', 'noopener') };
  if (url !== undefined)
    showToast({ text: 'Pushed the plan', action: url && surface === 'browser' ? action : undefined });
}

let isAccepting = false;

async function accept(proposal: Proposal, onBranch: boolean): Promise<void> {
  if (isAccepting) return;
  isAccepting = true;
  try {
    const accepted = await call(onBranch ? 'acceptPlanOnBranch' : 'acceptPlan', { proposal });
    const [added, parent] = [`Added ${plural(accepted.tasks.length, 'task')}`, cards.withId(proposal.parent ?? '')];
    setDrafting({});
    showScreen(accepted.id ? 'plans' : 'board', accepted.id ?? undefined);
    if (parent) openTask(parent);
    if ('branch' in accepted)
      showToast({
        text: `${added}, committed on ${accepted.branch}`,
        action: { label: 'Push for a pull request', run: publish },
      });
    else offerUndo(added);
  } catch (error) {
    setDrafting({ proposal, error: messageOf(error) });
  }
  isAccepting = false;
}

function dependencies(task: ProposedTask, { tasks }: Proposal): TemplateResult {
  const names = new Map(tasks.map(({ id, title }, index) => [id, `${index + 1}. ${title}`]));
  const nameOf = (id: string): string => names.get(id) ?? `${id} ${cards.withId(id)?.title ?? ''}`;
  const byId = new Map(tasks.map((other) => [other.id, other]));
  const set = (dependsOn: string[]): void => updateTask(task, { dependsOn });
  const add = (id: string): void => {
    if (findPath(id, task.id, (from) => byId.get(from)?.dependsOn ?? []))
      showToast({ text: 'That would make a cycle.', isError: true });
    else set([...task.dependsOn, id]);
  };
  const others = tasks.filter((other) => other !== task && !task.dependsOn.includes(other.id));
  return html`<div class="actions">
    ${task.dependsOn.map((id) => html`<span class="chip">After ${nameOf(id)}${iconButton('close', `Remove the dependency on ${nameOf(id)}`, () => set(task.dependsOn.filter((other) => other !== id)))}</span>`)}
    ${others.length > 0 ? select('Depends on', [['', 'Depends on…'], ...others.map(({ id }): Choice => [id, nameOf(id)])], '', add) : nothing}
  </div>`;
}

function taskEditor(task: ProposedTask, index: number, proposal: Proposal): TemplateResult {
  const on = (read: (text: string) => Partial<ProposedTask>) => (event: Event) =>
    updateTask(task, read(valueOfEvent(event)));
  return html`<li class="proposed" aria-label="Task ${index + 1}">
    <div class="proposed-head">
      <span class="muted">${index + 1}.</span>
      <input type="text" aria-label="Title" placeholder="Title" dir="auto" .value=${live(task.title)} @input=${on((title) => ({ title }))}>
      ${select('Priority', PRIORITY_CHOICES, task.priority ?? '', (priority) => updateTask(task, { priority: (priority as Priority) || null }))}
      <input type="number" min="0" step="any" aria-label="Points" title="Points" placeholder="Points" .value=${String(task.storyPoints ?? '')} @change=${on((text) => ({ storyPoints: text === '' ? null : Number(text) }))}>
      ${iconButton('trash', `Leave out task ${index + 1}`, () => replace(proposal, withoutTask(proposal, task), `Left out "${task.title}"`))}
    </div>
    <div class="proposed-texts">
      <label>Description<textarea dir="auto" .value=${live(task.description)} @input=${on((description) => ({ description }))}></textarea></label>
      <label>Criteria, one to a line<textarea dir="auto" .value=${live(task.acceptanceCriteria.join('\n'))} @input=${on((text) => ({ acceptanceCriteria: text.split('\n') }))}></textarea></label>
    </div>
    ${dependencies(task, proposal)}
  </li>`;
}

export function proposalEditor(proposal: Proposal): TemplateResult {
  const { title = '', goal = '', parent, planId, tasks, notes = [] } = proposal;
  const points = totalPoints(tasks.map(({ storyPoints }) => ({ points: storyPoints })));
  const field = (label: string, key: 'title' | 'goal', value: string, placeholder = ''): TemplateResult =>
    html`<label>${label}<input type="text" dir="auto" placeholder=${placeholder} .value=${live(value)} @input=${(event: Event) => update({ [key]: valueOfEvent(event) })}></label>`;
  const target = parent
    ? html`<p>They become subtasks of ${parent}, and take over its sprint, plan and points.</p>`
    : planId
      ? html`<p>They go in the plan ${planId}.</p>`
      : html`${field('Plan title', 'title', title, 'Without one, only the tasks are added')}${field('Goal', 'goal', goal)}`;
  return html`<main class="proposal"><div class="sheet">
      <h1>Proposal: ${plural(tasks.length, 'task')}, ${plural(points, 'point')}</h1>
      ${target}${notes.length > 0 ? html`<div>${notes.map((note) => notice('info', note))}</div>` : nothing}
      <ol>${repeat(
        tasks,
        ({ id }) => id,
        (task, index) => taskEditor(task, index, proposal),
      )}</ol>
      <p>${linkButton('Add a task', () => addTask(proposal))}</p>
    </div></main>
    <footer class="decision">
      <div role="alert">${drafting.error ? problemNotice('error', drafting.error) : nothing}</div>
      <div class="actions">
        ${button('Accept', () => accept(proposal, false), 'primary')}${button('Accept on a branch', () => accept(proposal, true))}
        ${button('Discard', () => replace(proposal, undefined, 'Discarded the proposal'))}<span class="muted">Nothing is written yet.</span>
      </div>
    </footer>`;
}
