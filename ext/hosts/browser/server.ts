import { randomBytes, timingSafeEqual } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { type WebSocket, WebSocketServer } from 'ws';
import { BoardError, messageOf } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { errorCode } from '../../store/files';
import { boardInProject } from '../../store/location';
import { MarkdownStateManager } from '../../store/markdown-state-manager';
import { BoardSession } from '../session/board-session';
import type { Host } from '../session/host-requests';
import { OpenBoard } from '../session/open-board';
import { renderPage } from '../session/page';

export interface ServerOptions {
  port: number;
  /** The folder with the bundles. */
  programFolder: string;
  openFile: Host['openFile'];
  onError(error: unknown): void;
}

const CONTENT_TYPES: Record<string, string> = {
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.ttf': 'font/ttf',
  '.svg': 'image/svg+xml',
};
const HEADERS = { 'X-Content-Type-Options': 'nosniff', 'Referrer-Policy': 'no-referrer', 'Cache-Control': 'no-store' };

/** Serves the board to this machine alone, and only to someone who has the address that it returns. */
export async function startServer(store: MarkdownStateManager, options: ServerOptions): Promise<string> {
  const token = randomBytes(24).toString('hex');
  const server = createServer();
  await new Promise<void>((resolve, reject) => {
    server.on('error', (error) => {
      const cause =
        errorCode(error) === 'EADDRINUSE' ? 'it is in use. Choose another, or leave out --port' : messageOf(error);
      reject(new BoardError('io', `Cannot listen on port ${options.port}: ${cause}.`));
    });
    server.listen(options.port, '127.0.0.1', resolve);
  });
  const { port } = server.address() as AddressInfo;
  const hosts = [`127.0.0.1:${port}`, `localhost:${port}`];

  /** Host stops DNS rebinding, Origin stops other sites, and the token stops other users of this machine. */
  const isOurHost = ({ headers: { host = '', origin } }: IncomingMessage): boolean =>
    hosts.includes(host) && (origin === undefined || origin === `http://${host}`);
  const hasToken = ({ url = '' }: IncomingMessage): boolean => {
    const given = Buffer.from(new URLSearchParams(url.split('?')[1]).get('token') ?? '');
    return given.length === token.length && timingSafeEqual(given, Buffer.from(token));
  };

  const respond = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const send = (status: number, type: string, body: string | Buffer, policy = "default-src 'none'"): void => {
      response
        .writeHead(status, {
          ...HEADERS,
          'Content-Type': type,
          'Content-Security-Policy': `${policy}; frame-ancestors 'none'`,
        })
        .end(body);
    };
    // The token is a folder in an asset's address, so that a style sheet's own links carry it too.
    const asset = request.url?.startsWith(`/${token}/`)
      ? /^\/\w+\/([\w-]+\.\w+)(?:\?|$)/.exec(request.url)?.[1]
      : undefined;
    if (!isOurHost(request) || !(asset || hasToken(request)))
      return send(403, 'text/plain', 'Open the address that "agent-board serve" printed.\n');
    if (asset) {
      const content = await readFile(join(options.programFolder, 'webview', asset)).catch(() => undefined);
      return content
        ? send(200, CONTENT_TYPES[extname(asset)] ?? 'text/plain', content)
        : send(404, 'text/plain', 'Not found.\n');
    }
    const page = renderPage({
      surface: 'browser',
      assetUrl: (name) => `/${token}/${name}`,
      assetSource: "'self'",
      socketSource: `ws://${request.headers.host}`,
    });
    send(200, 'text/html; charset=utf-8', page.html, page.policy);
  };

  /** By the root of their project. Any of them can switch to any other. */
  const boards = new Map<string, OpenBoard>();
  const roots: string[] = [];
  const boardOf = (root: string): OpenBoard => {
    const known = boards.get(root);
    if (known) return known;
    const own = root === store.location.projectRoot ? store : new MarkdownStateManager(boardInProject(root));
    const board = new OpenBoard(
      { store: own, programFolder: options.programFolder, hostFolders: roots },
      options.onError,
    );
    if (own !== store) roots.push(store.location.projectRoot, root);
    boards.set(root, board);
    return board;
  };

  const connect = (socket: WebSocket): void => {
    const host: Host = {
      send: (message) => socket.send(JSON.stringify(message)),
      openFile: options.openFile,
      switchTo(root) {
        const board = boardOf(root);
        session.close();
        session = new BoardSession(board, host);
        session.receive({ kind: 'hello' }).catch(options.onError);
      },
    };
    let session = new BoardSession(boardOf(store.location.projectRoot), host);
    const receive = async (data: unknown): Promise<void> => session.receive(JSON.parse(String(data)));
    socket
      .on('message', (data) => receive(data).catch(options.onError))
      .on('error', options.onError)
      .on('close', () => session.close());
  };

  const sockets = new WebSocketServer({ noServer: true, maxPayload: 8 * LIMITS.fileBytes });
  server.on('request', (request, response) => respond(request, response).catch(options.onError));
  server.on('upgrade', (request, socket, head) => {
    if (isOurHost(request) && hasToken(request)) sockets.handleUpgrade(request, socket, head, connect);
    else socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });

  // After the address is out, so that the browser starts while the board is read.
  setImmediate(() => boardOf(store.location.projectRoot));
  return `http://${hosts[0]}/?token=${token}`;
}
