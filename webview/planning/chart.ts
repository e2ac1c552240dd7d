import { html, nothing, svg, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { PlainElement } from '../ui/element';

export interface Series {
  name: string;
  shape: 'line' | 'dashes' | 'steps' | 'area' | 'bars';
  /** A class in planning.css. */
  colour: string;
  /** Null where there is no figure yet. */
  values: (number | null)[];
}

/** An even, round figure, so that the line at half of it is a whole one. */
function roundTop(most: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(2, most)));
  return (
    power *
    ([1, 2, 3, 4, 5, 6, 8, 10].find((step) => step * power >= Math.max(2, most) && (step * power) % 2 === 0) ?? 10)
  );
}

function pathOf({ shape, values }: Series, top: number, slot: number, slots: number): string {
  const y = (value: number): string => (100 - (value / top) * 100).toFixed(2);
  const points = values.flatMap((value, index) => (value === null ? [] : [[index, y(value)] as const]));
  if (shape === 'bars') {
    // With few places, bars that filled theirs would be slabs.
    const filled = Math.min(0.7, values.length * 0.2);
    const width = filled / slots;
    return points
      .map(([x, height]) => `M${x + (1 - filled) / 2 + slot * width},100V${height}h${width * 0.92}V100z`)
      .join('');
  }
  if (shape === 'steps')
    return points.map(([x, height], index) => `${index === 0 ? `M${x},` : 'V'}${height}H${x + 1}`).join('');
  const line = points.map(([x, height]) => `${x + 0.5},${height}`).join('L');
  if (shape === 'area') return `M0,100V${points[0]?.[1]}L${line}H${points.length}V100z`;
  // A line of one point still shows, as a dot.
  return line && `M${line}h0`;
}

/** The drawing stretches to any size, and the words around it are the page's own. `table` has a row for each place on it. */
@customElement('ab-chart')
export class Chart extends PlainElement {
  @property() label = '';
  @property({ attribute: false }) series: Series[] = [];
  @property({ attribute: false }) table: string[][] = [];
  @state() private pointed: number | undefined;

  private get count(): number {
    return this.table.length - 1;
  }

  private point(index: number | undefined): void {
    this.pointed = index === undefined ? index : Math.max(0, Math.min(this.count - 1, index));
  }

  private onPointer(event: PointerEvent): void {
    const { left, width } = (event.currentTarget as HTMLElement).getBoundingClientRect();
    this.point(Math.floor(((event.clientX - left) / width) * this.count));
  }

  private onKey({ key }: KeyboardEvent): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step || key === 'Escape') this.point(step && (this.pointed ?? -1) + step);
  }

  private tooltip(): unknown {
    const { pointed = -2, count } = this;
    const [heads = [], row] = [this.table[0], this.table[pointed + 1]];
    if (!row) return nothing;
    const side =
      pointed < count / 2
        ? `left:${((pointed + 0.6) / count) * 100}%`
        : `right:${((count - pointed - 0.4) / count) * 100}%`;
    return html`<div class="pointed" .style=${`left:${(pointed / count) * 100}%;width:${100 / count}%`}></div>
      <dl class="tooltip" .style=${side}>${row.map((cell, index) => (cell ? html`<dt>${heads[index]}</dt><dd>${cell}</dd>` : nothing))}</dl>`;
  }

  protected override render(): TemplateResult {
    const [heads = [], ...rows] = this.table;
    const top = roundTop(Math.max(...this.series.flatMap(({ values }) => values.map((value) => value ?? 0))));
    const bars = this.series.filter(({ shape }) => shape === 'bars');
    const names = rows.map(([name]) => name);
    const hasAllNames = this.series.every(({ shape }) => shape === 'bars');
    return html`<div class="chart">
        <div class="ticks" aria-hidden="true">${[top, top / 2, 0].map((tick) => html`<span>${tick}</span>`)}</div>
        <div class="plot" tabindex="0" role="img" aria-label="${this.label} chart. Its figures are in the table below"
          @pointermove=${this.onPointer} @pointerleave=${() => this.point(undefined)} @blur=${() => this.point(undefined)} @keydown=${this.onKey}>
          <svg viewBox="0 0 ${this.count} 100" preserveAspectRatio="none">
            ${this.series.map((series) => svg`<path class="${series.shape} ${series.colour}" d=${pathOf(series, top, bars.indexOf(series), bars.length)}></path>`)}
          </svg>${this.tooltip()}
        </div>
        <div class="names ${hasAllNames ? 'all' : ''}" aria-hidden="true">${(hasAllNames ? names : [...new Set([names[0], names.at(-1)])]).map((name) => html`<span>${name}</span>`)}</div>
      </div>
      <div class="legend">${this.series.map(({ name, shape, colour }) => html`<span><i class="swatch ${shape} ${colour}"></i>${name}</span>`)}</div>
      <details><summary>Table</summary><table aria-label=${this.label}>
        <thead><tr>${heads.map((head) => html`<th scope="col">${head}</th>`)}</tr></thead>
        <tbody>${rows.map(([name, ...cells]) => html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
      </table></details>`;
  }
}
