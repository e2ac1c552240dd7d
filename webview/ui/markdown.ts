import { html, nothing } from 'lit';
import type { Code, Definition, Nodes, Parent, Table } from 'mdast';
import { parseMarkdown } from '../../ext/model/chat/parse-markdown';
import { icon } from './controls';
import './highlighted';

interface Options {
  links?: boolean;
  highlights?: boolean;
  /** Draws a link that is not to the web, if it can. */
  localLink?(url: string, content: unknown): unknown;
  /** Puts something around each block of code, such as its buttons. */
  frameCode?(block: unknown, node: Code): unknown;
}

/**
 * Builds the page's elements from the syntax tree, so no text is ever parsed as HTML and nothing needs sanitising.
 * HTML shows as typed, an image is a link, and only web and mail links are links.
 */
class Renderer {
  constructor(
    private readonly definitions: Definition[],
    private readonly options: Options,
  ) {}

  private children(parent: Parent): unknown[] {
    return parent.children.map((child) => this.render(child));
  }

  private link(url: string | undefined, content: unknown): unknown {
    if (this.options.links === false || !/^(https?:\/\/|mailto:)/i.test(url ?? ''))
      return (url && this.options.localLink?.(url, content)) || html`<span title=${url ?? nothing}>${content}</span>`;
    return html`<a href=${url} title=${url} target="_blank" rel="noopener noreferrer">${content}</a>`;
  }

  private urlOf(node: { url: string } | { identifier: string }): string | undefined {
    return 'url' in node
      ? node.url
      : this.definitions.find((definition) => definition.identifier === node.identifier)?.url;
  }

  private table({ children: [head, ...rows] }: Table): unknown {
    return html`<table tabindex="0">
      <thead><tr>${head?.children.map((cell) => html`<th>${this.children(cell)}</th>`)}</tr></thead>
      <tbody>${rows.map((row) => html`<tr>${row.children.map((cell) => html`<td>${this.children(cell)}</td>`)}</tr>`)}</tbody>
    </table>`;
  }

  private code(node: Code): unknown {
    const language = this.options.highlights === false ? '' : /^[\w+#-]*/.exec(node.lang ?? '')?.[0].toLowerCase();
    const block = html`<pre><code><ab-highlighted .code=${node.value} .language=${language}></ab-highlighted></code></pre>`;
    return this.options.frameCode?.(block, node) ?? block;
  }

  render(node: Nodes): unknown {
    switch (node.type) {
      case 'text':
        return node.value;
      case 'paragraph':
        return html`<p>${this.children(node)}</p>`;
      case 'heading':
        return node.depth < 3 ? html`<h3>${this.children(node)}</h3>` : html`<h4>${this.children(node)}</h4>`;
      case 'emphasis':
        return html`<em>${this.children(node)}</em>`;
      case 'strong':
        return html`<strong>${this.children(node)}</strong>`;
      case 'delete':
        return html`<del>${this.children(node)}</del>`;
      case 'inlineCode':
        return html`<code>${node.value}</code>`;
      case 'code':
        return this.code(node);
      case 'blockquote':
        return html`<blockquote>${this.children(node)}</blockquote>`;
      case 'list':
        return node.ordered
          ? html`<ol start=${node.start ?? 1}>${this.children(node)}</ol>`
          : html`<ul>${this.children(node)}</ul>`;
      case 'listItem':
        if (typeof node.checked !== 'boolean') return html`<li>${this.children(node)}</li>`;
        return html`<li class="box">${icon(node.checked ? 'pass-filled' : 'circle-large')}<span class="unseen">${node.checked ? 'Done:' : 'Open:'}</span>${this.children(node)}</li>`;
      case 'link':
      case 'linkReference':
        return this.link(this.urlOf(node), this.children(node));
      case 'image':
      case 'imageReference':
        return this.link(this.urlOf(node), html`${icon('file-media')} ${node.alt || 'Image'}`);
      case 'table':
        return this.table(node);
      case 'thematicBreak':
        return html`<hr>`;
      case 'break':
        return html`<br>`;
      case 'html':
        return node.value.replace(/<!--.*?(?:-->|$)/gs, '');
      case 'footnoteReference':
        return html`<sup>${node.label}</sup>`;
      default:
        return 'children' in node ? this.children(node) : nothing;
    }
  }
}

export function renderMarkdown(text: string, options: Options = {}): unknown {
  const root = parseMarkdown(text);
  if (!root) return html`<pre>${text}</pre>`;
  return new Renderer(
    root.children.filter((node) => node.type === 'definition'),
    options,
  ).render(root);
}
