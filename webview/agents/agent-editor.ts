import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { type Agent, toolsOf } from '../../ext/model/agents/agent';
import { TOOL_GROUPS, toolsNamed } from '../../ext/model/agents/tool-names';
import { problemNotice } from '../advice';
import { call } from '../host';
import { attempt } from '../state/actions';
import { valueOfEvent } from '../ui/controls';
import { LiveElement } from '../ui/element';
import { button, checkbox } from '../ui/toolkit';
import { modelPicker, pickedProblem } from './model-picker';

const GROUP_LABELS: Record<keyof typeof TOOL_GROUPS, string> = {
  read: 'Read files',
  write: 'Write files',
  shell: 'Run commands',
  fetch: 'Fetch addresses',
  mcp: 'MCP servers',
  board: 'Edit tasks',
  memory: 'Memory',
  planning: 'Plans and sprints',
};

/** A form for one agent. Only what the user changed is sent, so the rest of its file stays as it is. */
@customElement('ab-agent-editor')
export class AgentEditor extends LiveElement {
  @property({ attribute: false }) agent!: Agent;
  /** Set when saving makes another agent. */
  @property({ type: Boolean }) isNew = false;
  @property({ attribute: false }) close!: () => void;
  @state() private edits: Partial<Agent> = {};

  private edit(change: Partial<Agent>): void {
    this.edits = { ...this.edits, ...change };
  }

  private async save(): Promise<void> {
    const { id, name } = this.agent;
    const {
      name: typed = name,
      description,
      prompt,
      backend,
      model,
      tools,
    } = { ...(this.isNew ? this.agent : {}), ...this.edits };
    const input = {
      id: this.isNew ? undefined : id,
      name: typed,
      description,
      prompt,
      backend,
      model,
      tools: tools ?? undefined,
    };
    if (await attempt(call('saveAgent', input))) this.close();
  }

  private toggle(now: Agent, group: keyof typeof TOOL_GROUPS, isOn: boolean): void {
    const members: readonly string[] = TOOL_GROUPS[group];
    const words = (now.tools ?? Object.keys(TOOL_GROUPS)).flatMap((word) => {
      const named = toolsNamed(word) ?? [];
      return named.some((tool) => members.includes(tool)) ? named.filter((tool) => !members.includes(tool)) : word;
    });
    this.edit({ tools: isOn ? [...words, group] : words });
  }

  protected override render(): TemplateResult {
    const now = { ...this.agent, ...this.edits };
    const has = toolsOf(now);
    const text = (key: 'name' | 'description', label: string): TemplateResult =>
      html`<label>${label}<input type="text" .value=${now[key]} @input=${(event: Event) => this.edit({ [key]: valueOfEvent(event) })}></label>`;
    const choice = { backend: now.backend ?? undefined, model: now.backend ? (now.model ?? undefined) : undefined };
    const problem = pickedProblem(choice);
    const groups = Object.keys(TOOL_GROUPS) as (keyof typeof TOOL_GROUPS)[];
    return html`<div class="agent-form">
      ${text('name', 'Name')}${text('description', 'What it is for')}
      <label>Backend and model${modelPicker(choice, ({ backend = null, model = null }) => this.edit({ backend: backend as Agent['backend'], model }))}</label>
      ${problem ? problemNotice('warning', problem) : nothing}
      <fieldset><legend>Tools. You still approve each write and command</legend>
        ${groups.map((group) =>
          checkbox(
            GROUP_LABELS[group],
            TOOL_GROUPS[group].every((tool) => has.has(tool)),
            (isOn) => this.toggle(now, group, isOn),
          ),
        )}
      </fieldset>
      <label>System prompt<textarea rows="12" .value=${now.prompt} @input=${(event: Event) => this.edit({ prompt: valueOfEvent(event) })}></textarea></label>
      ${this.isNew || now.source === 'board' ? nothing : html`<p class="muted">Saving writes agents/${now.id}.md, which then stands in for this agent.</p>`}
      <div class="actions">${button('Save', () => this.save(), 'primary')}${button('Cancel', this.close)}</div>
    </div>`;
  }
}
