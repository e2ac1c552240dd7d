import { html, nothing } from 'lit';
import { parseQuickAdd } from '../../ext/model/filter';
import { PRIORITIES } from '../../ext/model/vocabulary';
import { editCards, moveToStage, selectedCards, toggleArchived } from '../state/actions';
import { cards } from '../state/cards';
import { setView } from '../state/view';
import { iconButton, select } from '../ui/controls';
import '../ui/text-field';
import { button } from '../ui/toolkit';

function tagSelection(text: string): Promise<boolean> {
  const { title, assignees, labels, priority } = parseQuickAdd(text);
  return editCards(selectedCards(), { assignee: assignees, label: title ? [...labels, title] : labels, priority });
}

export function selectionBar(): unknown {
  const some = selectedCards();
  if (some.length === 0) return nothing;
  const moveTo = (id: string): unknown => moveToStage(some, id);
  return html`<section class="selection-bar" aria-label="Selection">
    <strong>${some.length} selected</strong>
    ${select('Move to', [['', 'Move to…'], ...cards.stageChoices], '', moveTo)}
    ${select('Set priority', [['', 'Priority…'], ...[...PRIORITIES, 'none'].map((name) => [name, name] as const)], '', (priority) => editCards(some, { priority }))}
    <ab-field label="Add people or labels" placeholder="Add @person #label" .save=${tagSelection}></ab-field>
    ${button(some.every((card) => card.archived) ? 'Restore' : 'Archive', () => toggleArchived(some))}
    ${iconButton('close', 'Clear the selection (Esc)', () => setView({ selected: new Set() }))}
  </section>`;
}
