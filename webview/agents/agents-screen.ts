import { html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import type { Finding } from '../../ext/commands/agents/doctor';
import { type Agent, emptyAgent } from '../../ext/model/agents/agent';
import { plural } from '../../ext/model/words';
import { advised, problemNotice } from '../advice';
import { call } from '../host';
import { showScreen } from '../screens';
import { attempt, openFile, openTask, showToast } from '../state/actions';
import { cards } from '../state/cards';
import { view } from '../state/view';
import { icon, iconButton, linkButton, notice } from '../ui/controls';
import { confirmAction } from '../ui/dialog';
import { LiveElement } from '../ui/element';
import { Loaded } from '../ui/loaded';
import { button, spinner } from '../ui/toolkit';
import './agent-editor';
import './approved-list';
import { runLook } from './run-facts';
import { picked } from './run-state';

const LOOKS: Record<Finding['status'], [kind: string, icon: string]> = {
  ok: ['complete', 'pass'],
  off: ['', 'circle-large'],
  problem: ['error', 'error'],
};

async function runReady(): Promise<void> {
  const queue = (await attempt(call('runReady', { dryRun: true })))?.waiting;
  if (!queue) return;
  if (queue.length === 0)
    return showToast({ text: 'No task is ready. One is ready when it is in a backlog stage and nothing blocks it.' });
  const later = queue.filter(({ waitsFor }) => waitsFor.length > 0).length;
  const names =
    queue
      .slice(0, 12)
      .map(({ id }) => id)
      .join(', ') + (queue.length > 12 ? ' and more' : '');
  const text = `${names}. Each gets its own branch and worktree.${later > 0 ? ` ${later} of them start once you have merged what they depend on.` : ''}`;
  confirmAction(`Run ${plural(queue.length, 'task')}?`, text, 'Run', () => {
    showScreen('board');
    return attempt(call('runReady', picked));
  });
}

function runRows(): unknown {
  const runs = view.activity.runs.filter(({ isDismissed }) => !isDismissed);
  if (runs.length === 0) return html`<p class="muted">Nothing has run yet. Open a task and press Run.</p>`;
  return runs.slice(-50).map((run) => {
    const [kind, name, text] = runLook(run);
    const card = cards.withId(run.id);
    const title = `${run.id} ${run.title}`;
    return html`<div class="row ${kind}">${icon(name)}<div>${card ? linkButton(title, () => openTask(card)) : title}<p class="muted">${text}</p></div></div>`;
  });
}

/** Runs, the agents, and whether git, the board and each backend are ready. */
@customElement('ab-agents')
export class AgentsScreen extends LiveElement {
  @state() private editing: { agent: Agent; isNew: boolean } | undefined;
  @state() private checks = 0;
  private readonly agents = new Loaded<Agent[]>(this);
  private readonly doctor = new Loaded<{ findings: Finding[] }>(this);

  private open(agent: Agent, isNew: boolean): void {
    this.editing = { agent, isNew };
  }

  private agentRow(agent: Agent): TemplateResult {
    const { id, name, description, source, path, backend, model, problems } = agent;
    const isOwn = source === 'board' && path !== null;
    const remove = (): void =>
      confirmAction(`Delete ${name}?`, `This deletes ${path}.`, 'Delete', () => attempt(call('deleteAgent', { id })));
    return html`<div class="row" data-agent=${id}>${icon('hubot')}
      <div>
        <strong>${name}</strong> <span class="muted">@${id}</span>
        <p>${description}</p>
        <p class="muted small">${[path ?? 'Built in', backend, model].filter(Boolean).join(' · ')}</p>
        ${problems.map(({ severity, line, message }) => notice(severity, `Line ${line}: ${message}`))}
      </div>
      <span class="row-tools">
        ${iconButton('edit', `Edit ${name}`, () => this.open(agent, false))}
        ${iconButton('copy', `Copy ${name}`, () => this.open({ ...agent, name: `${name} copy` }, true))}
        ${isOwn ? html`${iconButton('go-to-file', `Open the file of ${name}`, () => openFile(path))}${iconButton('trash', `Delete ${name}`, remove)}` : nothing}
      </span>
    </div>`;
  }

  private setUp(): unknown {
    const { value, error } = this.doctor;
    if (error ?? !value) return error ? problemNotice('error', error) : spinner('Checking');
    return value?.findings
      .filter(({ name }) => name !== 'approvals')
      .map(({ name, status, message }) => {
        const [kind, iconName] = LOOKS[status];
        return html`<div class="row ${kind}">${icon(iconName)}<div><strong>${name}</strong><span class="unseen">: ${status}</span><p class="muted">${advised(message)}</p></div></div>`;
      });
  }

  protected override render(): TemplateResult {
    const { editing } = this;
    this.agents.follow(`${view.recordsVersion} ${this.checks}`, () => call('agents', {}));
    this.doctor.follow(`${this.checks} ${view.git?.version} ${view.git?.problem}`, () => call('doctor', {}));
    if (editing) {
      const close = (): unknown => Object.assign(this, { editing: undefined });
      return html`<main class="agents"><h1>${editing.isNew ? 'New agent' : editing.agent.name}</h1>
        ${keyed(editing, html`<ab-agent-editor .agent=${editing.agent} .isNew=${editing.isNew} .close=${close}></ab-agent-editor>`)}</main>`;
    }
    const blank = { ...emptyAgent('', 'board'), tools: ['read', 'write', 'shell'] };
    const checkAgain = (): void => {
      this.doctor.value = undefined;
      this.checks++;
    };
    return html`<main class="agents">
      <h1 class="unseen">Agents</h1>
      <section><header><h2>Runs</h2>${button('Run ready tasks', runReady, 'primary')}</header>${runRows()}</section>
      <ab-approved></ab-approved>
      <section><header><h2>Set-up</h2>${button('Check again', checkAgain)}</header>${this.setUp()}</section>
      <section><header><h2>Agents</h2>${button('New agent', () => this.open(blank, true))}</header>
        ${this.agents.error ? problemNotice('error', this.agents.error) : nothing}${this.agents.value?.map((agent) => this.agentRow(agent))}</section>
    </main>`;
  }
}
