import { LitElement } from 'lit';
import { onChanged } from '../state/signal';

/** Renders into the page itself, so that one style sheet, one tab order and plain ARIA references serve everything. */
export class PlainElement extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }
}

/** Renders again whenever the page's state changes. */
export class LiveElement extends PlainElement {
  private stopListening: (() => void) | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.stopListening = onChanged(() => this.requestUpdate());
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.stopListening?.();
  }
}

/** Runs once the state that was just set is on the page. */
export const afterRender = (work: () => void): void => void requestAnimationFrame(work);

export const focusSoon = (selector: string): void =>
  afterRender(() => document.querySelector<HTMLElement>(selector)?.focus());
