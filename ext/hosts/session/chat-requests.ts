import type { CodeChange } from '../../commands/chat/apply-code';
import type { ChatInput } from '../../commands/chat/input';
import type { Source } from '../../model/chat/pieces';
import type { Mode } from '../../model/chat/thread';
import { BoardError } from '../../model/errors';
import { MCP_FILE } from '../../model/layout';
import type { UnsavedEditors } from '../../store/transaction';
import type { Host } from './host-requests';
import type { OpenBoard } from './open-board';

/** What the chat asks of its host. */
export type ChatRequest =
  | { type: 'previewChat'; input: ChatInput & { thread: string } }
  | { type: 'stopAnswer'; thread: string }
  | { type: 'completeMention'; sigil: string; query: string }
  | { type: 'applyCode'; change: CodeChange }
  | { type: 'insertCode'; code: string }
  | { type: 'activeSource' }
  | { type: 'openSource'; path: string; line?: number }
  | { type: 'toolStatus' }
  | { type: 'openMcpFile' };

/** What an editor can do for the chat. */
export interface ChatHost {
  editors?: UnsavedEditors;
  insertCode?(code: string): Promise<void>;
  /** The selection, or else the file, of the editor that the user was in. */
  activeSource?(root: string): Source | undefined;
}

/** What the editor's commands ask of the chat. Nothing is sent before the user has seen it. */
export interface ChatIntent {
  text?: string;
  attach?: Source[];
  coach?: boolean;
  mode?: Mode;
}

type Handlers = {
  [Type in ChatRequest['type']]: (
    request: ChatRequest & { type: Type },
    board: OpenBoard,
    host: Host,
  ) => Promise<unknown>;
};

export const CHAT_REQUESTS: Handlers = {
  previewChat: async ({ input }, { context }) =>
    (await import('../../commands/chat/preview')).previewDraft(context, input),

  async stopAnswer({ thread }) {
    if (!(await import('../../commands/chat/chat')).stopAnswer(thread))
      throw new BoardError('locked', 'Another window or a terminal is answering in this thread. Stop it there.');
  },

  completeMention: async ({ sigil, query }, { store }) =>
    (await import('../../commands/chat/complete')).completeMention(store, sigil, String(query)),

  applyCode: async ({ change }, { store }, host) =>
    (await import('../../commands/chat/apply-code')).applyCode(store.location.projectRoot, change, host.editors),

  insertCode: async ({ code }, _, host) => host.insertCode?.(String(code)),

  activeSource: async (_, { store }, host) => host.activeSource?.(store.location.projectRoot),

  /** Only in an editor: a browser's host would hand the file to whatever program runs its kind. */
  async openSource({ path, line }, { store }, host) {
    const { Workspace } = await import('../../ai/workspace');
    if (host.editors)
      await host.openFile(new Workspace(store.location.projectRoot).locate(String(path)).file, Number(line) || 1);
  },

  /** A page asks every second, which as a command would look at git each time. */
  toolStatus: async (_, { context }) => (await import('../../commands/chat/tools')).tools.run({}, context),

  async openMcpFile(_, { store }, host) {
    await store.change(
      (transaction) => transaction.exists(MCP_FILE) || transaction.write(MCP_FILE, '{\n  "mcpServers": {}\n}\n'),
    );
    if (!store.readFile(MCP_FILE)?.error) await host.openFile(store.location.absolute(MCP_FILE), 2);
  },
};
