import { html, type TemplateResult } from 'lit';
import { dialog } from '../ui/dialog';
import { SHORTCUTS } from './keyboard';

const FILTER_WORDS: [string, string][] = [
  ['login', 'Words in a title or in the text; a typo is forgiven'],
  ['@ana #auth !high', 'Person, label, priority. Quick add reads these too'],
  ['is:ready is:blocked', 'Also open, done, archived, unassigned, broken'],
  ['stage:review parent:7', 'Also sprint:current, plan: and workspace:'],
  ['-#docs', 'A minus leaves out'],
];

const pairs = (rows: [string, string][]): TemplateResult =>
  html`<dl class="pairs">${rows.map(([term, effect]) => html`<dt>${term.split(' ').map((key) => html`<kbd>${key}</kbd> `)}</dt><dd>${effect}</dd>`)}</dl>`;

export const helpDialog = (): TemplateResult =>
  dialog('Keys', html`${pairs(SHORTCUTS)}<h3>Filter words</h3>${pairs(FILTER_WORDS)}`);
