import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import type { BranchWork } from '../../ext/commands/git/branches';
import type { Agent } from '../../ext/model/agents/agent';
import { isLive, type RunState } from '../../ext/model/agents/run';
import { advised, problemNotice } from '../advice';
import { mergeTask, openDiff } from '../git/actions';
import { call } from '../host';
import { attempt, showToast } from '../state/actions';
import { type Card, cards } from '../state/cards';
import { changed } from '../state/signal';
import { view } from '../state/view';
import { icon, iconButton, linkButton, notice, select, valueOfEvent } from '../ui/controls';
import { confirmAction } from '../ui/dialog';
import { LiveElement } from '../ui/element';
import { Loaded } from '../ui/loaded';
import { button, checkbox } from '../ui/toolkit';
import './approvals';
import { modelPicker, pickedProblem } from './model-picker';
import { runLook } from './run-facts';
import { picked, runCard, runsById, stopRun } from './run-state';
import './run-transcript';

function discard({ id, path }: Card, branch: string | undefined): void {
  confirmAction(
    `Discard the work on ${id}?`,
    `This deletes ${branch} with its worktree and logs. The task stays.`,
    'Discard',
    async () => {
      const gone = await attempt(call('discard', { id: path }));
      if (gone) showToast({ text: `Deleted ${gone.branch}. Its last commit was ${gone.commit.slice(0, 10)}.` });
    },
  );
}

function pick(choice: typeof picked): void {
  Object.assign(picked, choice);
  changed();
}

/** A task's agent: start it, watch it, and review what it made. */
@customElement('ab-run')
export class RunSection extends LiveElement {
  @property({ attribute: false }) card!: Card;
  @state() private agent = '';
  @state() private feedback = '';
  @state() private showsOptions = false;
  private readonly agents = new Loaded<Agent[]>(this);
  private readonly work = new Loaded<BranchWork>(this);

  private start(feedback?: string): void {
    this.feedback = '';
    void runCard(this.card, { agent: this.agent || undefined, feedback }).then((hasRun) => {
      if (!hasRun) this.feedback ||= feedback ?? '';
    });
  }

  private options(): TemplateResult {
    this.agents.follow(view.recordsVersion, () => call('agents', {}));
    const agents = (this.agents.value ?? []).map(({ id, name }) => [id, name] as const);
    const problem = pickedProblem(picked);
    return html`<div class="actions one-line">
        ${select('Agent', [['', 'Usual agent'], ...agents], this.agent, (id) => Object.assign(this, { agent: id }))}
        ${modelPicker(picked, ({ backend, model }) => pick({ backend, model }))}
      </div>
      ${checkbox('Coach: add related code, and pick the model', picked.coach ?? false, (coach) => pick({ coach }))}
      ${problem ? problemNotice('warning', problem) : nothing}`;
  }

  private starter(label: string, appearance: 'primary' | 'secondary' = 'primary'): TemplateResult {
    const { showsOptions } = this;
    return html`${button(label, () => this.start(), appearance)}${iconButton('settings', 'Agent, model and coach', () => Object.assign(this, { showsOptions: !showsOptions }), { pressed: showsOptions })}`;
  }

  private review(run: RunState): TemplateResult {
    const { card } = this;
    this.work.follow(view.git?.version, () => call('branchWork', { id: card.path }));
    const criteria = this.work.value?.criteria ?? [];
    const send = (): unknown => this.feedback.trim() && this.start(this.feedback);
    return html`${criteria.some(({ done }) => done) ? html`<ul class="ticked" aria-label="Criteria on the branch">${criteria.map(({ text, done }) => html`<li class=${done ? 'complete' : ''}>${icon(done ? 'pass-filled' : 'circle-large')}<span><span class="unseen">${done ? 'Done:' : 'Open:'}</span>${text}</span></li>`)}</ul>` : nothing}
      <div class="actions" ?inert=${view.busy !== undefined}>
        ${button('Review the diff', () => openDiff(card, {}), run.state === 'done' ? 'primary' : 'secondary')}
        ${button('Merge', () => mergeTask(card))}${button('Discard', () => discard(card, run.branch))}
      </div>
      <textarea class="feedback" rows="2" aria-label="Feedback" placeholder="What should change?" .value=${live(this.feedback)}
        @input=${(event: Event) => Object.assign(this, { feedback: valueOfEvent(event) })}
        @keydown=${(event: KeyboardEvent) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && send()}></textarea>
      ${this.feedback.trim() ? html`<div class="actions">${button('Request changes', send, 'primary')}</div>` : nothing}`;
  }

  private actions(run: RunState): TemplateResult {
    const clear = (label: string): unknown => (run.isDismissed ? nothing : linkButton(label, () => stopRun(run)));
    if (isLive(run)) return html`${button('Stop', () => stopRun(run))}`;
    if (run.state === 'pending') return html`${this.starter(`Start ${run.next?.agent}`)}${clear('Skip')}`;
    if (run.state === 'waiting') return html`${this.starter('Run now', 'secondary')}${clear('Take out of the queue')}`;
    if (run.state === 'done') return html`${this.starter('Run again', 'secondary')}${clear('Dismiss')}`;
    return html`${this.starter(run.log ? 'Go on' : 'Try again')}${clear(run.isSaved === false ? 'Commit what it did' : 'Dismiss')}`;
  }

  private progress(run: RunState): TemplateResult {
    const [kind, iconName, text] = runLook(run);
    const { backend, model, usage } = run;
    const facts = [
      backend,
      model,
      usage &&
        `${usage.isEstimate ? 'about ' : ''}${usage.input.toLocaleString()} tokens in, ${usage.output.toLocaleString()} out`,
    ];
    const branch = view.git?.branches[this.card.path];
    const mayReview = !isLive(run) && run.isSaved && branch && !branch.isMerged;
    return html`<div class="notice ${kind}" role="status">${icon(iconName)}<span>${text}</span></div>
      ${isLive(run) || run.state === 'waiting' ? nothing : html`<p class="outcome" role=${run.state === 'failed' ? 'alert' : nothing}>${run.state === 'failed' ? advised(run.text) : run.text}</p>`}
      <p class="muted small">${facts.filter(Boolean).join(' · ')}</p>
      <ab-approvals .owner=${run.id}></ab-approvals>
      <ab-transcript .run=${run}></ab-transcript>
      ${mayReview ? this.review(run) : nothing}
      <div class="actions">${this.actions(run)}</div>`;
  }

  protected override render(): unknown {
    const { card } = this;
    const run = runsById().get(card.id);
    const claim = view.activity.claims.find(({ id }) => id === card.id);
    if (!(run && isLive(run)) && (card.archived || !cards.isOpen(card))) return nothing;
    return html`<section>
      <h3>Agent</h3>
      ${
        claim
          ? notice(
              'pinned',
              `Claimed by ${claim.by}.`,
              linkButton('Release', () => attempt(call('release', { id: card.path }))),
            )
          : nothing
      }
      ${run ? this.progress(run) : html`<div class="actions">${this.starter('Run')}</div>`}
      ${this.showsOptions && !(run && isLive(run)) ? this.options() : nothing}
    </section>`;
  }
}
