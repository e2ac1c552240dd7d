import { setTimeout as sleep } from 'node:timers/promises';
import {
  type AgentEvent,
  estimateTokens,
  type Message,
  messageTokens,
  type ToolCall,
  toolTokens,
  type Usage,
} from '../model/agents/conversation';
import { messageOf } from '../model/errors';
import { LIMITS } from '../model/limits';
import { type AgentBackend, BackendError, endlessAnswer, type ModelInfo, type ModelSession } from './backend';
import { fitWindow, tokensIn } from './fit-window';
import type { Permissions } from './permissions';
import { answerCall, argumentsOf, callsInText } from './tool-calls';
import type { Tool } from './tools/tool';

/** Where a request goes. */
export interface ModelChoice {
  backend: AgentBackend;
  model: ModelInfo;
  /** Set when the user or the agent named the model, so nothing may route to another. */
  isNamed?: boolean;
  timeoutSeconds: number;
}

/** Exactly this is sent: the loop adds no text of its own. */
export interface AgentTurn {
  choice: ModelChoice;
  system: string;
  messages: readonly Message[];
  tools: readonly Tool[];
  permissions: Permissions;
  signal?: AbortSignal;
  onEvent?(event: AgentEvent): void;
}

export interface TurnResult {
  state: 'done' | 'failed' | 'stopped';
  /** The last answer, or as much of it as came. */
  text: string;
  error?: string;
  /** The conversation to go on from, shortened if it had to be. */
  messages: Message[];
  usage: Usage;
  /** Whether something that needs approval was done. */
  hasActed: boolean;
  /** The last answer ended at the model's length limit. */
  isCut?: boolean;
}

const MORE_ROOM = 'Load the model with a longer context, choose another model, or send less.';
const RETRIES = 3;
const LONGEST_WAIT_MS = 60_000;
/** A longer one would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** The rest of the window is for the answer. */
export const REQUEST_SHARE = 0.8;

class Loop {
  readonly result: TurnResult;
  private readonly signal: AbortSignal;
  private readonly fixedTokens: number;
  private window: number;

  constructor(
    private readonly turn: AgentTurn,
    private readonly session: ModelSession,
  ) {
    this.result = {
      state: 'done',
      text: '',
      messages: [...turn.messages],
      usage: { input: 0, output: 0 },
      hasActed: false,
    };
    this.signal = turn.signal ?? new AbortController().signal;
    this.fixedTokens = turn.tools.reduce((sum, tool) => sum + toolTokens(tool), estimateTokens(turn.system));
    this.window = turn.choice.model.window;
  }

  private emit(event: AgentEvent): void {
    this.turn.onEvent?.(event);
  }

  private append(message: Message): void {
    this.result.messages.push(message);
    this.emit({ type: 'message', message });
  }

  private count({ input, output, isEstimate }: Usage): void {
    const { usage } = this.result;
    this.result.usage = {
      input: usage.input + input,
      output: usage.output + output,
      isEstimate: isEstimate ?? usage.isEstimate,
    };
    this.emit({ type: 'usage', usage: this.result.usage });
  }

  /** Says whether the conversation got shorter. It cuts well below the limit, so that a server's cache lasts some steps. */
  private fit(): boolean {
    const { messages } = this.result;
    const room = this.window * REQUEST_SHARE - this.fixedTokens;
    if (tokensIn(messages) <= room) return false;
    this.result.messages = fitWindow(messages, room * 0.75);
    const isShorter = tokensIn(this.result.messages) < tokensIn(messages);
    if (isShorter && !this.turn.choice.backend.addsOwnPrompt)
      this.emit({ type: 'notice', text: 'Older tool results were left out to fit the window.' });
    return isShorter;
  }

  /** One request. Gives the calls that the answer makes. */
  private async request(): Promise<ToolCall[]> {
    const { choice, system, tools } = this.turn;
    const { result } = this;
    const calls: ToolCall[] = [];
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const silence = setTimeout(abort, Math.min(choice.timeoutSeconds * 1000, LONGEST_TIMER_MS));
    this.signal.addEventListener('abort', abort);
    [result.text, result.isCut] = ['', false];
    let isCounted = result.usage.input > 0 && !result.usage.isEstimate && Boolean(choice.backend.addsOwnPrompt);
    try {
      this.signal.throwIfAborted();
      for await (const event of this.session.step(
        { model: choice.model, system, messages: result.messages, tools },
        stop.signal,
      )) {
        silence.refresh();
        isCounted ||= event.type === 'usage';
        if (event.type === 'tool-call') calls.push(event.call);
        else if (event.type === 'usage') this.count(event.usage);
        else if (event.type === 'cut') result.isCut = true;
        else if (event.type !== 'working') this.emit(event);
        if (event.type === 'text') result.text += event.text;
        if (event.type === 'retry') result.text = '';
        if (result.text.length > LIMITS.answerCharacters) throw endlessAnswer();
      }
      stop.signal.throwIfAborted();
    } catch (error) {
      throw stop.signal.aborted
        ? new BackendError(`The model was silent for ${choice.timeoutSeconds} seconds.`, 'passing')
        : error;
    } finally {
      clearTimeout(silence);
      this.signal.removeEventListener('abort', abort);
    }
    if (result.isCut)
      this.emit({ type: 'notice', text: 'The model reached its length limit, so this answer is incomplete.' });
    const output = messageTokens({ role: 'assistant', content: result.text, calls });
    if (!isCounted) this.count({ input: this.fixedTokens + tokensIn(result.messages), output, isEstimate: true });
    return calls.length > 0 || tools.length === 0 ? calls : callsInText(result.text);
  }

  private async requestWithRetries(): Promise<ToolCall[]> {
    this.fit();
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.request();
      } catch (error) {
        if (this.signal.aborted || !(error instanceof BackendError) || error.kind === 'lasting') throw error;
        const wait = error.kind === 'overflow' ? 0 : (error.retryAfterMs ?? 500 * 2 ** attempt);
        if (error.kind === 'overflow') {
          this.window = Math.min(this.window, this.fixedTokens + tokensIn(this.result.messages)) * 0.9;
          if (attempt === RETRIES || !this.fit())
            throw new BackendError(
              `${error.message}\nThe request does not fit the model's context window. ${MORE_ROOM}`,
            );
        }
        if (attempt === RETRIES || wait > LONGEST_WAIT_MS) throw error;
        this.emit({
          type: 'retry',
          text: `${error.message} Trying again${wait >= 1000 ? ` in ${Math.round(wait / 1000)} s` : ''}.`,
        });
        this.result.text = '';
        await sleep(wait, undefined, { signal: this.signal });
      }
    }
  }

  async run(): Promise<void> {
    const {
      tools,
      permissions,
      choice: { backend, model },
    } = this.turn;
    let failures = 0;
    for (let step = 0; step < LIMITS.agentSteps; step++) {
      const calls = (await this.requestWithRetries()).map((call, index) => ({
        ...call,
        id: call.id || `call_${Date.now().toString(36)}_${step}_${index}`,
      }));
      // Servers refuse a history that holds malformed arguments.
      const recorded = calls.map((call) => ({ ...call, arguments: JSON.stringify(argumentsOf(call) ?? {}) }));
      this.append({ role: 'assistant', content: this.result.text, ...(calls.length > 0 && { calls: recorded }) });
      if (calls.length === 0) return;
      if (step === 0 && model.isWindowGuessed) this.window = (await backend.model(model.id)).window;
      // Ollama would drop the start of such a request without a word.
      if (this.fixedTokens > this.window * REQUEST_SHARE)
        throw new BackendError(
          `The prompt and the tools leave no room in this model's window of ${Math.round(this.window)} tokens. ${MORE_ROOM}`,
        );
      this.result.text = '';
      for (const call of calls) {
        const onStart = (summary: string, acts: boolean): void => {
          this.result.hasActed ||= acts;
          this.emit({ type: 'tool-start', callId: call.id, summary, acts });
        };
        const room = Math.min(backend.resultCharacters ?? LIMITS.toolResultCharacters, Math.round(this.window));
        const message = await answerCall(call, { tools, permissions, signal: this.signal, room, onStart });
        failures = message.outcome === 'done' || message.outcome === 'rejected' ? 0 : failures + 1;
        this.append(message);
      }
      this.signal.throwIfAborted();
      if (failures >= LIMITS.failedCallsInRow)
        throw new BackendError(
          `${failures} tool calls in a row failed or were refused. The last: ${this.result.messages.at(-1)?.content.slice(0, 300)}`,
        );
    }
    throw new BackendError(`The agent did not finish within ${LIMITS.agentSteps} steps.`);
  }
}

/** The one agent loop: asks, runs the approved tool calls, and asks again until the model answers without one. Never throws. */
export async function runAgent(turn: AgentTurn): Promise<TurnResult> {
  const session = turn.choice.backend.open();
  const loop = new Loop(turn, session);
  try {
    await loop.run();
    return loop.result;
  } catch (error) {
    return turn.signal?.aborted
      ? { ...loop.result, state: 'stopped' }
      : { ...loop.result, state: 'failed', error: messageOf(error) };
  } finally {
    session.stop();
  }
}
