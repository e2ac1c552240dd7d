import { html, type TemplateResult } from 'lit';
import type { Group, GroupField, Groups } from '../../ext/model/planning/groups';
import { PRIORITIES } from '../../ext/model/vocabulary';
import { fold } from '../../ext/model/words';
import { editCards, moveToStage } from '../state/actions';
import { type Card, cards } from '../state/cards';
import { planning } from '../state/planning';
import { type Choice, iconButton, select } from '../ui/controls';
import '../ui/text-field';
import { suggestTasks } from './links';

const SUGGESTIONS = 20;

/** Values that other tasks have. */
function suggestValues(valuesOf: (card: Card) => readonly (string | null)[]): (typed: string) => Choice[] {
  return (typed) => {
    const found = new Set<string>();
    for (const card of cards.all) {
      for (const value of valuesOf(card)) if (value && fold(value).includes(fold(typed))) found.add(value);
      if (found.size >= SUGGESTIONS) break;
    }
    return [...found].map((value) => [value, '']);
  };
}

const row = (name: string, control: unknown): TemplateResult => html`<dt>${name}</dt><dd>${control}</dd>`;

function textRow(
  card: Card,
  name: string,
  field: 'points' | 'due' | 'parent' | 'sprint' | 'plan' | 'workspace',
  placeholder = 'None',
): TemplateResult {
  const suggest =
    field === 'parent'
      ? suggestTasks(card)
      : field === 'points' || field === 'due'
        ? undefined
        : suggestValues((other) => [other[field]]);
  const save = (text: string): Promise<boolean> => editCards([card], { [field]: text });
  return row(
    name,
    html`<ab-field label=${name} placeholder=${placeholder} .value=${String(card[field] ?? '')} .save=${save} .suggest=${suggest}></ab-field>`,
  );
}

/** A choice among the board's files, or free text on a board that has none. */
function groupRow(
  card: Card,
  name: string,
  groups: Groups<Group & { status?: string }> | undefined,
  field: GroupField,
): TemplateResult {
  if (!groups?.all.length) return textRow(card, name, field);
  const own = groups.named(card[field]);
  const offered = groups.all.filter((group) => group === own || (group.status !== 'completed' && !group.unreadable));
  const choices: Choice[] = [
    ['', 'None'],
    ...(card[field] && !own ? [[card[field], card[field]] as const] : []),
    ...offered.map(({ id, name: label, status }): Choice => [id, status === 'active' ? `${label} (active)` : label]),
  ];
  return row(
    name,
    select(name, choices, own?.id ?? card[field] ?? '', (id) => editCards([card], { [field]: id })),
  );
}

function listRow(card: Card, name: string, field: 'assignees' | 'labels'): TemplateResult {
  const [add, remove, noun] =
    field === 'labels' ? ['label', 'removeLabel', 'label'] : ['assignee', 'removeAssignee', 'person'];
  const chips = card[field].map(
    (value) =>
      html`<span class="chip">${value}${iconButton('close', `Remove ${value}`, () => editCards([card], { [remove]: [value] }))}</span>`,
  );
  const save = (text: string): Promise<boolean> => editCards([card], { [add]: [text] });
  return row(
    name,
    html`${chips}<ab-field label="Add a ${noun}" placeholder="Add…" .save=${save} .suggest=${suggestValues((other) => other[field])}></ab-field>`,
  );
}

export function fields(card: Card): TemplateResult {
  const stages = cards.stageChoices;
  const moveTo = (id: string): unknown => moveToStage([card], id);
  const priorities: Choice[] = [['', 'None'], ...PRIORITIES.map((name): Choice => [name, name])];
  return html`<dl class="fields">
    ${row('Stage', select('Stage', cards.stageOf(card) ? stages : [[card.stage, card.stage], ...stages], card.stage, moveTo))}
    ${row(
      'Priority',
      select('Priority', priorities, card.priority ?? '', (priority) => editCards([card], { priority })),
    )}
    ${textRow(card, 'Points', 'points')} ${textRow(card, 'Due', 'due', 'YYYY-MM-DD')}
    ${listRow(card, 'People', 'assignees')} ${listRow(card, 'Labels', 'labels')}
    ${textRow(card, 'Parent', 'parent')} ${groupRow(card, 'Sprint', planning()?.sprints, 'sprint')}
    ${groupRow(card, 'Plan', planning()?.plans, 'plan')} ${textRow(card, 'Workspace', 'workspace')}
  </dl>`;
}
