import { html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { ServerStatus } from '../../ext/ai/mcp/servers';
import type { ToolStatus } from '../../ext/commands/chat/tools';
import { plural } from '../../ext/model/words';
import { problemNotice } from '../advice';
import { spelledOut } from '../agents/approvals';
import { askHost, call } from '../host';
import { attempt } from '../state/actions';
import { view } from '../state/view';
import { linkButton } from '../ui/controls';
import { LiveElement } from '../ui/element';
import { Loaded } from '../ui/loaded';
import { button, checkbox } from '../ui/toolkit';

const POLL_MS = 1000;
const STATES: Record<ServerStatus['state'], string> = {
  off: 'Off',
  unapproved: 'Needs approval',
  starting: 'Starting',
  running: 'Running',
  failed: 'Failed',
};

@customElement('ab-tools')
export class ToolsPanel extends LiveElement {
  @state() private looks = 0;
  private readonly status = new Loaded<ToolStatus>(this);
  private timer: number | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.timer = window.setInterval(() => this.looks++, POLL_MS);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearInterval(this.timer);
  }

  private async afterwards(request: Promise<unknown>): Promise<void> {
    await attempt(request);
    this.looks++;
  }

  private toggle(name: string, label: string, isOn: boolean): TemplateResult {
    return checkbox(label, isOn, (on) => this.afterwards(call('tools', on ? { on: name } : { off: name })));
  }

  private server({ name, value, isOn, state: now, error, tools }: ServerStatus): TemplateResult {
    return html`<li data-server=${name}>
      <div class="row-line">${this.toggle(name, name, isOn)}<small class="state ${now}">${STATES[now]}</small></div>
      ${value ? html`<pre>${spelledOut(value)}</pre>` : nothing}
      ${now === 'unapproved' ? html`<p class="muted">This comes from the repository, and runs with your rights.</p><div class="actions">${button('Approve and start', () => this.afterwards(call('trust', { value })), 'primary')}</div>` : nothing}
      ${error ? problemNotice('error', error, value ? linkButton('Start again', () => this.afterwards(call('tools', { on: name }))) : nothing) : nothing}
      ${tools.length > 0 ? html`<details><summary>${tools.filter((tool) => tool.isOn).length} of ${plural(tools.length, 'tool')} on</summary><div class="switches">${tools.map((tool) => html`<div title=${tool.description}>${this.toggle(tool.name, tool.label, tool.isOn)}</div>`)}</div></details>` : nothing}
    </li>`;
  }

  protected override render(): TemplateResult {
    this.status.follow(`${view.recordsVersion} ${this.looks}`, () => askHost({ type: 'toolStatus' }));
    const { builtIn = [], servers = [], problem = this.status.error } = this.status.value ?? {};
    return html`<h3>Built in</h3>
      <div class="switches">${builtIn.map(({ name, isOn }) => this.toggle(name, name, isOn))}</div>
      <p class="muted">Reads run at once. Every write, command, fetch and MCP call waits for your approval.</p>
      <h3>MCP servers</h3>
      ${problem ? problemNotice('error', problem) : nothing}
      <ul class="rows">${servers.map((server) => this.server(server))}</ul>
      <p>${linkButton(servers.length > 0 || problem ? 'Edit mcp.json' : 'Add a server in mcp.json', () => attempt(askHost({ type: 'openMcpFile' })))}</p>`;
  }
}
