import type { AliasEvent, Event, MappingEvent, ScalarEvent, SequenceEvent, YAMLException } from 'js-yaml';
import { getScalarValue, parseEvents } from 'js-yaml';
import { ReadError } from '../errors';
import { LIMITS } from '../limits';
import { lineStart } from '../lines';
import { type Masked, maskTypedYaml } from './lenient';
import type { Entry, List, Mapping, Range, Scalar, YamlNode } from './nodes';

export interface YamlDocument {
  root: Mapping;
  /** Values that were read as typed and that strict YAML wants in quotes. */
  unquoted: Range[];
}

// js-yaml's EVENT_ID, SCALAR_STYLE and COLLECTION_STYLE. Naming them here keeps the library unloaded until a parse.
const [DOCUMENT, SEQUENCE, MAPPING, SCALAR, POP] = [1, 2, 3, 4, 6] as const;
const STYLES = ['plain', 'plain', 'single', 'double', 'block', 'block'] as const;
const FLOW = 2;

/** Turns the parser's flat events into nodes with ranges. Nothing is constructed or expanded, so no tag or alias bomb bites. */
class TreeBuilder {
  readonly unquoted: Range[] = [];
  private readonly events: Event[];
  private readonly anchors = new Map<string, YamlNode>();
  private next = 1;

  constructor(
    private readonly yaml: string,
    private readonly masked: Masked,
    private readonly base: number,
  ) {
    try {
      this.events = parseEvents(masked.text, { maxDepth: LIMITS.yamlDepth });
    } catch (error) {
      const { reason, mark } = error as YAMLException;
      // An open bracket or quote is noticed only on a later line, but the line to mend is its own.
      const noticed = Math.min(mark?.position ?? 0, yaml.trimEnd().length);
      const open = yaml.search(
        /^[\w -]{1,60}:[ \t]+(\[[^\]\r\n]*|\{[^}\r\n]*|"[^"\r\n]*|'[^'\r\n]*)(?:\r?\n\r?\n?(?![\s\]}])|$(?![\s\S]))/m,
      );
      if (open >= 0 && open <= noticed && !reason.includes('maxDepth')) {
        throw new ReadError('invalid-yaml', 'Broken YAML: a bracket or quote is never closed.', base + open);
      }
      const hasTab = /^ *\t/.test(yaml.slice(lineStart(yaml, noticed)));
      throw new ReadError(
        'invalid-yaml',
        `Broken YAML: ${hasTab ? 'indent with spaces, not tabs' : reason}.`,
        base + noticed,
      );
    }
  }

  root(): Mapping {
    const node = this.events.length > 0 ? this.node(this.base) : undefined;
    const isSingle = this.events[this.next + 1]?.type !== DOCUMENT;
    if (node?.kind === 'map' && isSingle) return node;
    if (node && node.end > node.start)
      throw new ReadError('invalid-yaml', 'Broken YAML: expected "key: value" lines.', node.start);
    return { kind: 'map', entries: [], style: 'block', start: this.base, end: this.base };
  }

  /** `from` is where the text before the node ended, which is all that is known of an empty one. */
  private node(from: number): YamlNode {
    const event = this.events[this.next++] as SequenceEvent | MappingEvent | ScalarEvent | AliasEvent;
    let node: YamlNode;
    if (event.type === SCALAR) node = this.scalar(event, from);
    else if (event.type === SEQUENCE) node = this.list(event);
    else if (event.type === MAPPING) node = this.mapping(event);
    else return this.alias(event);
    if (event.anchorStart >= 0) this.anchors.set(this.yaml.slice(event.anchorStart, event.anchorEnd), node);
    return node;
  }

  private plain(start: number, end: number): Scalar {
    return {
      kind: 'scalar',
      style: 'plain',
      text: this.yaml.slice(start, end),
      start: this.base + start,
      end: this.base + end,
    };
  }

  private typed(start: number, end: number): Scalar {
    const node = this.plain(start, end);
    this.unquoted.push(node);
    return node;
  }

  private scalar(event: ScalarEvent, from: number): Scalar {
    const { yaml, masked, base } = this;
    let { valueStart: start, valueEnd: end } = event;
    const after = from - base;
    // `!high` and `!important fix` are text to a person and a tag to YAML.
    if (event.tagStart >= 0 && event.style === 1 && yaml[event.tagStart + 1] !== '!') {
      return this.plain(event.tagStart, Math.max(end, event.tagEnd));
    }
    if (start < 0) {
      const blanked = masked.blanked.get(after);
      return blanked ? this.typed(blanked.start, blanked.end) : this.plain(after, after);
    }
    const style = STYLES[event.style];
    if (style === 'plain' && yaml[start] !== masked.text[start]) return this.typed(start, end);
    if (style === 'block') {
      start = after + yaml.slice(after, start).search(/[|>]/);
      end = start + yaml.slice(start, end).trimEnd().length;
    } else if (style !== 'plain') [start, end] = [start - 1, end + 1];
    const text = getScalarValue(style === 'plain' ? masked.text : yaml, event);
    return { kind: 'scalar', style, text, start: base + start, end: base + end };
  }

  private alias(event: AliasEvent): YamlNode {
    const own = this.plain(event.anchorStart - 1, event.anchorEnd);
    const target = this.anchors.get(own.text.slice(1));
    if (target?.kind === 'list') return { ...own, kind: 'list', style: 'alias', items: target.items };
    return target?.kind === 'scalar' ? { ...own, text: target.text } : own;
  }

  private list(event: SequenceEvent): List {
    const items: YamlNode[] = [];
    const start = this.base + event.start;
    const isFlow = event.style === FLOW;
    let end = isFlow ? start + 1 : start;
    while (this.events[this.next]?.type !== POP) {
      const item = this.node(isFlow ? end : this.past('-', end));
      items.push(item);
      end = item.end;
    }
    this.next++;
    return { kind: 'list', items, style: isFlow ? 'flow' : 'block', start, end: isFlow ? this.past(']', end) : end };
  }

  private mapping(event: MappingEvent): Mapping {
    const entries: Entry[] = [];
    const start = this.base + event.start;
    const isFlow = event.style === FLOW;
    let end = start;
    while (this.events[this.next]?.type !== POP) {
      const key = this.node(end);
      const afterKey = this.past(':', key.end);
      const value = this.node(afterKey);
      entries.push({ key: key.kind === 'scalar' ? key.text : '', keyStart: key.start, afterKey, value });
      end = value.end;
    }
    this.next++;
    if (isFlow && this.yaml[event.start] === '{') end = this.past('}', Math.max(end, start + 1));
    return { kind: 'map', entries, style: isFlow ? 'flow' : 'block', start, end };
  }

  /** The offset past `mark` if only space, commas and comments come before it; otherwise `from`. */
  private past(mark: string, from: number): number {
    const { text } = this.masked;
    let isComment = false;
    for (let at = from - this.base; at < text.length; at++) {
      const character = text[at] as string;
      if (character === '\n' || character === '\r') isComment = false;
      else if (isComment || character === '#') isComment = true;
      else if (character === mark) return this.base + at + 1;
      else if (!' \t,'.includes(character)) break;
    }
    return from;
  }
}

/** Reads the mapping in `text` between two offsets: as YAML if it is valid, else as a person would mean it. */
export function parseYaml(text: string, start = text.startsWith('\ufeff') ? 1 : 0, end = text.length): YamlDocument {
  // A copy: values cut from a mere slice would keep the whole file in memory.
  const yaml = ` ${text.slice(start, end)}`.slice(1);
  const build = (masked: Masked): YamlDocument => {
    const builder = new TreeBuilder(yaml, masked, start);
    return { root: builder.root(), unquoted: builder.unquoted };
  };
  try {
    return build({ text: yaml, blanked: new Map() });
  } catch {
    return build(maskTypedYaml(yaml));
  }
}
