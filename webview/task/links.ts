import { html, nothing, type TemplateResult } from 'lit';
import type { TaskDetail } from '../../ext/commands/show';
import { parseFilter } from '../../ext/model/filter';
import { STAGE_ICONS } from '../board/columns';
import { call } from '../host';
import { propose } from '../planning/proposal-state';
import { attempt, editCards, openTask } from '../state/actions';
import { type Card, cards } from '../state/cards';
import { type Choice, icon, iconButton, linkButton } from '../ui/controls';
import '../ui/text-field';

const MOST_SHOWN = 100;

export function suggestTasks(self?: Card): (typed: string) => Choice[] {
  return (typed) => {
    const { matchesWords } = parseFilter(typed, []);
    const matches = cards.all.filter((card) => card.path !== self?.path && !card.archived && matchesWords(card));
    return matches.slice(0, 20).map((card) => [card.id, card.title]);
  };
}

function linkRow(id: string, remove: ((id: string) => unknown) | undefined): TemplateResult {
  const card = cards.withId(id);
  const stage = card && cards.stageOf(card);
  return html`<li>
    <span class="kind-${stage?.kind}" role="img" title=${stage?.name ?? 'Not on the board'} aria-label=${stage?.name ?? 'Not on the board'}>${icon(stage ? STAGE_ICONS[stage.kind] : 'question')}</span>
    ${card ? linkButton(html`<span class="muted">${id}</span> ${card.title}`, () => openTask(card)) : html`<span class="muted">${id} names no task</span>`}
    ${remove ? iconButton('close', `Remove ${id}`, () => remove(id)) : nothing}
  </li>`;
}

interface LinkList {
  title: string;
  ids: readonly string[];
  prompt: string;
  add(text: string): Promise<boolean>;
  remove?(id: string): unknown;
  suggest?(typed: string): Choice[];
  more?: unknown;
}

function linkList({ title, ids, prompt, add, remove, suggest, more }: LinkList): TemplateResult {
  return html`<section>
    <h3>${title}</h3>
    <ul class="links">${ids.slice(0, MOST_SHOWN).map((id) => linkRow(id, remove))}</ul>
    ${ids.length > MOST_SHOWN ? html`<p class="muted">And ${ids.length - MOST_SHOWN} more.</p>` : nothing}
    <ab-field class="adder" label=${prompt} placeholder="${prompt}…" .save=${add} .suggest=${suggest}></ab-field>${more}
  </section>`;
}

export function links(card: Card, detail: TaskDetail): TemplateResult[] {
  const suggest = suggestTasks(card);
  const progress = card.subtaskProgress ? ` ${card.subtaskProgress.done}/${card.subtaskProgress.total}` : '';
  const succeeds = async (request: Promise<unknown>): Promise<boolean> => (await attempt(request)) !== undefined;
  return [
    linkList({
      title: 'Depends on',
      ids: card.dependsOn,
      prompt: 'Add a task that comes first',
      add: (id) => editCards([card], { dependsOn: [id] }),
      remove: (id) => editCards([card], { removeDependsOn: [id] }),
      suggest,
    }),
    linkList({
      title: 'Blocks',
      ids: detail.blocks,
      prompt: 'Add a task that waits for this one',
      add: (id) => succeeds(call('edit', { id, dependsOn: [card.path] })),
      remove: (id) => succeeds(call('edit', { id, removeDependsOn: [card.id] })),
      suggest,
    }),
    linkList({
      title: `Subtasks${progress}`,
      ids: detail.subtasks,
      prompt: 'Add a subtask',
      add: (title) => succeeds(call('add', { title, parent: card.path })),
      more:
        cards.isOpen(card) && !card.archived
          ? linkButton('Split with a model…', () => propose({ taskId: card.path }))
          : nothing,
    }),
  ];
}
