import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { BranchWork } from '../../ext/commands/git/branches';
import { isLive } from '../../ext/model/agents/run';
import type { TaskBranch } from '../../ext/store/versions/branch-status';
import { runsById } from '../agents/run-state';
import { call, surface } from '../host';
import { moveCards } from '../state/actions';
import { type Card, cards } from '../state/cards';
import { view } from '../state/view';
import { icon, linkButton, notice } from '../ui/controls';
import { LiveElement } from '../ui/element';
import { Loaded } from '../ui/loaded';
import { button } from '../ui/toolkit';
import { cleanUp, finishTask, mergeTask, openDiff, openWorktree, pushTask, startTask } from './actions';
import { awaitsDone, standing } from './facts';

const MOST_FILES = 100;
const FILE_ICONS: Record<string, string> = { A: 'diff-added', D: 'diff-removed' };

/** A task's branch: the next step, its commits and its files. */
@customElement('ab-branch')
export class BranchSection extends LiveElement {
  @property({ attribute: false }) card!: Card;
  private readonly work = new Loaded<BranchWork>(this);

  private actions(branch: TaskBranch | undefined): unknown[] {
    const { card } = this;
    const done = cards.stages.find(({ kind }) => kind === 'done');
    if (!branch)
      return [
        button('Start', () => startTask(card, false)),
        button('Start in a worktree', () => startTask(card, true)),
      ];
    if (branch.isMerged) {
      return [
        awaitsDone(card) && done
          ? button(`Move to ${done.name}`, () => moveCards([card], { stage: done }), 'primary')
          : nothing,
        branch.isLocal ? button('Remove the branch', () => cleanUp(card)) : nothing,
      ];
    }
    const run = runsById().get(card.id);
    if (run && isLive(run)) return [];
    const there = view.git?.advanced[card.path]?.stage;
    const kind = (cards.stages.find(({ name }) => name === there) ?? cards.stageOf(card))?.kind;
    const isHandedIn = kind === 'review' || kind === 'done';
    const hasWorktree = Boolean(this.work.value?.worktree);
    return [
      isHandedIn
        ? run?.isSaved
          ? nothing
          : button('Merge', () => mergeTask(card), 'primary')
        : button('Finish', () => finishTask(card), 'primary'),
      isHandedIn
        ? branch.isLocal
          ? button('Push for a pull request', () => pushTask(card))
          : nothing
        : run?.isSaved
          ? nothing
          : button('Merge', () => mergeTask(card)),
      branch.isCurrent || hasWorktree ? nothing : button('Resume', () => startTask(card, false)),
      hasWorktree && surface !== 'browser' ? button('Open its folder', () => openWorktree(card)) : nothing,
    ];
  }

  private workDone({ commits, files, worktree }: BranchWork): TemplateResult {
    const { card } = this;
    return html`${worktree ? notice('folder', worktree) : nothing}
      <ul class="links" aria-label="Commits and changed files">
        ${commits.map(({ commit, subject, author }) => html`<li>${icon('git-commit')}${linkButton(html`${subject} <span class="muted">${author}</span>`, () => openDiff(card, { commit }))}</li>`)}
        ${files.slice(0, MOST_FILES).map(({ path, status }) => html`<li>${icon(FILE_ICONS[status] ?? 'diff-modified')}${linkButton(path, () => openDiff(card, { path }))}</li>`)}
      </ul>
      ${files.length > MOST_FILES ? html`<p class="muted">And ${files.length - MOST_FILES} more files.</p>` : nothing}`;
  }

  protected override render(): unknown {
    const { card } = this;
    const { git } = view;
    const branch = git?.branches[card.path];
    const there = git?.advanced[card.path];
    const isClosed = card.archived || !cards.isOpen(card);
    if (!git || (!branch && (isClosed || (git.problem && !card.workspace)))) return nothing;
    if (branch) this.work.follow(git.version, () => call('branchWork', { id: card.path }));
    return html`<section>
      <h3>Branch</h3>
      ${branch ? notice('git-branch', branch.name, html`<span class="muted">${branch.isMerged ? 'merged' : standing(branch)}</span>`) : nothing}
      ${there ? notice('info', `On ${there.branch === branch?.name ? 'that branch' : there.branch} its stage is ${there.stage}.`) : nothing}
      <div class="actions" ?inert=${view.busy !== undefined}>${this.actions(branch)}</div>
      ${branch && this.work.value ? this.workDone(this.work.value) : nothing}
    </section>`;
  }
}
