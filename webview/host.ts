import type { LiveEvent } from '../ext/commands/events';
import type { CommandName, InputOf, ResultOf } from '../ext/commands/table';
import type { HostMessage, HostRequest, PageMessage, Reply } from '../ext/hosts/session/protocol';
import { BoardError, type ErrorCode } from '../ext/model/errors';

interface VsCodeApi {
  postMessage(message: PageMessage): void;
  getState(): unknown;
  setState(state: unknown): void;
}

declare const acquireVsCodeApi: (() => VsCodeApi) | undefined;
/** In a browser, the page's head has opened it. */
declare const firstSocket: WebSocket;

/** For a long command: `signal` cancels it, and `onEvent` hears its progress. */
interface Live {
  signal?: AbortSignal;
  onEvent?(event: LiveEvent): void;
}

const vscode = typeof acquireVsCodeApi === 'function' ? acquireVsCodeApi() : undefined;
const waiting = new Map<number, (reply: Reply) => void>();
const listening = new Map<number, Live['onEvent']>();
const NO_SERVER =
  'The connection to the board is lost. Start "agent-board serve" again and open the address that it prints.';
let socket: WebSocket | undefined;
let lastId = 0;
let onMessage: (message: HostMessage) => void;

export const surface = document.body.dataset.surface as 'sidebar' | 'tab' | 'browser';

function post(message: PageMessage): void {
  if (vscode) vscode.postMessage(message);
  else if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  else throw new BoardError('io', NO_SERVER);
}

/** Asks for the board from the start. */
export const sayHello = (): void => post({ kind: 'hello' });

export const sayPainted = (): void => post({ kind: 'painted' });

function openSocket(): void {
  socket = firstSocket.readyState <= WebSocket.OPEN ? firstSocket : new WebSocket(firstSocket.url);
  if (socket.readyState === WebSocket.OPEN) sayHello();
  else socket.onopen = sayHello;
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  socket.onclose = () => {
    for (const [id, settle] of waiting) settle({ kind: 'reply', id, error: { code: 'io', message: NO_SERVER } });
    onMessage({ kind: 'unavailable', reason: NO_SERVER });
    setTimeout(openSocket, 2000);
  };
}

function receive(message: HostMessage): void {
  onMessage(message);
  if (message.kind === 'event') listening.get(message.id)?.(message.event);
  if (message.kind === 'reply') waiting.get(message.id)?.(message);
}

// No message is heard until the whole script has run, and with it `listen`.
if (vscode) {
  window.addEventListener(
    'message',
    (event: MessageEvent<HostMessage>) => event.origin === window.origin && receive(event.data),
  );
  sayHello();
} else openSocket();

export function listen(listener: typeof onMessage): void {
  onMessage = listener;
}

function request(message: unknown, { signal, onEvent }: Live = {}): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const id = ++lastId;
    post({ kind: 'request', id, message });
    listening.set(id, onEvent);
    signal?.addEventListener('abort', () => waiting.has(id) && post({ kind: 'cancel', id }));
    waiting.set(id, (reply) => {
      listening.delete(id);
      waiting.delete(id);
      if ('error' in reply) reject(new BoardError(reply.error.code as ErrorCode, reply.error.message));
      else resolve(reply.result);
    });
  });
}

export const call = <Name extends CommandName>(
  type: Name,
  input: InputOf<Name>,
  live?: Live,
): Promise<ResultOf<Name>> => request({ ...input, type }, live) as Promise<ResultOf<Name>>;

export const askHost = <Result = void>(message: HostRequest): Promise<Result> => request(message) as Promise<Result>;

/** What this page remembers through a reload. */
export function loadState<T>(): Partial<T> {
  return (vscode ? vscode.getState() : JSON.parse(sessionStorage.getItem('state') ?? 'null')) ?? {};
}

export function saveState(state: unknown): void {
  if (vscode) vscode.setState(state);
  else sessionStorage.setItem('state', JSON.stringify(state));
}
