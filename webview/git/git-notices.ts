import { html, nothing } from 'lit';
import { currentTaskPath } from '../../ext/hosts/session/protocol';
import { plural } from '../../ext/model/words';
import { showScreen } from '../screens';
import { openFile, openTask } from '../state/actions';
import { cards } from '../state/cards';
import { setView, view } from '../state/view';
import { linkButton, notice } from '../ui/controls';
import { resolveConflicts } from './actions';

function conflictNotice(): unknown {
  const conflicts = view.git?.merging?.conflicts ?? [];
  if (conflicts.length === 0) return nothing;
  const toPick = conflicts.filter(({ isTwoTasks, fields }) => !isTwoTasks && fields.length > 0);
  const open = (path: string): unknown => {
    const screen = (['plans', 'sprints'] as const).find((folder) => path.startsWith(`${folder}/`));
    if (screen) return showScreen(screen, path);
    return cards.at(path) ? openTask({ path, id: cards.at(path)?.id ?? path }) : openFile(path);
  };
  const actions =
    toPick.length < conflicts.length
      ? linkButton('Resolve', () => resolveConflicts())
      : toPick.slice(0, 5).map(({ id, path }) => html`${linkButton(`Pick in ${id}`, () => open(path))} `);
  return notice('error', `${plural(conflicts.length, 'file')} in conflict.`, actions);
}

function currentNotice(): unknown {
  const card = cards.at(currentTaskPath(view.git));
  return card
    ? notice(
        'git-branch',
        linkButton(`${card.id} ${card.title}`, () => openTask(card)),
      )
    : nothing;
}

/** Conflicts, the current branch's task, and tasks that only other branches have. */
export function gitNotices(): unknown {
  const elsewhere = view.git?.onlyElsewhere.length ?? 0;
  return html`${view.busy ? notice('sync', view.busy) : nothing}${conflictNotice()}${currentNotice()}
    ${
      elsewhere > 0 && !view.review
        ? notice(
            'info',
            `${plural(elsewhere, 'task')} only on other branches.`,
            linkButton('Show', () => setView({ dialog: { kind: 'git' } })),
          )
        : nothing
    }`;
}
