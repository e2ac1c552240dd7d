import { BoardError, messageOf } from '../../model/errors';
import type { MarkdownStateManager } from '../../store/markdown-state-manager';
import { startServer } from '../browser/server';
import { openExternally } from './open-externally';
import { print, safeJson, tell } from './terminal';

export async function serve(
  store: MarkdownStateManager,
  { port = 0, noOpen }: { port?: number; noOpen?: boolean },
  json?: boolean,
): Promise<void> {
  if (!(Number.isInteger(port) && port >= 0 && port <= 65_535))
    throw new BoardError('usage', '--port takes a number from 0 to 65535.');
  const url = await startServer(store, {
    port,
    programFolder: __dirname,
    openFile: openExternally,
    onError: (error) => tell(`agent-board: ${messageOf(error)}`),
  });
  print(json ? safeJson({ url }) : url);
  tell(`Serving ${store.location.folder}. Press Ctrl+C to stop.`);
  if (!noOpen)
    await openExternally(url).catch(() => tell('No browser could be started. Open the address above yourself.'));
}
