import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { parseFilter } from '../../ext/model/filter';
import { surface } from '../host';
import { reverse } from '../state/actions';
import { cards } from '../state/cards';
import { filter, showsList } from '../state/lanes';
import { GROUPINGS, type Grouping, setView, view } from '../state/view';
import { icon, iconButton, isEnter, select, valueOfEvent } from '../ui/controls';
import { MODIFIER } from '../ui/platform';
import { button } from '../ui/toolkit';
import { focusCursor } from './cursor';
import { startAdding } from './quick-add';

function onFilterKey(event: KeyboardEvent): void {
  if (!isEnter(event) && event.key !== 'ArrowDown') return;
  event.preventDefault();
  focusCursor();
}

/** The first word to be matched prepares every card's text, which should not cost the first keystroke. */
const warmUp = (): unknown => setTimeout(() => cards.all.filter(parseFilter('a', []).matchesWords), 30);

function toggleArchive(): void {
  const rest = view.filter.replace(/\s*is:archived/gi, '').trim();
  setView({ filter: filter().wantsArchive ? rest : `is:archived ${rest}` });
}

export function toolbar(): TemplateResult {
  const { undo, redo } = view.history;
  const groupings = GROUPINGS.map(
    (name) => [name, name === 'none' ? (view.isNarrow ? 'By stage' : 'No swimlanes') : `By ${name}`] as const,
  );
  return html`<header class="toolbar">
    <h1 class=${view.isNarrow ? 'unseen' : ''} title=${cards.info?.folder ?? ''}>${cards.info?.name}</h1>
    <div class="filter" role="search">
      ${icon('search')}
      <input type="text" aria-label="Filter and search" placeholder=${view.isNarrow ? 'Search, @person, #label' : 'Search, or @person #label !high is:blocked'} autocomplete="off" spellcheck="false"
        .value=${live(view.filter)} @input=${(event: Event) => setView({ filter: valueOfEvent(event) })} @keydown=${onFilterKey} @focus=${warmUp}>
      ${view.filter ? iconButton('close', 'Clear the filter', () => setView({ filter: '' })) : nothing}
    </div>
    <div class="tools">
      ${showsList() ? nothing : select('Swimlanes', groupings, view.grouping, (grouping) => setView({ grouping: grouping as Grouping }))}
      ${iconButton('list-flat', 'List view (v)', () => setView({ isList: !view.isList }), { pressed: view.isList })}
      ${iconButton('archive', 'Show the archive', toggleArchive, { pressed: filter().wantsArchive })}
      ${iconButton('source-control', 'Git and repositories (g)', () => setView({ dialog: { kind: 'git' } }))}
      ${iconButton('discard', `Undo ${undo ?? ''} (${MODIFIER}+Z)`, () => reverse('undo'), { disabled: !undo })}
      ${iconButton('redo', `Redo ${redo ?? ''} (${MODIFIER}+Shift+Z)`, () => reverse('redo'), { disabled: !redo })}
      ${iconButton('question', 'Keys and filter words (?)', () => setView({ dialog: { kind: 'help' } }))}
      ${surface === 'sidebar' ? nothing : view.isNarrow ? iconButton('add', 'New task (c)', () => startAdding()) : button('New task', () => startAdding(), 'primary')}
    </div>
  </header>`;
}
