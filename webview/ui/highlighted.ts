import type { RootContent } from 'hast';
import { html, nothing } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { createLowlight } from 'lowlight';
import '../styles/code.css';
import { PlainElement } from './element';

declare global {
  interface Window {
    lowlight?: ReturnType<typeof createLowlight>;
  }
}

/** Some grammars take quadratic time on long lines, and a frame is short. */
const isTooLong = (code: string): boolean =>
  code.length > 20_000 || code.split('\n').some((line) => line.length > 1000);

const ownScript = document.currentScript as HTMLScriptElement;
let loading: Promise<unknown> | undefined;

function loadHighlighter(): Promise<unknown> {
  loading ??= new Promise((resolve) => {
    const src = new URL('highlight.js', ownScript.src).href;
    document.head.append(
      Object.assign(document.createElement('script'), { src, nonce: ownScript.nonce, onload: resolve }),
    );
  });
  return loading;
}

const renderToken = (node: RootContent): unknown =>
  node.type === 'element'
    ? html`<span class=${(node.properties.className as string[]).join(' ')}>${node.children.map(renderToken)}</span>`
    : node.type === 'text'
      ? node.value
      : nothing;

/** Code as plain text at once, and in colour when the highlighter has loaded. */
@customElement('ab-highlighted')
export class Highlighted extends PlainElement {
  @property({ attribute: false }) code = '';
  @property({ attribute: false }) language = '';

  protected override render(): unknown {
    const { code, language } = this;
    if (!language || isTooLong(code)) return code;
    if (!window.lowlight) void loadHighlighter().then(() => this.requestUpdate());
    return window.lowlight?.registered(language)
      ? window.lowlight.highlight(language, code).children.map(renderToken)
      : code;
  }
}
