import { html, type PropertyValues } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { PlainElement } from './element';

export interface Rows {
  count: number;
  /** One height for all, or each row's own. */
  height: number | ((index: number) => number);
  key(index: number): string;
  render(index: number): unknown;
  /** A row that is rendered even off screen, so that it can hold the focus, be dragged or be scrolled to. */
  keep?: number;
}

const MARGIN = 120;
const stacks = new Set<VirtualStack>();
const measureAll = (): void => {
  for (const stack of stacks) stack.measure();
};
document.addEventListener('scroll', measureAll, { capture: true, passive: true });
window.addEventListener('resize', measureAll);

/** Renders only the rows that are in the window. It knows no scroller, so stacks can nest and share one. */
@customElement('ab-stack')
export class VirtualStack extends PlainElement {
  @property({ attribute: false }) rows!: Rows;
  private tops: number[] = [];
  private range = [0, 0];
  /** As last measured. Measuring at each render would lay the page out again for every stack. */
  private box: DOMRect | undefined;
  private slots = new Map<string, number>();
  private slotCount = 0;

  override connectedCallback(): void {
    super.connectedCallback();
    stacks.add(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    stacks.delete(this);
  }

  private topOf(index: number): number {
    const { height } = this.rows;
    return typeof height === 'number' ? index * height : (this.tops[index] as number);
  }

  /** The number of rows that start above `y`, counted from the stack's top. */
  private rowsAbove(y: number): number {
    let [low, high] = [0, this.rows.count];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.topOf(middle) < y) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private visibleRange(): number[] {
    this.box ??= this.getBoundingClientRect();
    const { top, left, right } = this.box;
    if (right < -MARGIN || left > innerWidth + MARGIN || top + this.topOf(this.rows.count) < -MARGIN) return [0, 0];
    return [Math.max(0, this.rowsAbove(-top - MARGIN) - 1), this.rowsAbove(innerHeight - top + MARGIN)];
  }

  measure(): void {
    this.box = undefined;
    if (this.hasUpdated && String(this.visibleRange()) !== String(this.range)) this.requestUpdate();
  }

  protected override willUpdate(changes: PropertyValues): void {
    const { count, height } = this.rows;
    if (changes.has('rows') && typeof height !== 'number') {
      this.tops = [0];
      for (let index = 0; index < count; index++) this.tops.push(this.topOf(index) + height(index));
    }
    this.style.height = `${this.topOf(count)}px`;
    this.range = this.visibleRange();
  }

  protected override updated(): void {
    // It may have moved, as when a stack above has changed its height.
    requestAnimationFrame(() => this.measure());
  }

  /** A row that stays keeps its elements, and a new row refills those of one that left, which is quicker than building. */
  private assignSlots(keys: string[]): void {
    const free = [...this.slots].filter(([key]) => !keys.includes(key)).map(([, slot]) => slot);
    this.slots = new Map(keys.map((key) => [key, this.slots.get(key) ?? free.shift() ?? this.slotCount++]));
  }

  protected override render(): unknown {
    const { key, render, keep = -1 } = this.rows;
    const [first = 0, end = 0] = this.range;
    const indexes = Array.from({ length: end - first }, (_, offset) => first + offset);
    if (keep >= 0 && keep < first) indexes.unshift(keep);
    else if (keep >= end) indexes.push(keep);
    this.assignSlots(indexes.map(key));
    return repeat(
      indexes,
      (index) => this.slots.get(key(index)),
      (index) => {
        const top = this.topOf(index);
        return html`<div class="stack-row" .style=${`top:${top}px;height:${this.topOf(index + 1) - top}px`}>${render(index)}</div>`;
      },
    );
  }
}
