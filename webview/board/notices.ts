import { html, nothing, type TemplateResult } from 'lit';
import { SETTINGS_FILE } from '../../ext/model/settings';
import { firstError } from '../../ext/model/task';
import { plural } from '../../ext/model/words';
import { advised } from '../advice';
import { runNotices } from '../agents/run-facts';
import { gitNotices } from '../git/git-notices';
import { openFile } from '../state/actions';
import { cards } from '../state/cards';
import { isSearching } from '../state/full-text';
import { filter, visibleCards } from '../state/lanes';
import { derived } from '../state/signal';
import { setView, view } from '../state/view';
import { icon, iconButton, linkButton, notice } from '../ui/controls';
import { startAdding } from './quick-add';

const brokenCount = derived(
  () => [cards.all],
  (all) => all.filter((card) => card.problems.length > 0 && !card.archived && firstError(card)).length,
);

function emptyNotice(): unknown {
  if (visibleCards().length > 0 || view.adding || view.review) return nothing;
  if (isSearching()) return notice('search', 'Searching the text of the tasks…');
  if (view.filter.trim() === '')
    return notice(
      'info',
      'No tasks yet.',
      html`${linkButton('Add the first', () => startAdding())}, or press <kbd>c</kbd>.`,
    );
  return notice(
    'info',
    view.filter.trim() === 'is:archived' ? 'The archive is empty.' : 'No task matches.',
    linkButton('Show all', () => setView({ filter: '' })),
  );
}

/** What needs the user, pinned above the board. */
export function notices(): TemplateResult {
  const broken = view.filter.includes('is:broken') ? 0 : brokenCount();
  return html`<div class="notices" role="status">
    ${view.connectionLost ? notice('error', view.connectionLost) : nothing}
    ${cards.info?.problems.slice(0, 3).map(({ path, line, severity, message }) =>
      path === SETTINGS_FILE
        ? notice(
            severity,
            `${path}:${line}: ${message}`,
            linkButton('Open', () => openFile(path, line)),
          )
        : notice(severity, `${path}: ${message}`),
    )}
    ${runNotices()}${gitNotices()}
    ${
      broken > (view.git?.merging?.conflicts.length ?? 0)
        ? notice(
            'error',
            `${plural(broken, 'task')} ${broken === 1 ? 'needs' : 'need'} you.`,
            linkButton('Show', () => setView({ filter: 'is:broken' })),
          )
        : nothing
    }
    ${filter().mistakes.map((mistake) => notice('info', mistake))}
    ${emptyNotice()}
  </div>`;
}

export function toast(): TemplateResult {
  const { toast: shown } = view;
  const dismiss = (): void => setView({ toast: undefined });
  const act = (): void => {
    dismiss();
    shown?.action?.run();
  };
  return html`<div class="toasts" role="alert">${
    shown
      ? html`<div class="toast ${shown.isError ? 'error' : 'info'}">${icon(shown.isError ? 'error' : 'info')}<div><span>${shown.isError ? advised(shown.text) : shown.text}</span>
        ${shown.action ? linkButton(shown.action.label, act) : nothing}</div>${iconButton('close', 'Dismiss', dismiss)}</div>`
      : nothing
  }</div>
    <div class="unseen" role="status">${view.announcement}</div>`;
}
