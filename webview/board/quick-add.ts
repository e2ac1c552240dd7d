import { html, type TemplateResult } from 'lit';
import { parseQuickAdd } from '../../ext/model/filter';
import { call } from '../host';
import { attempt, openTask, showToast } from '../state/actions';
import { cards } from '../state/cards';
import { setView, view } from '../state/view';
import { iconButton, isEnter, select } from '../ui/controls';
import { focusSoon } from '../ui/element';
import { focusCursor, revealCursor } from './cursor';

const INPUT = '.quick-add input';

export function startAdding(stage?: string): void {
  setView({ screen: 'board', adding: { stage }, open: view.isNarrow ? undefined : view.open });
  // At once where it can be, so that the next key is not taken for a shortcut.
  queueMicrotask(() => document.querySelector<HTMLElement>(INPUT)?.focus());
  focusSoon(INPUT);
}

function stopAdding(): void {
  setView({ adding: undefined });
  focusCursor();
}

async function submit(input: HTMLInputElement, stage: string): Promise<void> {
  const line = input.value;
  if (line.trim() === '') return;
  const { title, assignees, labels, priority } = parseQuickAdd(line);
  input.value = '';
  const task = await attempt(call('add', { title, stage, assignee: assignees, label: labels, priority }));
  if (!task) {
    input.value = `${line} ${input.value}`.trimEnd();
    return;
  }
  setView({ cursor: { path: task.path } });
  revealCursor();
  showToast({ text: `Added ${task.id}`, action: { label: 'Open', run: () => openTask(task) } });
}

export function quickAdd(): TemplateResult {
  const stage = view.adding?.stage ?? (cards.stages.find(({ listed }) => listed)?.id as string);
  const onKey = (event: KeyboardEvent): void => {
    if (isEnter(event)) void submit(event.target as HTMLInputElement, stage);
    else if (event.key === 'Escape' && !event.isComposing) {
      event.stopPropagation();
      stopAdding();
    }
  };
  return html`<div class="quick-add">
    <input type="text" aria-label="New task" placeholder="Title @person #label !high" autocomplete="off" @keydown=${onKey}>
    ${select('Stage for the new task', cards.stageChoices, stage, startAdding)}
    ${iconButton('close', 'Close (Esc)', stopAdding)}
  </div>`;
}
