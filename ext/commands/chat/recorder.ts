import type { AgentEvent } from '../../model/agents/conversation';
import type { Entry, Said, ThreadLine } from '../../model/chat/thread';
import type { ThreadFile } from '../../store/threads';
import type { Context } from '../command';

const SAVE_EVERY_MS = 200;

/** Writes a turn to its thread as it happens, and tells whoever watches. */
export class Recorder {
  /** The agent or model that answers. */
  by: string | undefined;
  /** They wait for the turn's end, so that none splits an answer. */
  readonly notices: string[] = [];
  private partial: Entry | undefined;
  private unsaved = '';
  private timer: NodeJS.Timeout | undefined;

  constructor(
    readonly file: ThreadFile,
    private readonly context: Context,
  ) {}

  write(line: ThreadLine): void {
    this.file.write(line);
    this.context.emit?.({ type: 'chat', line });
  }

  /** An answer that was streaming stays as far as it came. */
  add(said: Said, parent?: number): Entry {
    this.save();
    this.partial = undefined;
    const entry = this.file.entryFor(said, parent);
    this.write({ entry });
    return entry;
  }

  note(content: string, isError = false): void {
    this.add({ role: 'note', content, ...(isError && { isError }) });
  }

  save(): void {
    clearTimeout(this.timer);
    const more = this.unsaved;
    [this.unsaved, this.timer] = ['', undefined];
    if (this.partial && more) this.file.write({ id: this.partial.id, more });
  }

  private stream(more: string): void {
    this.partial ??= this.add({ role: 'assistant', content: '', by: this.by, isPartial: true });
    this.unsaved += more;
    this.context.emit?.({ type: 'chat', line: { id: this.partial.id, more } });
    // A write that fails here fails again with the whole answer, where it is reported.
    this.timer ??= setTimeout(() => void (async () => this.save())().catch(() => {}), SAVE_EVERY_MS);
  }

  /** Puts something in place of the answer that was streaming, if there is one. */
  private settle(said: Said): void {
    const { partial } = this;
    [this.unsaved, this.partial] = ['', undefined];
    if (partial) this.write({ entry: { id: partial.id, parent: partial.parent, ...said } });
    else this.add(said);
  }

  hear(event: AgentEvent): void {
    if (event.type === 'text') this.stream(event.text);
    else if (event.type === 'message')
      this.settle(event.message.role === 'assistant' ? { ...event.message, by: this.by } : event.message);
    else if (event.type === 'retry') this.settle({ role: 'note', content: event.text });
    else if (event.type === 'tool-start') this.context.emit?.({ type: 'progress', text: event.summary });
    else if (event.type === 'notice') this.notices.push(event.text);
  }
}
