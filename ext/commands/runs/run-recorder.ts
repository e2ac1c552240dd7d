import type { AgentEvent } from '../../model/agents/conversation';
import type { RunEntry, RunState } from '../../model/agents/run';
import { SessionLog } from '../../model/agents/session-log';
import { BoardError } from '../../model/errors';
import { staysInProject, writeAtomically } from '../../store/files';
import type { BoardLocation } from '../../store/location';
import { RunStates } from '../../store/run-states';
import { newSessionLog } from '../../store/session-files';
import { newTranscript } from '../../store/transcript';
import type { Context } from '../command';

const SAVE_EVERY_MS = 200;

/** A task's run as others see it: its state for every process, and its events for whoever watches. */
export class RunReporter {
  private constructor(
    private readonly context: Context,
    public state: RunState,
  ) {}

  /** Reports a new run, which keeps what the previous one knew of the branch. */
  static begin(
    context: Context,
    previous: RunState | undefined,
    run: Pick<RunState, 'id' | 'title' | 'agent' | 'state' | 'text' | 'next' | 'inQueue'>,
  ): RunReporter {
    const fresh = { startedAt: new Date().toISOString(), next: undefined, isDismissed: undefined };
    const reporter = new RunReporter(
      { ...context, ...context.background },
      { entries: 0, ...previous, ...fresh, ...run },
    );
    reporter.update({});
    return reporter;
  }

  update(change: Partial<RunState>): void {
    this.state = { ...this.state, ...change };
    new RunStates(this.context.store.location).save(this.state);
    this.emit({ state: this.state });
  }

  emit(event: { state: RunState } | { number: number; entry: RunEntry } | { text: string }): void {
    this.context.emit?.({ type: 'run', id: this.state.id, ...event });
  }
}

/** One agent's work, written as it happens: all of it to the transcript, and the short log to the branch. */
export class RunRecorder {
  readonly log: SessionLog;
  private readonly file: string;
  private readonly append: (entry: RunEntry) => void;
  private unsaved: Partial<RunState> = {};
  private count = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    { store }: Context,
    private readonly reporter: RunReporter,
    onBranch: BoardLocation,
    redact: (text: string) => string,
  ) {
    const path = newSessionLog(onBranch, reporter.state.id, reporter.state.agent);
    this.file = onBranch.absolute(path);
    if (!staysInProject(onBranch, this.file))
      throw new BoardError('io', `${path} leads out of the project through a link, so nothing was run.`);
    const [transcript, append] = newTranscript(store.location, path);
    [this.log, this.append] = [new SessionLog(redact), append];
    reporter.update({ log: path, transcript, entries: 0, isSaved: false });
  }

  /** Until the run ends its log says "interrupted", which is then true if we die. */
  writeLog(state: RunState['state'] = 'interrupted', notes = ['The run was interrupted before its end.']): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.reporter.update(this.unsaved);
    this.unsaved = {};
    const { id, title, agent, backend, model, startedAt, usage, verify } = this.reporter.state;
    const fields = {
      task: id,
      agent,
      backend,
      model,
      state,
      verify,
      started: startedAt.replace(/\.\d+/, ''),
      seconds: Math.round((Date.now() - Date.parse(startedAt)) / 1000),
      usage: usage && `${usage.isEstimate ? 'about ' : ''}${usage.input} tokens in, ${usage.output} out`,
    };
    writeAtomically(this.file, this.log.render(`${id}: ${title}`, fields, notes), { flush: state !== 'interrupted' });
  }

  note(change: Partial<RunState>): void {
    Object.assign(this.unsaved, change);
    this.timer ??= setTimeout(() => {
      try {
        this.writeLog();
      } catch {
        // The write at the end reports the cause.
      }
    }, SAVE_EVERY_MS);
  }

  /** Saved before a tool acts, so that a crash cannot hide it. A `verify` that passed holds no longer. */
  noteAction(hasUnseenWrites: boolean): void {
    const { state } = this.reporter;
    const verify = state.verify === 'passed' ? undefined : state.verify;
    if (hasUnseenWrites !== Boolean(state.hasUnseenWrites) || verify !== state.verify)
      this.reporter.update({ hasUnseenWrites, verify });
  }

  /** `isLogged` is false for what holds raw output. */
  add(entry: RunEntry, isLogged = true): void {
    this.append(entry);
    if (isLogged) this.log.add(entry);
    this.reporter.emit({ number: ++this.count, entry });
    this.note({ entries: this.count });
  }

  readonly hear = (event: AgentEvent): void => {
    if (event.type === 'text') this.reporter.emit({ text: event.text });
    else if (event.type === 'usage') this.note({ usage: event.usage });
    else if (event.type === 'tool-start') this.note({ text: event.summary.slice(0, 200) });
    else this.add(event.type === 'message' ? event : { type: 'notice', text: event.text });
    if (event.type === 'message' && event.message.role === 'tool') this.note({ text: 'Thinking' });
  };
}
