import { html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { ResultOf } from '../../ext/commands/table';
import { problemNotice } from '../advice';
import { askHost, call } from '../host';
import { attempt } from '../state/actions';
import { startReview } from '../state/review';
import { setView, view } from '../state/view';
import { icon, linkButton, notice } from '../ui/controls';
import { closeDialog, dialog } from '../ui/dialog';
import { LiveElement } from '../ui/element';
import { Loaded } from '../ui/loaded';
import { cleanUp, commitBoard, resolveConflicts, setUp, startTask } from './actions';

const MOST_SHOWN = 100;

function choice(iconName: string, label: string, note: string, run: () => unknown, staysOpen = false): TemplateResult {
  const choose = (): unknown => {
    if (!staysOpen) closeDialog();
    return run();
  };
  return html`<button type="button" class="choice" @click=${choose}>${icon(iconName)}<span>${label}<span class="muted">${note}</span></span></button>`;
}

export const showHistory = (): void =>
  setView({ dialog: { kind: 'own', title: 'Recent changes', content: () => html`<ab-history></ab-history>` } });

/** The board's git actions, and the other repositories. */
@customElement('ab-git-dialog')
export class GitDialog extends LiveElement {
  @state() private approvals = 0;
  private readonly repos = new Loaded<ResultOf<'repos'>>(this);

  private async approve(value: string): Promise<void> {
    await attempt(call('trust', { value }));
    this.approvals++;
  }

  private resume(id: string): Promise<void> {
    closeDialog();
    return startTask({ id, path: id }, false);
  }

  private repositories(): unknown {
    const { repositories = [], waiting = [] } = this.repos.value ?? {};
    const others = repositories.filter(({ isCurrent }) => !isCurrent);
    if (others.length + waiting.length === 0) return nothing;
    return html`<h3>Other repositories</h3>
      ${others.map(({ name, root, hasBoard }) => choice('repo', name, hasBoard ? root : `${root} (no board yet)`, () => attempt(askHost({ type: 'switchBoard', root }))))}
      ${waiting.map((path) => choice('shield', `Approve ${path}`, 'The board names this folder. Approving lets it find repositories there and make branches in them.', () => this.approve(path), true))}`;
  }

  protected override render(): TemplateResult {
    this.repos.follow(this.approvals, () => call('repos', {}));
    const { problem, hasMergeDriver, onlyElsewhere = [], merging } = view.git ?? {};
    const actions = html`
      ${choice('git-commit', 'Commit the board', 'Only its files. Other staged work stays staged.', commitBoard)}
      ${choice('git-compare', 'Review plan changes', 'What changed against another branch.', () => startReview())}
      ${choice('history', 'Recent changes', 'Who changed what, in the last commits.', showHistory, true)}
      ${merging ? choice('git-merge', 'Resolve conflicts', 'Merges by field, and keeps both of two tasks with one id.', () => resolveConflicts()) : nothing}
      ${choice('trash', 'Clean up merged branches', 'Unmerged and uncommitted work is kept.', () => cleanUp())}
      ${hasMergeDriver ? nothing : choice('plug', 'Install the merge driver', "Changes this clone's git settings, so that tasks merge by field.", () => setUp('mergeDriver'))}
      ${choice('github', 'Add the GitHub workflow', 'Writes files in .github that check the board and comment on plan changes.', () => setUp('github'))}`;
    return dialog(
      'Git',
      html`${problem ? problemNotice('info', problem) : actions}${this.repositories()}
        ${onlyElsewhere.length > 0 ? html`<h3>Only on other branches</h3>` : nothing}
        ${onlyElsewhere.slice(0, MOST_SHOWN).map(({ id, title, stage, branch }) => notice('git-branch', `${id} ${title}`, html`<span class="muted">${stage} on ${branch}</span> ${branch.includes(id) ? linkButton('Resume', () => this.resume(id)) : nothing}`))}`,
    );
  }
}

const LINE_KINDS: Record<string, string> = { '+': 'added', '-': 'removed' };

/** A browser has no diff editor. */
export const patchView = (patch: string): TemplateResult =>
  html`<pre class="patch" tabindex="0">${patch.split('\n').map((line) => html`<div class=${LINE_KINDS[line[0] ?? ''] ?? ''}>${line || ' '}</div>`)}</pre>`;

export const patchDialog = (title: string, patch: string): TemplateResult => dialog(title, patchView(patch));
