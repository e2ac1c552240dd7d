import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { Criterion } from '../../ext/model/body';
import { editCards } from '../state/actions';
import type { Card } from '../state/cards';
import { changed } from '../state/signal';
import { iconButton } from '../ui/controls';
import { renderMarkdown } from '../ui/markdown';
import '../ui/text-field';
import { checkbox } from '../ui/toolkit';

const MOST_SHOWN = 300;

function criterionRow(card: Card, all: Criterion[], criterion: Criterion, index: number): TemplateResult {
  // By its text, so that the right one is ticked even if the file has just gained a line.
  const ref = all.filter(({ text }) => text === criterion.text).length === 1 ? criterion.text : index + 1;
  const toggle = async (done: boolean): Promise<void> => {
    criterion.done = done;
    changed();
    if (await editCards([card], done ? { check: [ref] } : { uncheck: [ref] })) return;
    criterion.done = !done;
    changed();
  };
  // A link inside a checkbox could not be reached by a screen reader.
  const label = html`<span class="markdown">${guard([criterion.text], () => renderMarkdown(criterion.text, { links: false }))}</span>`;
  return html`<li>${checkbox(label, criterion.done, toggle)}${iconButton('close', `Remove criterion ${index + 1}`, () => editCards([card], { removeCriterion: [ref] }))}</li>`;
}

export function criteria(card: Card, all: Criterion[]): TemplateResult {
  const add = (text: string): Promise<boolean> => editCards([card], { criterion: [text] });
  return html`<section>
    <h3>Acceptance criteria ${all.length > 0 ? `${all.filter(({ done }) => done).length}/${all.length}` : ''}</h3>
    <ul class="criteria">${all.slice(0, MOST_SHOWN).map((criterion, index) => criterionRow(card, all, criterion, index))}</ul>
    ${all.length > MOST_SHOWN ? html`<p class="muted">And ${all.length - MOST_SHOWN} more in the file.</p>` : nothing}
    <ab-field class="adder" label="Add a criterion" placeholder="Add a criterion…" .save=${add}></ab-field>
  </section>`;
}
