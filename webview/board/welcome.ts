import { html, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { askHost, call, surface } from '../host';
import { attempt } from '../state/actions';
import { cards } from '../state/cards';
import { setView, view } from '../state/view';
import { linkButton } from '../ui/controls';
import { LiveElement } from '../ui/element';
import { Loaded } from '../ui/loaded';
import { button } from '../ui/toolkit';
import { startAdding } from './quick-add';

const useExisting = (folder?: string): Promise<void> => attempt(askHost({ type: 'useExistingTasks', folder }));

/** For a project without a board. Nothing is written until the user chooses. */
@customElement('ab-welcome')
export class Welcome extends LiveElement {
  private readonly existing = new Loaded<string[]>(this);

  protected override render(): TemplateResult {
    const folder = cards.info?.folder ?? '';
    this.existing.follow(folder, () => askHost({ type: 'existingTasks' }));
    const found = this.existing.value ?? [];
    const create = async (): Promise<unknown> => (await attempt(call('init', {}))) && startAdding();
    return html`<main class="welcome">
      ${
        found.length > 0
          ? html`<h1>This project has tasks</h1>
            <p>Open them where they are. Nothing is converted, so your other tool still works.</p>
            ${found.map((name) => button(`Open ${name}`, () => useExisting(name), 'primary'))}
            <p>Or start afresh.</p>`
          : html`<h1>No board here yet</h1>
            <p>A board is a folder of Markdown files, one for each task, that you commit with your code.</p>`
      }
      ${button('Create a board', create, found.length > 0 ? 'secondary' : 'primary')}
      <p class="muted">This writes two small files to <code title=${folder}>${folder.split(/[\\/]/).slice(-2).join('/')}</code>.</p>
      ${
        surface === 'browser'
          ? html`<p class="muted">If another tool has your tasks, open its folder with <code>--dir</code>, or run <code>agent-board import</code>.</p>`
          : html`<p>Are your tasks in Task Master, GitHub, Jira, Linear or a spreadsheet?</p>
            ${button('Import tasks', () => useExisting())}`
      }
      ${view.git?.problem ? nothing : linkButton('Show another repository', () => setView({ dialog: { kind: 'git' } }))}
    </main>`;
  }
}

export const welcome = (): TemplateResult => html`<ab-welcome class="screen"></ab-welcome>`;
