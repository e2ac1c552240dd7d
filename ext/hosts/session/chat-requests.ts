/** What the chat asks of its host. */
export type ChatRequest = never;

/** What an editor can do for the chat. */
export type ChatHost = Record<never, never>;

/** What the editor's commands ask of the chat. */
export type ChatIntent = { text?: string };

export const CHAT_REQUESTS = {};
