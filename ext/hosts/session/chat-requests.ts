import * as z from 'zod/mini';
import { applyCode, type CodeChange } from '../../commands/chat/apply-code';
import { stopAnswer } from '../../commands/chat/chat';
import { completeMention } from '../../commands/chat/complete';
import { CHAT_FIELDS, type ChatInput } from '../../commands/chat/input';
import { previewChat } from '../../commands/chat/preview';
import { Workspace } from '../../ai/workspace';
import type { Source } from '../../model/chat/pieces';
import { BoardError } from '../../model/errors';
import { MCP_FILE } from '../../model/layout';
import { ThreadFile } from '../../store/threads';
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
}

type Handlers = {
  [Type in ChatRequest['type']]: (request: ChatRequest & { type: Type }, board: OpenBoard, host: Host) => Promise<unknown>;
};

export const CHAT_REQUESTS: Handlers = {
  previewChat: ({ input }, { context, store }) =>
    previewChat(context, new ThreadFile(store.location, input.thread).thread, z.object(CHAT_FIELDS).parse(input), false),

  async stopAnswer({ thread }) {
    if (!stopAnswer(thread)) throw new BoardError('locked', 'Another window or a terminal is answering in this thread. Stop it there.');
  },

  completeMention: ({ sigil, query }, { store }) => completeMention(store, sigil, String(query)),

  applyCode: ({ change }, { store }, host) => applyCode(store.location.projectRoot, change, host.editors),

  insertCode: async ({ code }, _, host) => host.insertCode?.(String(code)),

  activeSource: async (_, { store }, host) => host.activeSource?.(store.location.projectRoot),

  /** Only in an editor: a browser's host would hand the file to whatever program runs its kind. */
  async openSource({ path, line }, { store }, host) {
    if (host.editors) await host.openFile(new Workspace(store.location.projectRoot).locate(String(path)).file, Number(line) || 1);
  },

  async openMcpFile(_, { store }, host) {
    await store.change((transaction) => transaction.exists(MCP_FILE) || transaction.write(MCP_FILE, '{\n  "mcpServers": {}\n}\n'));
    if (!store.readFile(MCP_FILE)?.error) await host.openFile(store.location.absolute(MCP_FILE), 2);
  },
};
