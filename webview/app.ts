import { html, nothing } from 'lit';
import { customElement } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { advised } from './advice';
import { floatingApproval } from './agents/approvals';
import { columns, dropShelf } from './board/columns';
import { helpDialog } from './board/help-dialog';
import { taskList } from './board/list';
import { notices, toast } from './board/notices';
import { quickAdd } from './board/quick-add';
import { selectionBar } from './board/selection-bar';
import { welcome } from './board/welcome';
import { patchDialog } from './git/git-dialog';
import { reviewBar } from './git/review';
import { chatPane, navigation, OTHER_SCREENS } from './screens';
import { dialog as modal } from './ui/dialog';
import './board/stage-dialog';
import { toolbar } from './board/toolbar';
import { cards } from './state/cards';
import { showsList } from './state/lanes';
import { view } from './state/view';
import './task/detail';
import { LiveElement } from './ui/element';
import { spinner } from './ui/toolkit';

function openDialog(): unknown {
  const { dialog } = view;
  if (!dialog) return nothing;
  if (dialog.kind === 'stage') return keyed(dialog, html`<ab-stage-dialog .stageId=${dialog.id}></ab-stage-dialog>`);
  if (dialog.kind === 'own') return keyed(dialog, modal(dialog.title, dialog.content()));
  if (dialog.kind === 'patch') return keyed(dialog, patchDialog(dialog.title, dialog.patch));
  return keyed(dialog, dialog.kind === 'help' ? helpDialog() : html`<ab-git-dialog></ab-git-dialog>`);
}

@customElement('ab-app')
export class App extends LiveElement {
  protected override render(): unknown {
    const { info } = cards;
    const { open, isNarrow } = view;
    this.className = isNarrow ? 'narrow' : 'wide';
    if (!info)
      return html`<main class="welcome">${view.connectionLost ? html`<p>${advised(view.connectionLost)}</p>` : spinner('Reading the board')}</main>`;
    const board = (): unknown => html`${toolbar()}
      <main>${view.adding ? quickAdd() : nothing}${reviewBar()}${notices()}${showsList() ? taskList() : columns()}${dropShelf()}${selectionBar()}</main>`;
    // The panes stay when the folder goes, as in a branch switch, so that nothing typed in them is lost.
    const screen = !info.exists ? welcome() : view.screen === 'board' ? board() : OTHER_SCREENS[view.screen];
    return html`${info.exists ? navigation() : nothing}<div class="panes">
      <div class="work" ?inert=${isNarrow && (open !== undefined || view.showsChat)}>${screen}</div>
      ${isNarrow ? chatPane() : nothing}${open ? keyed(open.path, html`<ab-detail></ab-detail>`) : nothing}${isNarrow ? nothing : chatPane()}
    </div>${floatingApproval()}${openDialog()}${toast()}`;
  }
}
