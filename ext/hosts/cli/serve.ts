import open from 'open';
import { BoardError, messageOf } from '../../model/errors';
import type { MarkdownStateManager } from '../../store/markdown-state-manager';
import { startServer } from '../browser/server';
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
    openFile: async (file) => void (await open(file)),
    onError: (error) => tell(`agent-board: ${messageOf(error)}`),
  });
  print(json ? safeJson({ url }) : url);
  tell(`Serving ${store.location.folder}. Press Ctrl+C to stop.`);
  if (!noOpen)
    await open(url).then(
      (browser) => browser.on('error', () => {}),
      () => tell('No browser could be opened. Open the address above yourself.'),
    );
}
