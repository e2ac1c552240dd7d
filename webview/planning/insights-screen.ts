import { html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { messageOf } from '../../ext/model/errors';
import type { Flow } from '../../ext/model/insights/flow';
import type { Chart, Insights } from '../../ext/model/insights/insights';
import { CHART_TITLES, cycleLine, forecastLine, TABLES } from '../../ext/model/insights/tables';
import type { Group, Groups } from '../../ext/model/planning/groups';
import { problemNotice } from '../advice';
import { call } from '../host';
import { attempt, showToast } from '../state/actions';
import { planning } from '../state/planning';
import { setView, view } from '../state/view';
import { type Choice, linkButton, notice, select } from '../ui/controls';
import { LiveElement } from '../ui/element';
import { renderMarkdown } from '../ui/markdown';
import { button, spinner } from '../ui/toolkit';
import type { Series } from './chart';
import './chart';
import './planning.css';

const PERIODS: Choice[] = [14, 30, 90, 365].map((days) => [String(days), `Last ${days} days`]);
const STAGE_COLOURS = {
  backlog: ['grey', 'yellow'],
  active: ['blue', 'orange'],
  review: ['purple', 'red'],
  done: ['green'],
  cancelled: ['red'],
};

/** Finished work lies at the bottom, and each band is drawn over the taller ones. */
function flowSeries({ stages, dates }: Flow): Series[] {
  return stages.map(({ name, kind }, index) => {
    const colours = STAGE_COLOURS[kind];
    const sameKind = stages.slice(0, index).filter((other) => other.kind === kind).length;
    const values = dates.map((_, day) => stages.slice(index).reduce((sum, { counts }) => sum + (counts[day] ?? 0), 0));
    return { name, shape: 'area', colour: colours[sameKind % colours.length] as string, values };
  });
}

function seriesOf(chart: Chart, { burndown, velocity, flow, cycleTime }: Insights): Series[] {
  const of = <Row>(rows: Row[] | undefined, ...columns: [string, keyof Row, Series['shape'], string][]): Series[] =>
    rows?.length
      ? columns.map(([name, key, shape, colour]) => ({
          name,
          shape,
          colour,
          values: rows.map((row) => row[key] as number),
        }))
      : [];
  if (chart === 'flow') return flow.dates.length > 1 ? flowSeries(flow) : [];
  if (chart === 'velocity')
    return of(velocity.sprints, ['Committed', 'committed', 'bars', 'grey'], ['Done', 'velocity', 'bars', 'green']);
  if (chart === 'cycleTime')
    return of(cycleTime?.buckets, ['Tasks, by days from start to done', 'count', 'bars', 'purple']);
  if (chart === 'forecast') return [];
  return of(
    burndown?.days,
    ['Ideal', 'ideal', 'dashes', 'grey'],
    ['Scope', 'scope', 'steps', 'yellow'],
    [`Remaining ${burndown?.unit}`, 'remaining', 'line', 'blue'],
  );
}

async function showReport(kind: 'standup' | 'sprint', sprintId?: string): Promise<void> {
  const report = await attempt(call('report', { kind, sprintId }));
  if (!report) return;
  const copy = (): unknown =>
    attempt(navigator.clipboard.writeText(report.markdown).then(() => showToast({ text: 'Copied' })));
  const content = (): TemplateResult =>
    html`<div class="markdown report" tabindex="0">${renderMarkdown(report.markdown)}</div><div class="actions">${button('Copy as Markdown', copy, 'primary')}</div>`;
  setView({ dialog: { kind: 'own', title: kind === 'sprint' ? 'Sprint summary' : 'Stand-up', content } });
}

@customElement('ab-insights')
export class InsightsScreen extends LiveElement {
  @state() private insights: Insights | undefined;
  @state() private error: string | undefined;
  @state() private progress: string | undefined;
  @state() private choice: { sprintId?: string; planId?: string; days?: number } = {};
  private asked: unknown[] = [];
  private running: AbortController | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    const item = view.screenItem;
    this.choice = item?.startsWith('plans/')
      ? { planId: item }
      : item?.startsWith('sprints/')
        ? { sprintId: item }
        : {};
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.running?.abort();
  }

  /** One request at a time. What changes meanwhile is asked for after it. */
  protected override willUpdate(): void {
    const known = planning();
    const inputs = [known, view.git?.version, this.choice];
    if (!known || this.running || inputs.every((input, index) => input === this.asked[index])) return;
    this.asked = inputs;
    const { sprintId = '', planId = '', days } = this.choice;
    void this.load({ sprintId: known.sprints.find(sprintId)?.path, planId: known.plans.find(planId)?.path, days });
  }

  private async load(input: InsightsScreen['choice']): Promise<void> {
    this.running = new AbortController();
    const { signal } = this.running;
    try {
      this.insights = await call('insights', input, {
        signal,
        onEvent: (event) =>
          event.type === 'progress' && Object.assign(this, { progress: `${event.text}: ${event.done}%` }),
      });
      this.error = undefined;
    } catch (error) {
      this.error = messageOf(error);
    }
    [this.running, this.progress] = [undefined, undefined];
    this.requestUpdate();
  }

  private choose(choice: InsightsScreen['choice']): void {
    this.choice = { ...this.choice, ...choice };
  }

  private chooser(chart: Chart, { burndown, planId }: Insights): unknown {
    const choices = (groups: Groups<Group> | undefined): Choice[] =>
      groups?.all.toReversed().map(({ id, name }) => [id, name]) ?? [];
    const { sprints, plans } = planning() ?? {};
    if (chart === 'burndown' && sprints?.all.length)
      return select(
        'Sprint',
        choices(sprints),
        burndown?.sprintId ?? sprints.find(this.choice.sprintId ?? '')?.id ?? '',
        (sprintId) => this.choose({ sprintId }),
      );
    if (chart !== 'forecast' || !plans?.all.length) return nothing;
    return select('Plan', [['', 'All open tasks'], ...choices(plans)], planId ?? '', (id) =>
      this.choose({ planId: id }),
    );
  }

  private box(chart: Chart, insights: Insights): TemplateResult {
    const { notes, velocity, cycleTime, forecast } = insights;
    const [series, table] = [seriesOf(chart, insights), TABLES[chart](insights)];
    const line = {
      velocity: velocity.recent !== null && `Recent velocity: ${velocity.recent} points a sprint.`,
      cycleTime: cycleTime && cycleLine(cycleTime),
      forecast: forecast && forecastLine(forecast),
    }[chart as string];
    const range = html`<dl class="forecast">${table.slice(1).map(([chance, date]) => html`<div><dt>${chance} chance by</dt><dd>${date}</dd></div>`)}</dl>`;
    return html`<section class="box" aria-label=${CHART_TITLES[chart]}>
      <div class="pane-head"><h2>${CHART_TITLES[chart]}</h2>${this.chooser(chart, insights)}</div>
      ${notes[chart] ? notice('info', notes[chart]) : nothing}${line ? html`<p class="muted">${line}</p>` : nothing}
      ${series.length > 0 ? html`<ab-chart label=${CHART_TITLES[chart]} .series=${series} .table=${table}></ab-chart>` : nothing}
      ${chart === 'forecast' && forecast ? range : nothing}
    </section>`;
  }

  protected override render(): TemplateResult {
    const { insights, error, progress } = this;
    const sprintId = insights?.burndown?.sprintId;
    return html`<header class="toolbar">
        <h1 class="unseen">Insights</h1>
        ${select('Period', PERIODS, String(this.choice.days ?? 30), (days) => this.choose({ days: Number(days) }))}
        <div class="tools">${button('Stand-up', () => showReport('standup'))}${sprintId ? button('Sprint summary', () => showReport('sprint', sprintId)) : nothing}</div>
      </header>
      <main class="planning insights">
        <div role="status">
          ${progress && !insights ? html`<div class="actions">${spinner('Working')}${progress}${linkButton('Cancel', () => this.running?.abort())}</div>` : nothing}
          ${
            error
              ? problemNotice(
                  'error',
                  error,
                  linkButton('Try again', () => this.choose({})),
                )
              : nothing
          }
          ${insights?.notes.history ? problemNotice('warning', insights.notes.history) : nothing}
        </div>
        ${insights ? html`<div class="boxes">${(Object.keys(CHART_TITLES) as Chart[]).map((chart) => this.box(chart, insights))}</div>` : error || progress ? nothing : spinner('Reading history')}
      </main>`;
  }
}
