import { EventEmitter, on } from 'node:events';
import { mkdtempSync, rm } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type CallToolResult, Server } from '@modelcontextprotocol/server';
import { type ToolMessage, type ToolSpec, transcriptOf } from '../../model/agents/conversation';
import { messageOf } from '../../model/errors';
import { BackendError, type BackendEvent, type ModelRequest, type ModelSession } from '../backend';
import { type ProcessTree, startProcess } from '../process-tree';

export const TOOL_SERVER = 'agentboard';

/**
 * A program with an agent loop of its own, made to take steps like a model. Its own tools are off and ours reach it
 * over MCP, so a call ends the step and waits for the next. It starts in an empty folder, where no repository's
 * hooks, rules or servers can apply.
 */
export class ProgramLink {
  readonly folder = mkdtempSync(join(tmpdir(), 'agent-board-'));
  private readonly emitter = new EventEmitter().on('error', () => {});
  private readonly events = on(this.emitter, 'event');
  private readonly waiting = new Map<string, (result: CallToolResult) => void>();
  private readonly cleanUps: (() => void)[] = [];
  private isStopped = false;

  emit(event: BackendEvent | { type: 'end' }): void {
    this.emitter.emit('event', event);
  }

  fail(error: unknown): void {
    this.emitter.emit('error', error instanceof BackendError ? error : new BackendError(messageOf(error)));
  }

  async next(): Promise<BackendEvent | { type: 'end' }> {
    return (await this.events.next()).value?.[0] ?? { type: 'end' };
  }

  /** Its end, before we stop it, is a failure. */
  start(name: string, program: string, args: string[], env: NodeJS.ProcessEnv = {}): ProcessTree['child'] {
    const { AGENT_BOARD_API_KEY: _ours, ELECTRON_RUN_AS_NODE: _editors, ...inherited } = process.env;
    const { child, stop } = startProcess(program, args, { cwd: this.folder, env: { ...inherited, ...env } });
    let said = '';
    child.stderr.on('data', (chunk: Buffer) => {
      said = (said + chunk).slice(-1500);
    });
    child.on('error', (error) => this.fail(error));
    child.on('close', (status) =>
      this.fail(`${name} ended unexpectedly (${status ?? 'killed'}). ${said.trim()}`.trim()),
    );
    this.onStop(stop);
    return child;
  }

  toolServer(tools: readonly ToolSpec[]): Server {
    const server = new Server({ name: TOOL_SERVER, version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({
      tools: tools.map(({ name, description, schema }) => ({
        name,
        description,
        inputSchema: { ...schema, type: 'object' as const },
      })),
    }));
    server.setRequestHandler('tools/call', ({ params }) => {
      const id = `call_${Math.random().toString(36).slice(2)}`;
      this.emit({
        type: 'tool-call',
        call: { id, name: params.name, arguments: JSON.stringify(params.arguments ?? {}) },
      });
      return new Promise<CallToolResult>((resolve) => this.waiting.set(id, resolve));
    });
    return server;
  }

  answer({ callId, content, outcome }: ToolMessage): void {
    this.waiting.get(callId)?.({ content: [{ type: 'text', text: content }], isError: outcome !== 'done' });
    this.waiting.delete(callId);
  }

  onStop(cleanUp: () => void): void {
    if (this.isStopped) cleanUp();
    else this.cleanUps.push(cleanUp);
  }

  stop(): void {
    this.isStopped = true;
    this.fail('Stopped.');
    for (const cleanUp of this.cleanUps.splice(0)) cleanUp();
    rm(this.folder, { recursive: true, force: true, maxRetries: 3 }, () => {});
  }
}

/** `converse` starts the program, sends it the prompt, and reports to the link. */
export function programSession(
  converse: (link: ProgramLink, request: ModelRequest, prompt: string) => Promise<void>,
): ModelSession {
  let link: ProgramLink | undefined;
  const stop = (): void => {
    link?.stop();
    link = undefined;
  };
  return {
    stop,
    async *step(request, signal) {
      const last = request.messages.at(-1);
      if (link && last?.role === 'tool') link.answer(last);
      else {
        stop();
        const started = new ProgramLink();
        link = started;
        converse(started, request, transcriptOf(request.messages)).catch((error: unknown) => started.fail(error));
      }
      const current = link;
      signal.addEventListener('abort', stop);
      try {
        for (let event = await current.next(); event.type !== 'end'; event = await current.next()) {
          yield event;
          if (event.type === 'tool-call') return;
        }
        stop();
      } catch (error) {
        stop();
        throw error;
      } finally {
        signal.removeEventListener('abort', stop);
      }
    },
  };
}

const ANSWER_MS = 20_000;
const REMEMBER_MS = 30_000;
const asked = new Map<string, { at: number; answer: unknown }>();

/** Starts the program only to ask it something. That takes a second, so a good answer is kept for a while. */
export async function askProgram<T>(command: string, question: (link: ProgramLink) => Promise<T>): Promise<T> {
  const known = asked.get(command);
  if (known && Date.now() - known.at < REMEMBER_MS) return known.answer as T;
  const link = new ProgramLink();
  const timer = setTimeout(
    () => link.fail(`"${command}" did not answer within ${ANSWER_MS / 1000} seconds.`),
    ANSWER_MS,
  );
  try {
    let answer: T | undefined;
    question(link).then(
      (value) => {
        answer = value;
        link.emit({ type: 'end' });
      },
      (error: unknown) => link.fail(error),
    );
    while ((await link.next()).type !== 'end');
    asked.set(command, { at: Date.now(), answer });
    return answer as T;
  } finally {
    clearTimeout(timer);
    link.stop();
  }
}
