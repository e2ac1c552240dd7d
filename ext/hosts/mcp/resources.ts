import { unescape as percentDecoded } from 'node:querystring';

import { type McpServer, ProtocolError, ProtocolErrorCode, ResourceNotFoundError } from '@modelcontextprotocol/server';
import type { Board } from '../../model/board';
import { shorten } from '../../model/plan/wording';
import type { MarkdownStateManager } from '../../store/markdown-state-manager';
import { LARGEST_PAGE } from './results';

const PREFIX = 'agent-board://task/';
/** The official client follows 64 pages at most. */
const MOST_PAGES = 50;
const mimeType = 'text/markdown';

/** Each task's file. The SDK's own resource list has no pages. */
export function serveResources(
  { server }: McpServer,
  store: MarkdownStateManager,
  read: () => Promise<Board | undefined>,
): void {
  server.registerCapabilities({ resources: {} });
  server.setRequestHandler('resources/templates/list', () => ({
    resourceTemplates: [{ name: 'task', uriTemplate: `${PREFIX}{id}`, mimeType }],
  }));

  server.setRequestHandler('resources/list', async ({ params }) => {
    if (!/^\d{1,9}$/.test(params?.cursor || '0'))
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'This is not a cursor.');
    const board = await read();
    const tasks = board?.sort(board.tasks.filter((task) => !task.archived)) ?? [];
    const start = Number(params?.cursor ?? 0);
    const end = start + Math.max(LARGEST_PAGE, Math.ceil(tasks.length / MOST_PAGES));
    const resources = tasks.slice(start, end).map(({ id, path, title }) => ({
      uri: PREFIX + encodeURIComponent(board?.named(id).length === 1 ? id : path),
      name: id,
      title: shorten(title, 200),
      mimeType,
    }));
    return { resources, nextCursor: end < tasks.length ? String(end) : undefined };
  });

  server.setRequestHandler('resources/read', async ({ params: { uri } }) => {
    const board = await read();
    const ref = uri.startsWith(PREFIX) ? percentDecoded(uri.slice(PREFIX.length)) : '';
    const task = board?.at(ref) ?? board?.find(ref);
    const file = task && store.readFile(task.path);
    if (!file) throw new ResourceNotFoundError(uri);
    return { contents: [{ uri, mimeType, text: file.text }] };
  });
}
